// Finds what ties leave of a numeric feature's partitions.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

/// The start of the first cluster past `position` that has objects.
KOKKOS_INLINE_FUNCTION std::int32_t next_start(const Feature& feature, std::int32_t partition, std::int32_t position,
                                               std::int32_t& cluster) {
  while (feature.cluster_start(partition, cluster) <= position) ++cluster;
  return feature.cluster_start(partition, cluster);
}

KOKKOS_INLINE_FUNCTION bool are_same_partitions(const Feature& feature, std::int32_t a, std::int32_t b) {
  for (std::int32_t position = 0, in_a = 0, in_b = 0; position < feature.present;) {
    const std::int32_t next = next_start(feature, a, position, in_a);
    if (next != next_start(feature, b, position, in_b)) return false;
    position = next;
  }
  return true;
}

/// `together` is Feature::together of each partition.
KOKKOS_INLINE_FUNCTION Ties find_ties(const Feature& feature, const std::int64_t* together) {
  // No path gains from ties in a longer k list, and one thread would be slow to find them.
  if (feature.cells > simd_max_cells) return {.cuts = feature.cells - 1};
  Ties ties;
  for (std::int32_t cut = 1, before = 0; cut <= feature.cells; ++cut) {
    if (feature.grid.first_user(cut) >= feature.partitions || feature.starts[cut] == before) continue;
    ties.largest = larger(ties.largest, feature.starts[cut] - before);
    before = feature.starts[cut];
    ties.cuts += before < feature.present ? 1 : 0;
    if (cut <= 128) ties.occupied[(cut - 1) / 64] |= std::uint64_t{1} << (cut - 1) % 64;
  }
  for (std::int32_t partition = 0; partition < feature.partitions; ++partition) {
    bool is_new = true;
    for (std::int32_t earlier = 0; is_new && earlier < partition && partition < 64; ++earlier) {
      is_new = together[earlier] != together[partition] || !are_same_partitions(feature, earlier, partition);
    }
    if (!is_new) ties.repeats |= std::uint64_t{1} << partition;
    for (std::int32_t cluster = 0; is_new && cluster < feature.clusters(partition); ++cluster) {
      ties.clusters += feature.cluster_size(partition, cluster) > 0 ? 1 : 0;
    }
  }
  return ties;
}

struct WriteTogether {
  FeatureTable table;
  std::int64_t* together;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(index)];
    for (auto partition = static_cast<std::int32_t>(first); partition < last; ++partition) {
      together[index * table.partitions + partition] = feature.is_categorical ? 0 : feature.together(partition);
    }
  }
};

struct WriteTies {
  FeatureTable table;
  FeatureInfo* infos;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item);
    Feature feature = table[index];
    if (feature.is_categorical) return;
    feature.partitions = table.grid.partitions_for(feature.present);
    infos[index].ties = find_ties(feature, table.together_of(index));
  }
};

}  // namespace ccc::detail
