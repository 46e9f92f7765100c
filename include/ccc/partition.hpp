// From values to feature sets, and from feature sets back to cluster labels.
#pragma once

#include <ccc/features.hpp>
#include <ccc/features/join.hpp>
#include <ccc/features/ranking.hpp>

namespace ccc {

/// Partitions numeric features at their quantiles. `values` is a View (feature, object), or one feature
/// as a rank-1 View, std::vector or std::span. Booleans and `options.categorical` are categorical.
template <detail::ExecutionSpace Exec, class Values>
Features<typename Exec::memory_space> partition(const Exec& exec, const Values& values, const Options& options = {},
                                                const Policy& policy = {}) {
  return detail::Access::make<Features<typename Exec::memory_space>>(
      detail::features_from(exec, detail::as_view(values), detail::ReadAs::by_options, options, policy));
}

/// Codes categorical features: each distinct label is a cluster. `labels` has the shapes of `partition`.
template <detail::ExecutionSpace Exec, class Labels>
Features<typename Exec::memory_space> categorical(const Exec& exec, const Labels& labels, const Options& options = {},
                                                  const Policy& policy = {}) {
  return detail::Access::make<Features<typename Exec::memory_space>>(
      detail::features_from(exec, detail::as_view(labels), detail::ReadAs::categorical, options, policy));
}

/// One set from several on the same objects, for features of different value types. Counting through
/// `sets` in turn, feature i becomes feature `places[i]`; by default it stays feature i.
/// The policy's budget bounds the new set.
template <detail::ExecutionSpace Exec>
Features<typename Exec::memory_space> concatenate(const Exec& exec,
                                                  const std::vector<Features<typename Exec::memory_space>>& sets,
                                                  std::vector<std::int64_t> places = {}, const Policy& policy = {}) {
  using namespace detail;
  std::vector<const FeatureSet<typename Exec::memory_space>*> inner;
  inner.reserve(sets.size());
  for (const auto& features : sets) inner.push_back(Access::set(features).get());
  return Access::make<Features<typename Exec::memory_space>>(join_features(exec, inner, std::move(places), policy));
}

/// Fills `labels` (feature, object) with each object's cluster at `k`, or -1 where its value is missing.
/// A categorical feature gets the rank of its label among its categories, whatever `k` is.
template <detail::ExecutionSpace Exec, detail::AnyView Labels>
void cluster_labels(const Exec& exec, const Features<typename Exec::memory_space>& features, int k,
                    const Labels& labels) {
  using namespace detail;
  using Label = typename Labels::value_type;
  static_assert(std::is_integral_v<Label> && std::is_signed_v<Label>, "ccc: labels must be signed integers");
  static_assert(can_access<Exec, typename Labels::memory_space>, "ccc: the execution space must reach the labels");
  const Region region("ccc::cluster_labels");
  const auto& set = *Access::set(features);
  const auto out = writable(labels);
  require(out.rows == set.size() && out.columns == set.objects, "the labels have the shape ", out.rows, " x ",
          out.columns, ", but the features ", set.size(), " x ", set.objects);
  const std::vector<int>& counts = features.cluster_counts();
  const auto found = std::find(counts.begin(), counts.end(), k);
  require(counts.empty() || found != counts.end(), "k = ", k, " is not in the features' k list");
  for (const FeatureInfo& info : set.host_infos) {
    const std::int32_t clusters = info.is_categorical ? info.cells : k;
    require(clusters - 1 <= std::numeric_limits<Label>::max(), "the label type cannot hold ", clusters, " clusters");
  }
  for (const bool is_for_zeros : {true, false}) {
    if (is_for_zeros && !set.has_sparse) continue;
    launch_rows("ccc::cluster_labels::write", exec, set.size(), set.objects,
                WriteLabels<Label>{.table = set.table(),
                                   .partition = static_cast<std::int32_t>(found - counts.begin()),
                                   .labels = out,
                                   .is_for_zeros = is_for_zeros});
  }
  exec.fence();
}

}  // namespace ccc
