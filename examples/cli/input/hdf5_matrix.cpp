#include "input/hdf5_matrix.hpp"

#include "input/gene_columns.hpp"
#include "input/hdf5_guard.hpp"
#include "input/source.hpp"

#include <cmath>

namespace cli {
namespace {

using engine::Places;

constexpr std::int64_t piece_values = 1 << 18;

/// Its pages are untouched, so that only those that are filled take memory.
template <class T>
std::shared_ptr<T[]> untouched(std::int64_t size, std::size_t memory) {
  std::shared_ptr<T[]> values(new T[size]);
  prefer_huge_pages(values.get(), size * sizeof(T), memory);
  return values;
}

template <class T>
class MatrixReader {
 public:
  MatrixReader(const StoredMatrix& stored, const Places& genes, const Places& cells, const Wishes& wishes)
      : stored_(stored),
        genes_(genes),
        cells_(cells),
        wishes_(wishes),
        is_whole_(std::ssize(genes) == stored.genes && std::ssize(cells) == stored.cells),
        matrix_{.storage = {}, .features = std::ssize(genes), .objects = std::ssize(cells)} {}

  engine::Matrix read() {
    const std::span<T> values = stored_.node.is_group() ? read_sparse() : read_dense();
    if constexpr (std::is_same_v<T, double>)
      wishes_.missing.mark(values, stored_.node.is_group() ? stored_.node.file() : "");
    return matrix_;
  }

 private:
  void hold(double bytes) {
    matrix_.owned_bytes = static_cast<std::size_t>(std::min(bytes, 0x1p62));
    check_memory(text(stored_.node.file(), ", with ", cells_.size(), " cells of ", genes_.size(), " features,"),
                 matrix_.owned_bytes, wishes_.memory);
  }

  std::span<T> read_dense() {
    hold(sizeof(T) * static_cast<double>(matrix_.features) * static_cast<double>(matrix_.objects));
    const auto values = untouched<T>(matrix_.features * matrix_.objects, wishes_.memory);
    matrix_.storage = engine::Dense{.values = values.get(), .feature_stride = 1, .object_stride = matrix_.features};
    matrix_.owner = values;
    if (is_whole_) stored_.node.read(0, stored_.cells, values.get());
    if (!is_whole_) sift(values.get());
    return {values.get(), static_cast<std::size_t>(matrix_.features * matrix_.objects)};
  }

  /// By blocks of whole chunks, so that each is unpacked once at most.
  void sift(T* values) const {
    const hdf5::Extents chunk = stored_.node.chunk();
    const std::int64_t chunks = 1 + piece_values / (chunk[0] * chunk[1]);
    const std::int64_t width = std::min(stored_.genes, chunks * chunk[1]);
    const std::int64_t height = chunk[0] * std::max<std::int64_t>(1, chunks * chunk[1] / width);
    std::vector<T> block(std::min(height, stored_.cells) * width);
    for (auto cell = cells_.begin(); cell != cells_.end();) {
      const std::int64_t top = *cell / height * height;
      const auto below =
          std::find_if(cell, cells_.end(), [&](std::int64_t own) { return own / height * height != top; });
      for (auto gene = genes_.begin(); gene != genes_.end();) {
        const std::int64_t left = *gene / width * width;
        const std::int64_t across = std::min(width, stored_.genes - left);
        const auto beyond = std::lower_bound(gene, genes_.end(), left + width);
        stored_.node.read({top, left}, {std::min(height, stored_.cells - top), across}, block.data());
        for (auto own = cell; own != below; ++own)
          std::transform(gene, beyond, values + (own - cells_.begin()) * matrix_.features + (gene - genes_.begin()),
                         [&](std::int64_t column) { return block[(*own - top) * across + column - left]; });
        gene = beyond;
      }
      cell = below;
    }
  }

  struct Arrays {
    Places offsets;
    std::shared_ptr<std::int32_t[]> indices;
    std::shared_ptr<T[]> values;
  };

  std::span<T> read_sparse() {
    const hdf5::Node data = stored_.node["data"];
    const hdf5::Node indices = stored_.node["indices"];
    const hdf5::Node indptr = stored_.node["indptr"];
    const Places offsets = indptr.numbers<std::int64_t>(1 + (stored_.is_by_cell ? stored_.cells : stored_.genes));
    if (offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
        offsets.back() > std::min(data.shape(1)[0], indices.shape(1)[0]))
      indptr.fail("does not rise from 0 to the number of values. The file is damaged.");
    const Places& lines = stored_.is_by_cell ? cells_ : genes_;
    std::int64_t most = 0;
    for (const std::int64_t line : lines) most += offsets[line + 1] - offsets[line];
    // Entries that will be left out need no room, and their number is known only once they are read.
    const std::int64_t room = std::min<std::int64_t>(most, wishes_.memory / entry_bytes);
    if (is_whole_) hold(entry_bytes * static_cast<double>(most));
    const auto own =
        std::make_shared<Arrays>(Arrays{is_whole_ ? offsets : Places{0}, untouched<std::int32_t>(room, wishes_.memory),
                                        untouched<T>(room, wishes_.memory)});
    if (is_whole_) {
      indices.read(0, most, own->indices.get()), data.read(0, most, own->values.get());
    } else {
      sift(data, indices, offsets, room, *own);
      hold(entry_bytes * static_cast<double>(own->offsets.back()));
    }
    matrix_.storage = engine::Compressed{.values = own->values.get(),
                                         .offsets = own->offsets.data(),
                                         .indices = own->indices.get(),
                                         .entries = own->offsets.back(),
                                         .is_by_object = stored_.is_by_cell};
    matrix_.owner = own;
    return {own->values.get(), static_cast<std::size_t>(own->offsets.back())};
  }

  void sift(const hdf5::Node& data, const hdf5::Node& indices, const Places& offsets, std::int64_t room, Arrays& own) {
    const Places& wanted = stored_.is_by_cell ? genes_ : cells_;
    std::vector<std::int32_t> place_of(stored_.is_by_cell ? stored_.genes : stored_.cells, -1);
    for (std::size_t i = 0; i < wanted.size(); ++i) place_of[wanted[i]] = static_cast<std::int32_t>(i);
    std::vector<std::int32_t> some_indices(std::min(piece_values, offsets.back()));
    std::vector<T> some_values(some_indices.size());
    std::int64_t first = -piece_values;
    std::int64_t kept = 0;
    for (const std::int64_t line : stored_.is_by_cell ? cells_ : genes_) {
      for (std::int64_t entry = offsets[line]; entry < offsets[line + 1]; ++entry) {
        if (entry >= first + piece_values) {
          first = entry;
          const std::int64_t count = std::min(piece_values, offsets.back() - first);
          indices.read(first, count, some_indices.data()), data.read(first, count, some_values.data());
        }
        const std::int32_t index = some_indices[entry - first];
        if (index < 0 || index >= std::ssize(place_of))
          indices.fail(text("has the index ", index, ", but there are ", place_of.size(), ". The file is damaged."));
        if (place_of[index] < 0) continue;
        if (kept == room) hold(entry_bytes * static_cast<double>(room + 1));
        own.indices[kept] = place_of[index];
        own.values[kept++] = some_values[entry - first];
      }
      own.offsets.push_back(kept);
    }
  }

  static constexpr std::size_t entry_bytes = sizeof(T) + sizeof(std::int32_t);
  const StoredMatrix& stored_;
  const Places& genes_;
  const Places& cells_;
  const Wishes& wishes_;
  bool is_whole_;
  engine::Matrix matrix_;
};

hdf5::Node values_of(const StoredMatrix& stored) { return stored.node.is_group() ? stored.node["data"] : stored.node; }

}  // namespace

void attach_matrix(engine::Table& table, const StoredMatrix& stored, const Places& genes, const Wishes& wishes) {
  if (std::min(stored.cells, stored.genes) == 0) stored.node.fail("is empty.");
  table.values = {{{.storage = {}, .features = std::ssize(genes), .objects = stored.cells}}};
  table.load = [=, categorical = declared_categorical(table, wishes)](const Places& cells) {
    // Room for the values, and as much for the chunks that are unpacked.
    const hdf5::DamageGuard guard(stored.node.file(), 2 * std::min(wishes.memory, SIZE_MAX / 2));
    const hdf5::Node values = values_of(stored);
    const bool needs_gaps = !wishes.missing.numbers.empty();
    engine::Matrix matrix =
        values.fits_float() && !needs_gaps   ? MatrixReader<float>(stored, genes, cells, wishes).read()
        : values.fits_int32() && !needs_gaps ? MatrixReader<std::int32_t>(stored, genes, cells, wishes).read()
                                             : MatrixReader<double>(stored, genes, cells, wishes).read();
    matrix.categorical = categorical;
    return engine::Values{{std::move(matrix)}};
  };
}

std::vector<float> first_values(const hdf5::Node& matrix) {
  const hdf5::Node node = matrix.is_group() ? matrix["data"] : matrix;
  const engine::Places shape = node.shape(matrix.is_group() ? 1 : 2);
  const std::int64_t width = matrix.is_group() ? 1 : shape[1];
  const std::int64_t rows = std::min(shape[0], piece_values / std::max<std::int64_t>(width, 1));
  std::vector<float> values(rows * width);
  node.read(0, rows, values.data());
  return values;
}

}  // namespace cli
