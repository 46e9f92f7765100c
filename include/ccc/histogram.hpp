// The distribution of all coefficients, without keeping them.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/pairs.hpp>
#include <ccc/pipeline/histogram.hpp>

namespace ccc {

/// Counts the pairs' coefficients into equal bins.
template <detail::ExecutionSpace Exec>
Histogram histogram(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, std::int64_t bins = 10'000,
                    const Policy& policy = {}) {
  using namespace detail;
  constexpr std::int64_t max_bins = 1'000'000'000;
  require(bins >= 1 && bins <= max_bins, "a histogram has from 1 to ", max_bins, " bins, not ", bins);
  auto call = counting_call(exec, policy);
  return count_bins(call, Access::set(pairs), bins);
}

}  // namespace ccc
