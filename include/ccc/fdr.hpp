// Counts of p-values, from which q-values follow.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/pairs.hpp>
#include <ccc/pipeline/p_values.hpp>

namespace ccc {

/// Counts the pairs' p-values without keeping them.
template <detail::ExecutionSpace Exec>
PValueCounts count_p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
                            const PermutationOptions& options = {}, const Policy& policy = {}) {
  auto call = detail::testing_call(exec, policy);
  return detail::count_tests(call, detail::Access::set(pairs), options);
}

}  // namespace ccc
