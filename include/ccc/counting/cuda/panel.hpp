// The layout of the tensor-core path's operands: for each feature, a bit mask of each cluster.
#pragma once

#include <ccc/math/ari_formula.hpp>
#include <ccc/math/grid.hpp>

#include <span>

namespace ccc::detail::tensor {

inline constexpr int tile_rows = 16;
inline constexpr int tile_columns = 8;
inline constexpr int step_objects = 256;
inline constexpr int warp_lanes = 32;
inline constexpr int max_k = 64;  // a set of k is one word
inline constexpr std::int32_t max_objects = max_objects_exact_in_double;
inline constexpr std::uint64_t default_list = 0b11'1111'1110;
inline constexpr int default_twins = 22;

/// One lane's share of an operand, in the register order of mma.m16n8k256.
struct alignas(16) Fragment {
  std::uint32_t words[4];
};

/// Clusters are stored as twins, 2i beside 2i + 1. An odd k ends in an empty cluster.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t twins_of(std::int32_t k) { return (k + 1) / 2; }

/// The partition for k / 2 merges the twins of the one for k, so it needs no masks of its own.
/// Each set has the bit k - 1 for a k.
struct Partitions {
  std::uint64_t listed = 0;
  std::uint64_t masked = 0;
  std::uint64_t halved = 0;  ///< Masked, and stands for k / 2 too.
  std::int32_t twins = 0;

  KOKKOS_FUNCTION static constexpr std::uint64_t bit(std::int32_t k) { return std::uint64_t{1} << (k - 1); }

  static Partitions of(std::span<const int> k_list) {
    Partitions sets;
    for (const int k : k_list) sets.listed |= bit(k);
    sets.masked = sets.listed;
    for (int k = max_k; k >= 2; --k) {
      if ((sets.masked & bit(k)) == 0) continue;
      sets.twins += twins_of(k);
      if (k % 2 != 0 || (sets.listed & bit(k / 2)) == 0) continue;
      sets.halved |= bit(k);
      sets.masked &= ~bit(k / 2);
    }
    return sets;
  }
};

/// The operands for a panel of a batch's rows and a panel of its columns.
struct Panel {
  Fragment* x_bits;  ///< By tile, partition, twin, step, cluster of the twin and lane.
  Fragment* y_bits;  ///< By tile, partition, step, twin and lane.
  std::int32_t first_row;
  std::int32_t row_tiles;
  std::int32_t first_column;
  std::int32_t column_tiles;
  std::int32_t steps;
  Partitions partitions;

  /// One more step is there for the loads that run ahead.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t x_tile_fragments() const { return 2 * (y_tile_fragments() + warp_lanes); }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t y_tile_fragments() const {
    return std::int64_t{partitions.twins} * steps * warp_lanes;
  }
  [[nodiscard]] std::int64_t bytes() const {
    return (row_tiles * x_tile_fragments() + column_tiles * y_tile_fragments()) * std::int64_t{sizeof(Fragment)};
  }
};

/// The largest panel of a batch that fits `bytes`. It has no tiles if none does, or past this path's limits.
inline Panel largest_panel(std::int64_t rows, std::int64_t columns, std::int64_t objects, std::span<const int> k_list,
                           std::int64_t bytes, std::int64_t step_multiple) {
  Panel panel{};
  if (k_list.empty() || k_list.back() > max_k || objects > max_objects) return panel;
  panel.steps = static_cast<std::int32_t>(divide_up(objects, step_objects * step_multiple) * step_multiple);
  panel.partitions = Partitions::of(k_list);
  const std::int64_t fragments = bytes / std::int64_t{sizeof(Fragment)};
  panel.row_tiles = static_cast<std::int32_t>(
      std::min({divide_up(rows, tile_rows), tensor_row_tiles, fragments / 2 / panel.x_tile_fragments()}));
  const std::int64_t left = fragments - panel.row_tiles * panel.x_tile_fragments();
  panel.column_tiles = static_cast<std::int32_t>(
      std::min({divide_up(columns, tile_columns), tensor_column_tiles, left / panel.y_tile_fragments()}));
  return panel;
}

}  // namespace ccc::detail::tensor
