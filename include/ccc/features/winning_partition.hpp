// One side of an explanation.
#pragma once

#include <ccc/features/drop_missing.hpp>
#include <ccc/runtime/strided.hpp>
#include <ccc/runtime/worker.hpp>
#include <ccc/types/explanation.hpp>

namespace ccc::detail {

template <class Value>
WinningPartition<Value> winning_partition(const Strided<const Value>& values, const Feature& whole,
                                          const Feature& partner, int k) {
  WinningPartition<Value> winner{std::vector<std::int32_t>(values.columns, -1), {}};
  if (k == 0) return winner;
  std::vector<std::int32_t> scratch(drop_missing_words(values.columns, whole.grid.cells));
  const Feature feature =
      drop_missing(SoloWorker{}, whole, partner, static_cast<std::int32_t>(values.columns), scratch.data());
  std::int32_t partition = 0;
  while (!feature.is_categorical && feature.clusters(partition) != k) ++partition;
  for (std::int32_t cluster = 0; cluster < feature.clusters(partition); ++cluster) {
    const std::int32_t first = feature.cluster_start(partition, cluster);
    const std::int32_t last = feature.cluster_start(partition, cluster + 1);
    for (std::int32_t position = first; position < last; ++position)
      winner.labels[feature.object_at(position)] = cluster;
    if (!feature.is_categorical && first < last && last < feature.present) {
      winner.cuts.push_back(values(0, feature.object_at(last - 1)));
    }
  }
  return winner;
}

}  // namespace ccc::detail
