#include "input/hdf5.hpp"

#include "input/hdf5_guard.hpp"
#include "input/lzf.hpp"
#include "input/source.hpp"

#include <cmath>

#include <cstring>
#include <utility>

namespace cli::hdf5 {
namespace {

constexpr H5Z_filter_t lzf_filter = 32000;
constexpr std::string_view damage_advice = ". The file is cut short or damaged: copy or write it again.";

/// h5py's own compression, which anndata offers. The size of a chunk is not always among its parameters.
std::size_t unpack_lzf(unsigned flags, std::size_t /*count*/, const unsigned* /*parameters*/, std::size_t bytes,
                       std::size_t* size, void** data) {
  constexpr std::size_t best_compression = 88;
  void* out = (flags & H5Z_FLAG_REVERSE) == 0 ? nullptr : H5allocate_memory(best_compression * bytes, false);
  if (out == nullptr) return 0;
  *size = best_compression * bytes;
  const std::size_t written =
      expand_lzf({static_cast<const unsigned char*>(*data), bytes}, {static_cast<unsigned char*>(out), *size});
  H5free_memory(std::exchange(*data, out));
  return written;
}

std::string innermost_error() {
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  return cause;
}

}  // namespace

template <class Result>
Result Node::checked(Result result) const {
  DamageGuard::note_progress();
  if (result >= 0) return result;
  const std::string cause = innermost_error();
  const auto says = [&](const char* word) { return cause.find(word) != std::string::npos; };
  throw DataError(
      text(file_, path_.empty() ? "" : text(", ", shown(path_)), ": HDF5 says ", shown(cause),
           says("alloc") ? ". Raise --memory, unless the file is far smaller than that: then it has a wrong size in it."
           : says("version") ? text(". It may be from a later HDF5 than ", H5_VERS_MAJOR, ".", H5_VERS_MINOR,
                                    ", which this build has. Write it again, with h5py's libver='earliest'.")
                             : std::string(damage_advice)));
}

Node::Handle Node::held(hid_t id) const {
  return {new hid_t(checked(id)), [](const hid_t* own) { H5Idec_ref(*own), delete own; }};
}

void Node::fail(const std::string& cause) const {
  throw DataError(text(file_, ": ", shown(path_.empty() ? "/" : path_), " ", cause));
}

Node::Node(const std::string& path, std::size_t memory) : file_(path), memory_(memory) {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, lzf_filter, 0, 1, "lzf", nullptr, nullptr, unpack_lzf};
  checked(H5Zregister(&lzf));
  const Handle access = held(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || !H5_VERSION_GE(1, 11, 0)
  checked(H5Pset_file_locking(*access, false, true));  // which many clusters' file systems refuse
#endif
  id_ = held(H5Oopen(*held(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *access)), "/", H5P_DEFAULT));
}

bool Node::has(const std::string& name) const {
  const auto exists = [&](std::size_t end) { return H5Lexists(*id_, name.substr(0, end).c_str(), H5P_DEFAULT); };
  for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    if (slash == 0 || exists(slash) <= 0 ||
        H5Iget_type(*held(H5Oopen(*id_, name.substr(0, slash).c_str(), H5P_DEFAULT))) != H5I_GROUP)
      return false;
  }
  return is_group() && !name.empty() && checked(exists(name.size())) > 0;
}

Node Node::operator[](const std::string& name) const {
  if (!has(name)) fail(text("lacks ", shown(name), damage_advice));
  Node child = *this;
  child.path_ += text(path_.empty() ? "" : "/", name);
  child.id_ = child.held(H5Oopen(*id_, name.c_str(), H5P_DEFAULT));
  if (H5Iget_type(*child.id_) != H5I_DATASET) return child;
  // A list is read in order, so a cache of one chunk unpacks each once. Without one, plain chunks go straight into
  // place.
  const bool is_packed = H5Pget_nfilters(*child.held(H5Dget_create_plist(*child.id_))) > 0;
  if (H5Sget_simple_extent_ndims(*child.held(H5Dget_space(*child.id_))) == 1) {
    const Handle access = held(H5Pcreate(H5P_DATASET_ACCESS));
    const std::size_t bytes =
        child.chunk()[0] * std::max<std::size_t>(H5Tget_size(*child.held(H5Dget_type(*child.id_))), 16);
    checked(H5Pset_chunk_cache(*access, is_packed ? 1 : 0, is_packed ? bytes : 0, 1));
    child.id_.reset();
    child.id_ = child.held(H5Dopen2(*id_, name.c_str(), *access));
  }
  return child;
}

Extents Node::chunk() const {
  const Handle creation = held(H5Dget_create_plist(*id_));
  std::array<hsize_t, H5S_MAX_RANK> sizes{1, 1};
  if (H5Pget_layout(*creation) == H5D_CHUNKED) {
    checked(H5Pget_chunk(*creation, H5S_MAX_RANK, sizes.data()));
  } else {
    checked(H5Sget_simple_extent_dims(*held(H5Dget_space(*id_)), sizes.data(), nullptr)), sizes[0] = 1;
  }
  const auto at = [&](int axis) {
    return static_cast<std::int64_t>(std::clamp<hsize_t>(sizes.at(axis), 1, INT32_MAX));
  };
  return {at(0), at(1)};
}

bool Node::is_group() const { return H5Iget_type(*id_) == H5I_GROUP; }

engine::Names Node::children() const {
  H5G_info_t info;
  checked(H5Gget_info(*id_, &info));
  engine::Names names;
  for (hsize_t i = 0; i < info.nlinks; ++i) {
    std::array<char, 1024> name{};
    checked(H5Lget_name_by_idx(*id_, ".", H5_INDEX_NAME, H5_ITER_INC, i, name.data(), name.size(), H5P_DEFAULT));
    names.emplace_back(name.data());
  }
  return names;
}

engine::Names Node::read_strings(hid_t type, std::int64_t count,
                                 const std::function<herr_t(hid_t, void*)>& read) const {
  const Handle in_memory = held(H5Tget_native_type(type, H5T_DIR_DEFAULT));
  const std::size_t width = H5Tget_size(*in_memory);
  check_memory(file_, std::size_t(count) * std::min(width + sizeof(std::string), memory_), memory_);
  engine::Names names;
  names.reserve(count);
  if (count == 0) return names;
  if (checked(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> texts(count);
    const herr_t status = read(*in_memory, static_cast<void*>(texts.data()));
    for (char* own : texts)
      names.emplace_back(own == nullptr || status < 0 ? "" : own), H5free_memory(status < 0 ? nullptr : own);
    checked(status);
  } else {
    std::string all(count * width, '\0');
    checked(read(*in_memory, all.data()));
    for (std::int64_t i = 0; i < count; ++i) names.emplace_back(&all[i * width], strnlen(&all[i * width], width));
  }
  return names;
}

engine::Names Node::text_attribute(const char* name) const {
  if (checked(H5Aexists(*id_, name)) == 0) return {};
  const Handle attribute = held(H5Aopen(*id_, name, H5P_DEFAULT));
  const Handle type = held(H5Aget_type(*attribute));
  if (H5Tget_class(*type) != H5T_STRING) return {};  // as an empty list is
  return read_strings(*type, checked(H5Sget_simple_extent_npoints(*held(H5Aget_space(*attribute)))),
                      [&](hid_t in_memory, void* out) { return H5Aread(*attribute, in_memory, out); });
}

engine::Places Node::whole_attribute(const char* name) const {
  if (checked(H5Aexists(*id_, name)) == 0) return {};
  const Handle attribute = held(H5Aopen(*id_, name, H5P_DEFAULT));
  const std::int64_t count = checked(H5Sget_simple_extent_npoints(*held(H5Aget_space(*attribute))));
  if (count > H5S_MAX_RANK) fail(text("has ", count, " numbers for its ", name, damage_advice));
  engine::Places values(count);
  if (count > 0) checked(H5Aread(*attribute, H5T_NATIVE_INT64, values.data()));
  return values;
}

engine::Places Node::shape(std::size_t rank) const {
  if (is_group()) fail("is a group, where an array should be.");
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  const auto found =
      static_cast<std::size_t>(checked(H5Sget_simple_extent_dims(*held(H5Dget_space(*id_)), extents.data(), nullptr)));
  if (found != rank) fail(text("has ", found, " dimensions, and not ", rank, "."));
  const Handle creation = held(H5Dget_create_plist(*id_));
  for (int i = 0; i < H5Pget_nfilters(*creation); ++i) {
    const H5Z_filter_t filter = H5Pget_filter2(*creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) <= 0)
      fail(text("needs HDF5's filter ", filter, ". Write the file again with gzip, or without compression."));
  }
  if (H5Pget_layout(*creation) == H5D_VIRTUAL || H5Pget_external_count(*creation) > 0)
    fail("is virtual or external: its values lie in other files. Read it with anndata, and write it again.");
  double values = 1;
  auto chunk_bytes = static_cast<double>(H5Tget_size(*held(H5Dget_type(*id_))));
  for (std::size_t i = 0; i < rank; ++i)
    values *= static_cast<double>(extents.at(i)), chunk_bytes *= static_cast<double>(chunk().at(i));
  check_memory(file_, static_cast<std::size_t>(std::min(chunk_bytes, 0x1p62)), memory_);
  constexpr double best_compression = 1100;  // of gzip
  hsize_t file_bytes = 0;
  checked(H5Fget_filesize(*held(H5Iget_file_id(*id_)), &file_bytes));
  // A matrix need not store its chunks of zeros, and its shape is checked against its names.
  if (values > (rank == 2
                    ? 0x1p56
                    : best_compression * static_cast<double>(std::min(file_bytes, H5Dget_storage_size(*id_)) + 1000)) ||
      *std::max_element(extents.begin(), extents.end()) > hsize_t{1} << 56)
    fail(text("claims ", values, " values, which the file does not hold", damage_advice));
  return {extents.begin(), extents.begin() + found};
}

H5T_class_t Node::kind() const { return is_group() ? H5T_NO_CLASS : H5Tget_class(*held(H5Dget_type(*id_))); }

bool Node::fits_float() const { return H5Tget_size(*held(H5Dget_type(*id_))) <= (kind() == H5T_FLOAT ? 4 : 2); }

bool Node::fits_int32() const {
  const Handle type = held(H5Dget_type(*id_));
  return kind() == H5T_INTEGER && H5Tget_size(*type) + (H5Tget_sign(*type) == H5T_SGN_NONE ? 1 : 0) <= 4;
}

std::int64_t Node::checked_length(std::optional<std::int64_t> length, std::size_t bytes_each) const {
  const std::int64_t found = shape(1)[0];
  if (found != length.value_or(found))
    fail(text("has ", found, " values, but ", *length, " are called for", damage_advice));
  check_memory(file_, found * bytes_each, memory_);
  return found;
}

void Node::read_block(Extents first, Extents count, hid_t type, void* out) const {
  const H5T_class_t own = kind();
  if (own != H5T_INTEGER && own != H5T_FLOAT && own != H5T_ENUM) fail("holds no numbers.");
  const Handle space = held(H5Dget_space(*id_));
  std::array<hsize_t, H5S_MAX_RANK> start{0, static_cast<hsize_t>(first[1])};
  std::array<hsize_t, H5S_MAX_RANK> extents{1, 1};
  const int rank = checked(H5Sget_simple_extent_dims(*space, extents.data(), nullptr));
  extents[1] = std::min<hsize_t>(extents[1] - start[1], count[1]);
  constexpr hsize_t values_per_call = 1 << 22;  // so that no call looks like a hang
  const std::int64_t height = chunk()[0];
  const std::int64_t step =
      height * (1 + static_cast<std::int64_t>(values_per_call / height / std::max<hsize_t>(extents[1], 1)));
  for (std::int64_t done = 0; done < count[0]; done += step) {
    start[0] = first[0] + done;
    extents[0] = std::min(step, count[0] - done);
    checked(H5Sselect_hyperslab(*space, H5S_SELECT_SET, start.data(), nullptr, extents.data(), nullptr));
    checked(H5Dread(*id_, type, *held(H5Screate_simple(rank, extents.data(), nullptr)), *space, H5P_DEFAULT,
                    static_cast<char*>(out) + done * extents[1] * H5Tget_size(type)));
  }
}

engine::Names Node::strings(std::optional<std::int64_t> length) const {
  if (kind() == H5T_STRING) {
    return read_strings(
        *held(H5Dget_type(*id_)), checked_length(length, sizeof(std::string)),
        [&](hid_t in_memory, void* out) { return H5Dread(*id_, in_memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, out); });
  }
  engine::Names names(checked_length(length, sizeof(std::string)));
  if (kind() == H5T_INTEGER) {
    const bool has_sign = H5Tget_sign(*held(H5Dget_type(*id_))) != H5T_SGN_NONE;
    std::vector<std::int64_t> values(names.size());
    read_block({}, {std::ssize(values), 1}, has_sign ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64, values.data());
    std::transform(values.begin(), values.end(), names.begin(), [&](std::int64_t value) {
      return has_sign ? std::to_string(value) : std::to_string(static_cast<std::uint64_t>(value));
    });
    return names;
  }
  const std::vector<double> values = numbers<double>();
  std::transform(values.begin(), values.end(), names.begin(), [is_flag = kind() == H5T_ENUM](double value) {
    if (is_flag) return std::string(value == 0 ? "False" : "True");
    return std::abs(value) < 0x1p53 && value == std::floor(value) ? std::to_string(std::llround(value))
                                                                  : engine::shortest(value);
  });
  return names;
}

}  // namespace cli::hdf5
