// Whether a pair's dependence differs between groups of objects, such as conditions.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/groups.hpp>
#include <ccc/pairs.hpp>
#include <ccc/pipeline/shuffle_groups.hpp>

namespace ccc {

/// The null for pairs of features that are grouped with Combine::range, and perhaps adjusted.
template <detail::ExecutionSpace Exec>
ShuffledScores shuffle_groups(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
                              const ShuffleOptions& options = {}, const Policy& policy = {}) {
  auto call = detail::testing_call(exec, policy);
  return detail::pool_shuffles(call, detail::Access::set(pairs), options);
}

/// The same pairs, with evidence and p-values of a difference wherever other pairs have those of the closed form.
template <class Memory>
Pairs<Memory> differences(const Pairs<Memory>& pairs, ShuffledScores null) {
  auto set = detail::Access::set(pairs);
  detail::check_comparable(set);
  detail::require(std::ssize(null.pooled.counts) == detail::score_bins, "these are no scores from ccc::shuffle_groups");
  set.differences = std::make_shared<const ShuffledScores>(std::move(null));
  return detail::Access::make<Pairs<Memory>>(std::move(set));
}

}  // namespace ccc
