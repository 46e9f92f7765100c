// Partial coefficients: the dependence that is left once covariates are allowed for.
#pragma once

#include <ccc/features/adjust.hpp>
#include <ccc/partition.hpp>

namespace ccc {

/// Features on which every call gives partial coefficients, and their p-values in closed form. Grouped features are
/// adjusted within each group, and a group that is too small for the covariates is skipped.
template <detail::ExecutionSpace Exec>
Features<typename Exec::memory_space> adjusted(const Exec& exec, const Features<typename Exec::memory_space>& features,
                                               const Adjustment& adjustment, const Policy& policy = {}) {
  using detail::Access;
  return Access::make<Features<typename Exec::memory_space>>(
      detail::adjust_features(exec, *Access::set(features), adjustment, policy));
}

/// One feature of a set that has `keeps_values`, or the scaled residuals of one that `is_by_ranks`.
template <detail::ExecutionSpace Exec>
std::vector<double> kept_values(const Exec& exec, const Features<typename Exec::memory_space>& features,
                                std::int64_t feature) {
  const auto& whole = *detail::Access::set(features);
  const auto& set = features.is_by_ranks(feature) && whole.adjusted->ranked ? *whole.adjusted->ranked : whole;
  detail::require(set.has_values, "the features must be partitioned with keeps_values");
  const detail::FeatureInfo& info = set.host_infos[feature];
  if (!info.is_sparse()) return detail::download(exec, set.values, info.first_index, set.objects);
  const auto entries = detail::download(exec, set.values, info.first_index, info.entries);
  const auto objects = detail::download(exec, set.entry_objects, info.first_entry, info.entries);
  std::vector<double> values(set.objects);
  for (std::size_t i = 0; i < entries.size(); ++i) values[objects[i]] += entries[i];
  return values;
}

}  // namespace ccc
