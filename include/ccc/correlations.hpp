// Linear correlations, to set beside the coefficients of chosen pairs.
#pragma once

#include <ccc/pairs.hpp>
#include <ccc/pipeline/correlate.hpp>

namespace ccc {

/// Each pair's correlation on its complete objects, or NaN beside a categorical or constant feature. These are the
/// values that a selection's bounds go by. Pearson's needs `Options::keeps_values`.
template <detail::ExecutionSpace Exec>
std::vector<double> correlations(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, Correlation kind,
                                 const Policy& policy = {}) {
  return detail::correlate_all(exec, detail::Access::set(pairs), kind, policy);
}

}  // namespace ccc
