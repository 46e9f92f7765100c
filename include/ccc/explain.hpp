// The pair of partitions behind one coefficient.
#pragma once

#include <ccc/coefficient.hpp>

namespace ccc {

template <class Value>
struct WinningPartition {
  /// Each object's cluster, or -1 where the pair is undefined or either value is missing.
  std::vector<std::int32_t> labels;
  /// For a numeric feature, the largest value of each cluster that has objects, but for the last.
  std::vector<Value> cuts;
};

template <class X, class Y>
struct Explanation {
  double coefficient = 0;
  PairDetails details;
  WinningPartition<X> x;
  WinningPartition<Y> y;
};

namespace detail {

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

}  // namespace detail

/// One pair in host memory, as for `coefficient`.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y>
auto explain(const Exec& exec, const X& x, const Y& y, const Options& options = {}, const Policy& policy = {}) {
  using namespace detail;
  using XView = decltype(as_view(x));
  using YView = decltype(as_view(y));
  static_assert(
      can_access<HostExec, typename XView::memory_space> && can_access<HostExec, typename YView::memory_space>,
      "ccc: explain reads the values on the host");
  const auto pair = Access::set(one_pair(exec, x, y, options, policy));
  Explanation<typename XView::non_const_value_type, typename YView::non_const_value_type> result;
  compute_coefficients<Kokkos::HostSpace>(exec, pair, single(result.coefficient), single(result.details), policy);
  const HostFeatures xs(exec, *pair.x, true);
  const HostFeatures ys(exec, *pair.y, true);
  result.x = winning_partition(readable(as_view(x)), xs[0], ys[0], result.details.k_x);
  result.y = winning_partition(readable(as_view(y)), ys[0], xs[0], result.details.k_y);
  return result;
}

template <detail::Sequence X, detail::Sequence Y>
auto explain(const X& x, const Y& y, const Options& options = {}) {
  return explain(detail::default_space(), x, y, options);
}

}  // namespace ccc
