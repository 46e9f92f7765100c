// Partial coefficients: the dependence that is left once covariates are allowed for.
#pragma once

#include <ccc/features/adjust.hpp>
#include <ccc/partition.hpp>

namespace ccc {

/// Features on which every call gives partial coefficients, and their p-values in closed form.
template <detail::ExecutionSpace Exec>
Features<typename Exec::memory_space> adjusted(const Exec& exec, const Features<typename Exec::memory_space>& features,
                                               const Adjustment& adjustment, const Policy& policy = {}) {
  using detail::Access;
  return Access::make<Features<typename Exec::memory_space>>(
      detail::adjust_features(exec, *Access::set(features), adjustment, policy));
}

/// Whether AdjustBy::tables can take these: without gaps, and with k up to 10 or up to 32 categories.
template <class Memory>
bool suits_tables(const Features<Memory>& features) {
  return detail::fits_tables(*detail::Access::set(features));
}

}  // namespace ccc
