#include "values.hpp"

#include "text.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace engine {
namespace {

std::int64_t line_length(const Matrix& matrix) {
  return std::get<Compressed>(matrix.storage).is_by_object ? matrix.features : matrix.objects;
}

/// The first entry of a line, and the one past its last.
std::pair<std::int64_t, std::int64_t> checked_range(const Compressed& sparse, std::int64_t line) {
  const std::int64_t first = sparse.offsets[line];
  const std::int64_t last = sparse.offsets[line + 1];
  if (first < 0 || first > last || last > sparse.entries)
    refuse("a sparse matrix of ", sparse.entries, " entries has the offsets ", first, " and ", last);
  return {first, last};
}

/// Calls visit(line, index, value) for the entries of some lines of a sparse matrix, whose structure it checks.
template <class Visit>
void each_entry(const Matrix& matrix, const Places& lines, const Visit& visit) {
  const auto& sparse = std::get<Compressed>(matrix.storage);
  const std::int64_t length = line_length(matrix);
  const auto typed = [&](const auto* values, const auto* indices) {
    for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
      const auto [first, last] = checked_range(sparse, lines[i]);
      for (std::int64_t entry = first; entry < last; ++entry) {
        if (indices[entry] < 0 || indices[entry] >= length)
          refuse("entry ", entry, " of a sparse matrix has the index ", indices[entry], ", but there are ", length);
        visit(i, indices[entry], values[entry]);
      }
    }
  };
  std::visit(typed, sparse.values, sparse.indices);
}

template <class T>
struct OwnedSparse {
  Places offsets;
  std::vector<std::int32_t> indices;
  std::vector<T> values;
};

template <class T>
Matrix take_sparse(const Matrix& matrix, const Places& features, const Places& objects) {
  const bool is_by_object = std::get<Compressed>(matrix.storage).is_by_object;
  const Places& lines = is_by_object ? objects : features;
  const Places& indices = is_by_object ? features : objects;
  // An index's new places form a chain.
  std::vector<std::int32_t> first(line_length(matrix), -1);
  std::vector<std::int32_t> next(indices.size());
  for (auto place = static_cast<std::int32_t>(indices.size()); place-- > 0;)
    next[place] = std::exchange(first[indices[place]], place);

  const auto owned = std::make_shared<OwnedSparse<T>>();
  owned->offsets.resize(lines.size() + 1);
  each_entry(matrix, lines, [&](std::int64_t line, std::int64_t index, auto /*value*/) {
    for (std::int32_t place = first[index]; place >= 0; place = next[place]) ++owned->offsets[line + 1];
  });
  std::partial_sum(owned->offsets.begin(), owned->offsets.end(), owned->offsets.begin());
  owned->indices.reserve(owned->offsets.back());
  owned->values.reserve(owned->offsets.back());
  each_entry(matrix, lines, [&](std::int64_t /*line*/, std::int64_t index, auto value) {
    for (std::int32_t place = first[index]; place >= 0; place = next[place])
      owned->indices.push_back(place), owned->values.push_back(static_cast<T>(value));
  });
  return {.storage = Compressed{.values = owned->values.data(),
                                .offsets = owned->offsets.data(),
                                .indices = owned->indices.data(),
                                .entries = owned->offsets.back(),
                                .is_by_object = is_by_object},
          .features = std::ssize(features),
          .objects = std::ssize(objects),
          .owner = owned,
          .owned_bytes = (sizeof(T) + sizeof(std::int32_t)) * owned->values.size()};
}

Matrix take_from(const Matrix& matrix, const Places& features, const Places& objects) {
  const auto* sparse = std::get_if<Compressed>(&matrix.storage);
  const auto typed = [&]<class T>(const T*) { return take_sparse<T>(matrix, features, objects); };
  Matrix taken = sparse == nullptr ? take_dense(matrix, features, objects, false) : std::visit(typed, sparse->values);
  for (std::int64_t i = 0; i < taken.features; ++i) {
    if (std::binary_search(matrix.categorical.begin(), matrix.categorical.end(), features[i]))
      taken.categorical.push_back(i);
  }
  return taken;
}

using VisitBatch = std::function<void(std::span<Entry>)>;

/// Few enough to stay in the fastest cache, which a line of a million cells would not.
constexpr std::int64_t batch_entries = 1024;

template <class EntryAt>
void in_batches(std::int64_t count, const EntryAt& entry_at, const VisitBatch& visit) {
  std::array<Entry, batch_entries> batch;
  for (std::int64_t first = 0; first < count; first += batch_entries) {
    const std::int64_t size = std::min(batch_entries, count - first);
    for (std::int64_t i = 0; i < size; ++i) batch[i] = entry_at(first + i);
    visit(std::span(batch).first(size));
  }
}

/// Whether the indices ascend within the length, and no zero is stored. It has no early exit, so it vectorises.
template <class Value, class Index>
bool is_plain(const Value* values, const Index* indices, std::int64_t count, std::int64_t length) {
  int faults = indices[0] < 0 || indices[count - 1] >= length || values[0] == 0 ? 1 : 0;
  for (std::int64_t i = 1; i < count; ++i)
    faults |= static_cast<int>(indices[i - 1] >= indices[i]) | static_cast<int>(values[i] == 0);
  return faults == 0;
}

/// Sorts the entries of one line, adds up those that are repeated, and drops zeros.
void make_plain(std::vector<Entry>& entries) {
  const auto place = [](const Entry& entry) { return entry.feature + std::int64_t{entry.object}; };
  std::stable_sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) { return place(a) < place(b); });
  for (std::size_t i = 1, first = 0; i < entries.size(); ++i) {
    if (place(entries[i]) != place(entries[first])) first = i;
    if (first != i) entries[first].value += std::exchange(entries[i].value, 0);
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
}

void visit_sparse_line(const Matrix& matrix, std::int32_t line, const VisitBatch& visit) {
  const auto& sparse = std::get<Compressed>(matrix.storage);
  const auto entry_of = [line, is_by_object = sparse.is_by_object](std::int64_t index, auto value) {
    const auto other = static_cast<std::int32_t>(index);
    return Entry{is_by_object ? other : line, is_by_object ? line : other, static_cast<double>(value)};
  };
  const auto range = checked_range(sparse, line);
  const std::int64_t first = range.first;
  const std::int64_t count = range.second - first;
  const auto typed = [&](const auto* values, const auto* indices) {
    if (is_plain(values + first, indices + first, count, line_length(matrix))) {
      const auto entry_at = [&](std::int64_t i) { return entry_of(indices[first + i], values[first + i]); };
      return in_batches(count, entry_at, visit);
    }
    std::vector<Entry> entries;
    entries.reserve(count);
    each_entry(matrix, {line},
               [&](std::int64_t, std::int64_t index, auto value) { entries.push_back(entry_of(index, value)); });
    make_plain(entries);
    visit(entries);
  };
  if (count > 0) std::visit(typed, sparse.values, sparse.indices);
}

void visit_dense_line(const Matrix& matrix, std::int32_t feature, const VisitBatch& visit) {
  const auto& dense = std::get<Dense>(matrix.storage);
  const auto typed = [&](const auto* values) {
    const auto entry_at = [&](std::int64_t object) {
      return Entry{feature, static_cast<std::int32_t>(object),
                   static_cast<double>(values[feature * dense.feature_stride + object * dense.object_stride])};
    };
    in_batches(matrix.objects, entry_at, visit);
  };
  std::visit(typed, dense.values);
}

}  // namespace

Places all_places(std::int64_t count) {
  Places places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

std::int64_t Values::features() const {
  std::int64_t count = 0;
  for (const Matrix& matrix : matrices) count += matrix.features;
  return count;
}

std::vector<bool> Values::are_categorical() const {
  std::vector<bool> kinds(features());
  std::int64_t first = 0;
  for (const Matrix& matrix : matrices) {
    for (const std::int64_t row : matrix.categorical) kinds[places.empty() ? first + row : places[first + row]] = true;
    first += matrix.features;
  }
  return kinds;
}

std::size_t Values::owned_bytes() const {
  std::size_t bytes = 0;
  for (const Matrix& matrix : matrices) bytes += matrix.owned_bytes;
  return bytes;
}

Values Values::take(const Places& features, const Places& objects) const {
  Values taken;
  std::int64_t first = 0;
  for (const Matrix& matrix : matrices) {
    Places rows;
    for (std::int64_t row = 0; row < matrix.features; ++row) {
      const std::int64_t place = places.empty() ? first + row : places[first + row];
      const auto found = std::lower_bound(features.begin(), features.end(), place);
      if (found != features.end() && *found == place)
        rows.push_back(row), taken.places.push_back(found - features.begin());
    }
    if (!rows.empty() || (features.empty() && first == 0)) taken.matrices.push_back(take_from(matrix, rows, objects));
    first += matrix.features;
  }
  return taken;
}

std::size_t Values::bytes_to_take(std::int64_t features, std::int64_t objects) const {
  double bytes = 0;
  for (const Matrix& matrix : matrices) {
    const auto* sparse = std::get_if<Compressed>(&matrix.storage);
    bytes += sparse != nullptr ? 12.0 * static_cast<double>(sparse->entries)
                               : 8.0 * static_cast<double>(matrix.features * matrix.objects);
  }
  return static_cast<std::size_t>(bytes * static_cast<double>(features * objects) /
                                  static_cast<double>(std::max<std::int64_t>(this->features() * this->objects(), 1)));
}

Values Values::on_host() const {
  Values all = *this;
  for (Matrix& matrix : all.matrices) {
    if (const auto* dense = std::get_if<Dense>(&matrix.storage); dense == nullptr || dense->gpu == no_gpu) continue;
    Places categorical = matrix.categorical;
    matrix = take_dense(matrix, all_places(matrix.features), all_places(matrix.objects), true);
    matrix.categorical = std::move(categorical);
  }
  return all;
}

void Values::each_batch(const std::function<void(std::span<const Entry>)>& visit) const {
  if (std::max(features(), objects()) > std::numeric_limits<std::int32_t>::max())
    refuse(features(), " features of ", objects(), " objects are past the limit");
  const Values all = on_host();
  std::int32_t first = 0;
  const VisitBatch place_and_visit = [&](std::span<Entry> batch) {
    for (std::size_t i = 0; (first > 0 || !places.empty()) && i < batch.size(); ++i)
      batch[i].feature =
          static_cast<std::int32_t>(places.empty() ? first + batch[i].feature : places[first + batch[i].feature]);
    visit(batch);
  };
  for (const Matrix& matrix : all.matrices) {
    const auto* sparse = std::get_if<Compressed>(&matrix.storage);
    const std::int64_t lines = sparse != nullptr && sparse->is_by_object ? matrix.objects : matrix.features;
    for (std::int32_t i = 0; i < lines; ++i)
      (sparse != nullptr ? visit_sparse_line : visit_dense_line)(matrix, i, place_and_visit);
    first += static_cast<std::int32_t>(matrix.features);
  }
}

std::vector<double> Values::column(std::int64_t feature) const {
  std::vector<double> values(objects());
  take({feature}, all_places(objects())).each([&](std::int64_t, std::int64_t object, double value) {
    values[object] = value;
  });
  return values;
}

}  // namespace engine
