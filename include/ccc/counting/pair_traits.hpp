// What the pairs of a batch are like: all that a counting path goes by.
#pragma once

#include <ccc/math/grid.hpp>

#include <span>

namespace ccc::detail {

struct PairTraits {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t items = 0;
  std::int32_t objects = 0;
  std::int32_t x_cells = 0;
  std::int32_t y_cells = 0;
  std::int32_t grid_cells = 0;
  std::span<const int> k{};  ///< Empty if no feature is numeric.
  double terms = 1;          ///< Entries in the tables of all pairs of partitions.
  double candidates = 1;     ///< Pairs of partitions.
  bool is_fixed_grid = false;
  bool is_regular = false;  ///< Both sides are numeric and complete.
  bool is_listed = false;
  bool has_gaps = false;

  [[nodiscard]] double entries() const { return (x_cells + 1.0) * (y_cells + 1.0); }

  /// Of one pair.
  [[nodiscard]] double nanoseconds(const PairCosts& costs) const {
    return costs.pair + costs.object * objects + costs.entry * entries() + costs.term * terms;
  }
};

}  // namespace ccc::detail
