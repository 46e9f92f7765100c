// A pair's best ARI from one table of its cells.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/counting/portable/table_ari.hpp>

namespace ccc::detail {

/// A table has a row and a column of zeros in front, and an odd stride to spread over banks.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t table_stride(std::int32_t y_cells) { return (y_cells + 1) | 1; }
KOKKOS_INLINE_FUNCTION constexpr std::int64_t table_words(std::int32_t x_cells, std::int32_t y_cells) {
  return std::int64_t{x_cells + 1} * table_stride(y_cells);
}

/// Past these words, one table costs more than a pass over the objects for each candidate, or pair of partitions.
KOKKOS_INLINE_FUNCTION constexpr std::int64_t largest_useful_table(std::int64_t candidates, std::int64_t objects) {
  return 2 * smaller(candidates, largest_dense_table) * objects;
}

/// The table of two categorical features, whose cells are their clusters. Its padding holds zeros.
struct CategoryTable {
  const Feature& x;
  const Feature& y;
  const std::int32_t* cells;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t entry_count() const { return x.cells * table_stride(y.cells) - 1; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t rows() const { return x.cells; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t columns() const { return y.cells; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t entry(std::int32_t i) const { return cells[i]; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t row_size(std::int32_t row) const { return x.cluster_size(0, row); }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t column_size(std::int32_t column) const {
    return y.cluster_size(0, column);
  }
};

template <class Worker>
KOKKOS_FUNCTION void prefix_sums(const Worker& worker, std::int32_t* cells, std::int32_t rows, std::int32_t columns,
                                 std::int32_t stride) {
  // A lone worker adds the row above as it goes, which saves a pass against the grain of memory.
  worker.each(rows, [=](std::int32_t row) {
    std::int32_t* own = cells + row * stride;
    std::int32_t sum = 0;
    for (std::int32_t column = 0; column < columns; ++column) {
      sum += own[column];
      own[column] = Worker::is_solo ? sum + own[column - stride] : sum;
    }
  });
  if (Worker::is_solo) return;
  worker.each(columns, [=](std::int32_t column) {
    std::int32_t sum = 0;
    for (std::int32_t row = 0; row < rows; ++row) cells[row * stride + column] = sum += cells[row * stride + column];
  });
}

/// One cell table, whose 2-D prefix sums give every entry of every pair of partitions.
template <class Worker>
KOKKOS_FUNCTION Maximum best_by_table(const Worker& worker, const Feature& x, const Feature& y, std::int32_t objects,
                                      std::int32_t* table, std::int32_t* labels, bool with_index) {
  const std::int32_t stride = table_stride(y.cells);
  worker.each((x.cells + 1) * stride, [&](std::int32_t i) { table[i] = 0; });
  std::int32_t* cells = table + stride + 1;
  if (x.cell_of != nullptr && y.cell_of != nullptr && x.present == objects &&
      larger(x.cells, y.cells) <= max_byte_cells) {
    count_cells(worker, x.cell_of, y.cell_of, objects, cells, stride);
  } else {
    const bool walks_x = x.sparse.zeros >= y.sparse.zeros;
    Feature walked = y;  // copies, since a choice between references would take both features out of registers
    Feature other = x;
    if (walks_x) {
      walked = x;
      other = y;
    }
    count_by_order(worker, walked, other, objects, labels, cells, walks_x ? stride : 1, walks_x ? 1 : stride);
  }
  if (x.is_categorical && y.is_categorical) {
    return {.value = table_ari(worker, CategoryTable{.x = x, .y = y, .cells = cells}, x.present)};
  }
  prefix_sums(worker, cells, x.cells, y.cells, stride);

  return worker.maximum(x.partitions * y.partitions, with_index, [&](std::int32_t candidate) {
    const std::int32_t x_partition = candidate / y.partitions;
    const std::int32_t y_partition = candidate % y.partitions;
    const std::int32_t y_clusters = y.clusters(y_partition);
    const std::int32_t* y_cuts = y.is_categorical ? nullptr : y.grid.cuts(y_partition);
    std::int64_t squares = 0;
    for (std::int32_t row = 0; row < x.clusters(x_partition); ++row) {
      const std::int32_t* low = table + x.cut(x_partition, row) * stride;
      const std::int32_t* high = table + x.cut(x_partition, row + 1) * stride;
      std::int32_t before = 0;
      for (std::int32_t column = 1; column <= y_clusters; ++column) {
        const std::int32_t cut = y_cuts == nullptr ? column : y_cuts[column];
        const std::int32_t below = high[cut] - low[cut];
        squares += std::int64_t{below - before} * (below - before);
        before = below;
      }
    }
    const std::int64_t both = together_from_squares(squares, x.present);
    return ari(x.present, both, x.together(x_partition), y.together(y_partition));
  });
}

}  // namespace ccc::detail
