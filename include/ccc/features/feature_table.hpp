// Partitioned features as kernels see them.
#pragma once

#include <ccc/math/ari_formula.hpp>
#include <ccc/math/grid.hpp>

namespace ccc::detail {

/// Features are grouped by the kernel that they need, so that an awkward one slows only its own pairs.
enum class Group : std::uint8_t {
  regular,  ///< Numeric and complete.
  narrow,   ///< Complete, with few enough categories for local scratch.
  wide,     ///< Complete, with more categories.
  gapped,   ///< Has missing values, and is numeric or narrow.
  gapped_wide,
  undefined,  ///< Constant and numeric, or too incomplete: all its pairs are NaN.
};
inline constexpr int group_count = 6;

constexpr bool has_gaps(Group group) { return group == Group::gapped || group == Group::gapped_wide; }

struct FeatureInfo {
  std::int64_t first_start = 0;  ///< Where its cells' starts are in FeatureTable::starts.
  std::int32_t present = 0;      ///< Objects that are not missing.
  std::int32_t cells = 0;
  bool is_categorical = false;
  bool is_constant = false;
  Group group = Group::regular;
};

/// In a feature's order, marks the first of each run of equal values.
inline constexpr std::uint32_t new_value_bit = std::uint32_t{1} << 31;
inline constexpr std::uint8_t missing_cell = 255;
/// Cell bytes saturate here. Features with more cells are counted through their order.
inline constexpr std::int32_t max_byte_cells = 253;

/// Rows of cell bytes are padded with cell 0 to whole 32-byte words.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t pitch_for(std::int64_t objects) {
  return static_cast<std::int32_t>(divide_up(objects, 32) * 32);
}

struct Feature {
  const std::uint32_t* order;   ///< Objects by ascending value, the missing ones last.
  const std::uint8_t* cell_of;  ///< By object.
  const std::int32_t* starts;   ///< Cell c holds the positions [starts[c], starts[c + 1]) of `order`.
  std::int32_t present;
  std::int32_t cells;
  std::int32_t partitions;
  bool is_categorical;
  Grid grid;

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t object_at(std::int32_t position) const {
    return order[position] & ~new_value_bit;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t clusters(std::int32_t partition) const {
    return is_categorical ? cells : grid.k(partition);
  }

  /// The first cell of a cluster.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cut(std::int32_t partition, std::int32_t cluster) const {
    return is_categorical ? cluster : grid.cuts(partition)[cluster];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cluster_start(std::int32_t partition, std::int32_t cluster) const {
    return starts[cut(partition, cluster)];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cluster_size(std::int32_t partition, std::int32_t cluster) const {
    return cluster_start(partition, cluster + 1) - cluster_start(partition, cluster);
  }

  /// Pairs of objects that share a cluster.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t together(std::int32_t partition) const {
    std::int64_t pairs = 0;
    for (std::int32_t cluster = 0; cluster < clusters(partition); ++cluster) {
      pairs += choose_two(cluster_size(partition, cluster));
    }
    return pairs;
  }
};

/// A set of features. For nulls it is a set of size patterns, each repeated `copies` times in
/// different orders, and then all patterns share those `orders`.
struct FeatureTable {
  const FeatureInfo* infos = nullptr;
  const std::uint32_t* order = nullptr;
  const std::uint8_t* cell_of = nullptr;
  const std::int32_t* starts = nullptr;
  const std::int64_t* together = nullptr;  ///< Feature::together of numeric features.
  Grid grid{};
  std::int32_t objects = 0;
  std::int32_t partitions = 0;  ///< Of a complete numeric feature.
  std::int32_t copies = 1;
  std::int32_t orders = 1;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t pattern_of(std::int32_t feature) const {
    return copies == 1 ? feature : feature / copies;
  }

  [[nodiscard]] KOKKOS_FUNCTION const FeatureInfo& info(std::int32_t feature) const {
    return infos[pattern_of(feature)];
  }

  [[nodiscard]] KOKKOS_FUNCTION const std::uint8_t* cells_of(std::int32_t feature) const {
    return cell_of + std::int64_t{feature} * pitch_for(objects);
  }

  [[nodiscard]] KOKKOS_FUNCTION const std::int64_t* together_of(std::int32_t feature) const {
    return together + std::int64_t{pattern_of(feature)} * partitions;
  }

  KOKKOS_FUNCTION Feature operator[](std::int32_t feature) const {
    const FeatureInfo& own = info(feature);
    return {.order = order + std::int64_t{feature % orders} * objects,
            .cell_of = cells_of(feature),
            .starts = starts + own.first_start,
            .present = own.present,
            .cells = own.cells,
            .partitions = own.is_categorical ? 1 : partitions,
            .is_categorical = own.is_categorical,
            .grid = grid};
  }
};

/// Calls visit(run, position) for the positions [first, last) of runs that begin at start_of(run).
template <class StartOf, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_positions(std::int32_t runs, const StartOf& start_of, std::int32_t first,
                                                 std::int32_t last, const Visit& visit) {
  std::int32_t run = first_where(0, runs, [&](std::int32_t other) { return start_of(other + 1) > first; });
  for (; first < last; ++run) {
    for (const std::int32_t end = smaller(last, start_of(run + 1)); first < end; ++first) visit(run, first);
  }
}

/// Positions for one search of the runs. A lone worker takes all at once.
template <class Worker>
inline constexpr std::int32_t positions_per_item = Worker::is_solo ? max_objects : 8;

/// The same for all positions of the runs, shared out within a worker.
template <class Worker, class StartOf, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_position(const Worker& worker, std::int32_t runs, const StartOf& start_of,
                                                   const Visit& visit) {
  constexpr std::int32_t share = positions_per_item<Worker>;
  const std::int32_t positions = start_of(runs);
  worker.each((positions + share - 1) / share, [&](std::int32_t i) {
    visit_positions(runs, start_of, i * share, smaller((i + 1) * share, positions), visit);
  });
}

}  // namespace ccc::detail
