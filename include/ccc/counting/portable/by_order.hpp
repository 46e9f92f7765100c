// A pair's best ARI without a table, for features with so many cells that one would dwarf the objects.
#pragma once

#include <ccc/counting/portable/table_ari.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/worker.hpp>

namespace ccc::detail {

template <class Worker>
KOKKOS_FUNCTION std::int64_t together(const Worker& worker, const Feature& feature, std::int32_t partition) {
  return pairs_within(worker, feature.clusters(partition),
                      [&](std::int32_t cluster) { return feature.cluster_size(partition, cluster); });
}

/// Of the `pairs` of objects that share a cluster, those that share a label too. Leaves `counters` at zero.
template <class Worker>
KOKKOS_FUNCTION std::int64_t together_in_labels(const Worker& worker, const Feature& feature, std::int32_t partition,
                                                std::int64_t pairs, const std::int32_t* labels,
                                                std::int32_t* counters) {
  const auto label_at = [&](std::int32_t position) { return labels[feature.object_at(position)]; };
  // A tally costs a team two barriers, so one of its threads compares the pairs of a small cluster.
  constexpr std::int32_t largest_compared = Worker::is_solo ? 1 : 32;
  std::int64_t both = 0;
  if constexpr (!Worker::is_solo) {
    both = worker.sum(feature.clusters(partition), [&](std::int32_t cluster) {
      const std::int32_t start = feature.cluster_start(partition, cluster);
      const std::int32_t size = feature.cluster_size(partition, cluster);
      std::int32_t equal = 0;
      for (std::int32_t i = 1; i < size && size <= largest_compared; ++i) {
        const std::int32_t label = label_at(start + i);
        for (std::int32_t j = 0; j < i; ++j) equal += label_at(start + j) == label ? 1 : 0;
      }
      return equal;
    });
    pairs = worker.sum(feature.clusters(partition), [&](std::int32_t cluster) {
      const std::int32_t size = feature.cluster_size(partition, cluster);
      return size > largest_compared ? choose_two(size) : 0;
    });
  }
  for (std::int32_t cluster = 0; pairs > 0; ++cluster) {
    const std::int32_t start = feature.cluster_start(partition, cluster);
    const std::int32_t size = feature.cluster_size(partition, cluster);
    if (size <= largest_compared) continue;
    pairs -= choose_two(size);
    both += worker.sum(size, [&](std::int32_t i) { return worker.increment(counters + label_at(start + i)); });
    worker.each(size, [&](std::int32_t i) { counters[label_at(start + i)] = 0; });
  }
  return both;
}

/// Walks each cluster of the narrower feature in sorted order, and tallies the other's labels.
template <class Worker>
KOKKOS_FUNCTION Maximum best_by_order(const Worker& worker, const Feature& x, const Feature& y, std::int32_t* labels,
                                      std::int32_t* counters) {
  const bool walks_x = x.cells <= y.cells;
  Feature walked = y;  // copies, as in best_by_table
  Feature tallied = x;
  if (walks_x) {
    walked = x;
    tallied = y;
  }
  worker.each(tallied.clusters(tallied.partitions - 1), [&](std::int32_t label) { counters[label] = 0; });
  Maximum best;
  for (std::int32_t outer = 0; outer < tallied.partitions; ++outer) {
    for_each_position(
        worker, tallied.clusters(outer), [&](std::int32_t cluster) { return tallied.cluster_start(outer, cluster); },
        [&](std::int32_t cluster, std::int32_t position) { labels[tallied.object_at(position)] = cluster; });
    const std::int64_t in_tallied = together(worker, tallied, outer);
    for (std::int32_t inner = 0; inner < walked.partitions; ++inner) {
      const std::int64_t in_walked = together(worker, walked, inner);
      const std::int64_t both = together_in_labels(worker, walked, inner, in_walked, labels, counters);
      best.offer(ari(x.present, both, in_walked, in_tallied),
                 walks_x ? std::int64_t{inner} * y.partitions + outer : std::int64_t{outer} * y.partitions + inner);
    }
  }
  return best;
}

}  // namespace ccc::detail
