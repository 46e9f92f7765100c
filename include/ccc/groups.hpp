// Coefficients within groups of objects, for dependence that a confounder does not explain.
#pragma once

#include <ccc/features/groups.hpp>
#include <ccc/partition.hpp>

namespace ccc {

/// The same features, such that every call takes a pair's coefficient in each group and combines them. `labels` number
/// each object's group from 0, or are -1 for none. Groups with too few objects for a pair are skipped. Correlations
/// stay those of all objects.
template <detail::ExecutionSpace Exec>
Features<typename Exec::memory_space> grouped(const Exec& exec, const Features<typename Exec::memory_space>& features,
                                              const std::vector<std::int32_t>& labels, Combine combine = Combine::mean,
                                              const Policy& policy = {}) {
  using detail::Access;
  return Access::make<Features<typename Exec::memory_space>>(
      detail::group_features(exec, *Access::set(features), labels, combine, policy));
}

/// Grouped features on the objects of one group alone, or nothing if it was skipped.
template <class Memory>
std::optional<Features<Memory>> in_group(const Features<Memory>& features, std::int32_t label) {
  for (const auto& group : detail::Access::set(features)->groups) {
    if (group->label == label) return detail::Access::make<Features<Memory>>(group);
  }
  return std::nullopt;
}

}  // namespace ccc
