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

/// One feature of a dense set that has `keeps_values`. After the method of ranks, these are its scaled residuals.
template <detail::ExecutionSpace Exec>
std::vector<double> kept_values(const Exec& exec, const Features<typename Exec::memory_space>& features,
                                std::int64_t feature) {
  const auto& set = *detail::Access::set(features);
  detail::require(set.has_values && !set.has_sparse, "the features must be dense, and partitioned with keeps_values");
  detail::require(feature >= 0 && feature < set.size(), "there is no feature ", feature, " among ", set.size());
  return detail::download(exec, set.values, set.host_infos[feature].first_index, set.objects);
}

/// Whether AdjustBy::tables can take these: without gaps, and with k up to 10 or up to 32 categories.
template <class Memory>
bool suits_tables(const Features<Memory>& features) {
  return detail::fits_tables(*detail::Access::set(features));
}

}  // namespace ccc
