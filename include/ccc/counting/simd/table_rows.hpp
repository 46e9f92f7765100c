// Which rows of a tile's table a feature of x needs. Ties leave many of its cells and clusters empty, and those get
// none.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail::simd {

/// The occupied cells of x, and the rows between them. Rows are filled from both ends of the table towards the
/// largest cell, so the unused ones lie there.
class OccupiedCells {
 public:
  explicit OccupiedCells(const Feature& x) {
    for (std::int32_t cell = 0, most = 0; cell < x.cells; ++cell) {
      const std::int32_t objects = x.starts[cell + 1] - x.starts[cell];
      if (objects > most) {
        most = objects;
        largest_cell_ = cell;
        largest_place_ = size_;
      }
      below_[cell] = size_;
      cells_[size_] = cell;
      size_ += objects > 0 ? 1 : 0;
    }
    below_[x.cells] = size_;
    unused_rows_ = x.cells - size_;
  }

  [[nodiscard]] std::int32_t size() const { return size_; }
  [[nodiscard]] std::int32_t operator[](std::int32_t place) const { return cells_[place]; }
  [[nodiscard]] std::int32_t largest_cell() const { return largest_cell_; }
  [[nodiscard]] std::int32_t largest_place() const { return largest_place_; }
  [[nodiscard]] std::int32_t row_before(std::int32_t place) const {
    return place <= largest_place_ ? place : place + unused_rows_;
  }
  [[nodiscard]] std::int32_t row_at_cut(std::int32_t cut) const { return row_before(below_[cut]); }

 private:
  std::int32_t size_ = 0;
  std::int32_t largest_cell_ = 0;
  std::int32_t largest_place_ = 0;
  std::int32_t unused_rows_ = 0;
  std::int32_t cells_[simd_max_cells];
  std::int32_t below_[simd_max_cells + 1];
};

/// The rows that bound the occupied clusters of a partition of x. One empty cluster follows, to make up a pair.
class ClusterBounds {
 public:
  /// Returns false if the partition has the clusters of the one before, and so cannot beat it.
  bool move_to(const OccupiedCells& cells, const Grid& grid, std::int32_t partition) {
    const std::int32_t* cuts = grid.cuts(partition);
    std::int32_t clusters = 0;
    bool differs = false;
    rows_[0] = 0;
    for (std::int32_t cut = 1, k = grid.k(partition); cut <= k; ++cut) {
      const std::int32_t row = cells.row_at_cut(cuts[cut]);
      if (row == rows_[clusters]) continue;
      ++clusters;
      differs |= clusters > clusters_ || rows_[clusters] != row;
      rows_[clusters] = row;
    }
    rows_[clusters + 1] = rows_[clusters];
    clusters_ = clusters;
    return differs;
  }

  [[nodiscard]] std::int32_t clusters() const { return clusters_; }
  [[nodiscard]] std::int64_t row_before(std::int32_t cluster) const { return rows_[cluster]; }

 private:
  std::int32_t clusters_ = 0;
  std::int32_t rows_[simd_max_cells + 2];
};

}  // namespace ccc::detail::simd
