// Writes the cluster masks of a panel's rows or columns.
#pragma once

#include <ccc/counting/cuda/panel.hpp>
#include <ccc/counting/pair_batch.hpp>
#include <ccc/runtime/launch.hpp>

namespace ccc::detail::tensor {

enum class Side { rows, columns };

/// Warps take their masks as `Panel` says. Warp groups take both sides in tiles of 8 features, each by partition, twin,
/// step and lane, with the words of a twin's two clusters in turn.
enum class Taker { warps, warp_groups };

#ifdef KOKKOS_ENABLE_CUDA

/// The features on one side of a panel, and where their masks go.
struct Operand {
  FeatureTable table;
  FeatureList list;
  Fragment* bits;
  std::int64_t tile_fragments;
  std::int32_t first;
  std::int32_t steps;
  std::uint64_t masked;
  bool is_rows;  ///< Of warps.
  bool is_for_groups;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t tile_features() const { return is_rows ? tile_rows : tile_columns; }

  /// The last feature stands in where a tile overhangs the list.
  __device__ std::int32_t feature(std::int32_t tile, std::int32_t place) const {
    return list[smaller(first + tile * tile_features() + place, list.size - 1)];
  }

  /// Calls visit(partition, fragment_of) for each partition with masks. fragment_of(cluster) is lane 0's.
  template <class Visit>
  __device__ void each_partition(std::int32_t tile, std::int32_t step, const Visit& visit) const {
    Fragment* start = bits + tile * tile_fragments;
    for (std::int32_t partition = 0; partition < table.partitions; ++partition) {
      const std::int32_t k = table.grid.k(partition);
      if (k > max_k || (masked & Partitions::bit(k)) == 0) continue;
      visit(partition, [&](std::int32_t cluster) {
        const std::int32_t twin = cluster / 2;
        if (is_for_groups) return start + (twin * steps + step) * warp_lanes;
        return start + (is_rows ? (twin * steps + step) * 2 + cluster % 2 : step * twins_of(k) + twin) * warp_lanes;
      });
      start += (is_rows ? 2 : 1) * twins_of(k) * steps * warp_lanes;
    }
  }
};

/// The cells of 32 objects. Missing objects, and those past the last one, lie above every cut.
struct CellWords {
  static constexpr std::int32_t max_cells = 127;
  std::uint32_t words[8];

  __device__ CellWords(const FeatureTable& table, std::int32_t feature, std::int32_t first_object) {
    const auto* cells = reinterpret_cast<const std::uint32_t*>(table.cells_of(feature) + first_object);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const std::int32_t left = table.objects - first_object - 4 * i;
      words[i] = left <= 0 ? 0x7f7f7f7fU : (cells[i] & 0x7f7f7f7fU) | (left < 4 ? 0x7f7f7f7fU << 8 * left : 0);
    }
  }

  /// A bit for each object whose cell is in [low, high), in an order that both operands share.
  __device__ std::uint32_t within(std::uint32_t low, std::uint32_t high) const {
    const auto below = [](std::uint32_t cut, std::uint32_t cells) { return (cut + 127) * 0x01010101U - cells; };
    std::uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) bits |= (below(high, words[i]) & ~below(low, words[i]) & 0x80808080U) >> i;
    return bits;
  }
};

/// An item is one lane's share of one step of a tile.
struct MasksFromCells {
  Operand operand;

  __device__ void operator()(std::int64_t item) const {
    const auto lane = static_cast<std::int32_t>(item % warp_lanes);
    const auto step = static_cast<std::int32_t>(item / warp_lanes % operand.steps);
    const auto tile = static_cast<std::int32_t>(item / warp_lanes / operand.steps);
    const std::int32_t object = step * step_objects + lane % 4 * 64;
    const FeatureTable& table = operand.table;
    // A fragment of the rows has two features in one cluster, and one of the columns has one in two.
    const std::int32_t upper = operand.feature(tile, lane / 4);
    const std::int32_t lower = operand.is_rows ? operand.feature(tile, lane / 4 + 8) : upper;
    const CellWords cells[4] = {
        {table, upper, object}, {table, lower, object}, {table, upper, object + 32}, {table, lower, object + 32}};
    operand.each_partition(tile, step, [&](std::int32_t partition, const auto& fragment_of) {
      const std::int32_t k = table.grid.k(partition);
      const std::int32_t* cuts = table.grid.cuts(partition);
      for (std::int32_t cluster = 0; cluster < k; cluster += 2) {
        const std::uint32_t bounds[3] = {static_cast<std::uint32_t>(cuts[cluster]),
                                         static_cast<std::uint32_t>(cuts[cluster + 1]),
                                         static_cast<std::uint32_t>(cuts[smaller(cluster + 2, k)])};
        const auto mask = [&](int word, int member) { return cells[word].within(bounds[member], bounds[member + 1]); };
        if (operand.is_rows) {
          fragment_of(cluster)[lane] = {{mask(0, 0), mask(1, 0), mask(2, 0), mask(3, 0)}};
          fragment_of(cluster + 1)[lane] = {{mask(0, 1), mask(1, 1), mask(2, 1), mask(3, 1)}};
        } else if (operand.is_for_groups) {
          fragment_of(cluster)[lane] = {{mask(0, 0), mask(0, 1), mask(2, 0), mask(2, 1)}};
        } else {
          fragment_of(cluster)[lane] = {{mask(0, 0), mask(2, 0), mask(0, 1), mask(2, 1)}};
        }
      }
    });
  }
};

/// For grids with more cells. An item is a position in a feature's order, and the masks start empty.
struct MasksFromOrder {
  Operand operand;

  __device__ void operator()(std::int64_t item) const {
    const auto position = static_cast<std::int32_t>(item % operand.table.objects);
    const auto place = static_cast<std::int32_t>(item / operand.table.objects % operand.tile_features());
    const auto tile = static_cast<std::int32_t>(item / operand.table.objects / operand.tile_features());
    const Feature feature = operand.table[operand.feature(tile, place)];
    if (position >= feature.present) return;
    const auto object = static_cast<std::int32_t>(feature.object_at(position));
    const std::int32_t lane = place % 8 * 4 + object / 64 % 4;
    const std::int32_t half = object / 32 % 2;
    operand.each_partition(tile, object / step_objects, [&](std::int32_t partition, const auto& fragment_of) {
      const std::int32_t cluster = first_where(0, feature.clusters(partition), [&](std::int32_t other) {
        return feature.cluster_start(partition, other + 1) > position;
      });
      const std::int32_t word = operand.is_rows ? 2 * half + place / 8 : 2 * (cluster % 2) + half;
      atomicOr(&fragment_of(cluster)[lane].words[word], 1U << object % 32);
    });
  }
};

template <class Exec>
void pack(const Exec& exec, const PairBatch& batch, const Panel& panel, Side side, Taker taker) {
  const bool is_rows = side == Side::rows;
  const bool has_row_tiles = is_rows && taker == Taker::warps;
  const Operand operand{.table = is_rows ? batch.x : batch.y,
                        .list = is_rows ? batch.rows : batch.columns,
                        .bits = is_rows ? panel.x_bits : panel.y_bits,
                        .tile_fragments = has_row_tiles ? panel.x_tile_fragments() : panel.y_tile_fragments(),
                        .first = is_rows ? panel.first_row : panel.first_column,
                        .steps = panel.steps,
                        .masked = panel.partitions.masked,
                        .is_rows = has_row_tiles,
                        .is_for_groups = taker == Taker::warp_groups};
  const std::int64_t tiles = is_rows ? panel.row_tiles * tile_rows / operand.tile_features() : panel.column_tiles;
  if (batch.x.grid.cells <= CellWords::max_cells) {
    launch("ccc::pack::from_cells", exec, tiles * panel.steps * warp_lanes, MasksFromCells{operand});
  } else {
    fill(exec, operand.bits, tiles * operand.tile_fragments, Fragment{});
    launch("ccc::pack::from_order", exec, tiles * operand.tile_features() * batch.x.objects, MasksFromOrder{operand});
  }
}

#else

template <class Exec>
void pack(const Exec&, const PairBatch&, const Panel&, Side, Taker);

#endif

}  // namespace ccc::detail::tensor
