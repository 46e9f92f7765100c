// The cost models by which a kernel is chosen. Their numbers are fitted to the benchmarks' sweeps.
#pragma once

#include <ccc/counting/cuda/panel.hpp>
#include <ccc/counting/portable/general_pairs.hpp>

#include <cmath>

namespace ccc::detail {

/// What decides a group's kernel, and roughly what one of its pairs costs: on one CPU thread, or on a whole H100.
struct PairShape {
  std::int32_t objects;
  std::int32_t x_cells;
  std::int32_t y_cells;
  double terms;       ///< Entries in the tables of all pairs of partitions.
  double candidates;  ///< Pairs of partitions.
  bool has_gaps;
  bool fits_local;

  [[nodiscard]] double portable_nanoseconds() const {
    const double by_table = 0.6 * objects + 0.4 * terms + 0.4 * static_cast<double>(table_words(x_cells, y_cells));
    return 50 + (has_gaps ? 6.0 * objects : 0) + std::min(by_table, 3 * candidates * objects);
  }

  [[nodiscard]] double simd_nanoseconds(int lanes) const {
    return ((objects > max_objects_exact_in_double ? 0.005 : 0.003) * objects * y_cells + 0.04 * terms +
            0.03 * x_cells * y_cells) *
           std::pow(64.0 / lanes, 0.8);
  }

  [[nodiscard]] double device_portable_nanoseconds() const {
    if (y_cells == fixed_cells) return 1.45 + 0.0004 * objects;
    return (fits_local ? 0.006 : 0.013) * terms + 0.001 * objects;
  }

  /// With many steps the masks leave the caches, and a small panel leaves most of the device idle.
  [[nodiscard]] static double tensor_nanoseconds(const tensor::Panel& panel) {
    const double steps = panel.steps;
    const double busy = std::pow(panel.partitions.twins, 2) * (0.00085 + 0.0003 * steps * (1 + steps / 64));
    return busy * std::max(1.0, tensor_tiles_to_fill / panel.row_tiles / panel.column_tiles);
  }
};

}  // namespace ccc::detail
