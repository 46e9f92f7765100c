// The pair of partitions behind one coefficient.
#pragma once

#include <ccc/coefficient.hpp>
#include <ccc/features/host_features.hpp>
#include <ccc/features/winning_partition.hpp>

namespace ccc {

/// One pair in host memory, as for `coefficient`.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y>
auto explain(const Exec& exec, const X& x, const Y& y, const Options& options = {}, const Policy& policy = {}) {
  using namespace detail;
  using XView = decltype(as_view(x));
  using YView = decltype(as_view(y));
  static_assert(
      can_access<HostExec, typename XView::memory_space> && can_access<HostExec, typename YView::memory_space>,
      "ccc: explain reads the values on the host");
  const auto pair = one_pair(exec, x, y, options, policy);
  Explanation<typename XView::non_const_value_type, typename YView::non_const_value_type> result;
  auto call = counting_call(exec, policy);
  write_dense(call, pair, single_outputs<Exec>(&result.coefficient, nullptr, &result.details));
  const HostFeatures xs(exec, *pair.x);
  const HostFeatures ys(exec, *pair.y);
  result.x = winning_partition(readable(as_view(x)), xs[0], ys[0], result.details.k_x);
  result.y = winning_partition(readable(as_view(y)), ys[0], xs[0], result.details.k_y);
  return result;
}

/// The same on the default execution space.
template <detail::Sequence X, detail::Sequence Y>
auto explain(const X& x, const Y& y, const Options& options = {}) {
  return explain(detail::default_space(), x, y, options);
}

}  // namespace ccc
