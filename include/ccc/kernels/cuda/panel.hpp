// The layout of the tensor-core path's operands.
#pragma once

#include <ccc/detail/grid.hpp>

namespace ccc::detail::tensor {

inline constexpr int tile_rows = 16;
inline constexpr int tile_columns = 8;
inline constexpr int step_objects = 256;
inline constexpr int warp_lanes = 32;

/// One lane's share of an operand, in the register order of mma.m16n8k256.
struct alignas(16) Fragment {
  std::uint32_t words[4];
};

/// The operands for a panel of a job's rows and a panel of its columns.
struct Panel {
  Fragment* x_bits;  ///< By tile, cluster, step and lane.
  Fragment* y_bits;  ///< By tile, step, pair of cuts and lane.
  std::int32_t first_row;
  std::int32_t row_tiles;
  std::int32_t first_column;
  std::int32_t column_tiles;
  std::int32_t steps;
  std::int32_t clusters;

  /// The last is there for the load that runs one step ahead.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t x_tile_fragments() const {
    return (std::int64_t{clusters} * steps + 1) * warp_lanes;
  }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t y_tile_fragments() const {
    return std::int64_t{steps} * (fixed_cells / 2) * warp_lanes;
  }
  [[nodiscard]] std::int64_t bytes() const {
    return (row_tiles * x_tile_fragments() + column_tiles * y_tile_fragments()) * std::int64_t{sizeof(Fragment)};
  }
};

/// The largest panel of a job that fits `bytes`. It has no tiles if none does.
inline Panel largest_panel(std::int64_t rows, std::int64_t columns, std::int64_t objects, std::int32_t clusters,
                           std::int64_t bytes) {
  Panel panel{};
  panel.steps = static_cast<std::int32_t>(divide_up(objects, step_objects));
  panel.clusters = clusters;
  const std::int64_t fragments = bytes / std::int64_t{sizeof(Fragment)};
  panel.row_tiles = static_cast<std::int32_t>(
      std::min({divide_up(rows, tile_rows), tensor_row_tiles, fragments / 2 / panel.x_tile_fragments()}));
  const std::int64_t left = fragments - panel.row_tiles * panel.x_tile_fragments();
  panel.column_tiles = static_cast<std::int32_t>(
      std::min({divide_up(columns, tile_columns), tensor_column_tiles, left / panel.y_tile_fragments()}));
  return panel;
}

}  // namespace ccc::detail::tensor
