// From values to feature sets, and from feature sets back to cluster labels.
#pragma once

#include <ccc/features.hpp>
#include <ccc/features/ranking.hpp>

namespace ccc {

/// Partitions numeric features at their quantiles. `values` is a View (feature, object), or one feature
/// as a rank-1 View, std::vector or std::span. Booleans and `options.categorical` are categorical.
template <detail::ExecutionSpace Exec, class Values>
Features<typename Exec::memory_space> partition(const Exec& exec, const Values& values, const Options& options = {},
                                                const Policy& policy = {}) {
  return detail::Access::make<detail::FeaturesOn<Exec>>(
      detail::features_from(exec, detail::as_view(values), detail::Kind::by_options, options, policy));
}

/// Codes categorical features: each distinct label is a cluster. `labels` has the shapes of `partition`.
template <detail::ExecutionSpace Exec, class Labels>
Features<typename Exec::memory_space> categorical(const Exec& exec, const Labels& labels, const Options& options = {},
                                                  const Policy& policy = {}) {
  return detail::Access::make<detail::FeaturesOn<Exec>>(
      detail::features_from(exec, detail::as_view(labels), detail::Kind::categorical, options, policy));
}

/// One set from several on the same objects, for features of different value types. Counting through
/// `sets` in turn, feature i becomes feature `places[i]`; by default it stays feature i.
/// The policy's budget bounds the new set.
template <detail::ExecutionSpace Exec>
Features<typename Exec::memory_space> concatenate(const Exec& exec,
                                                  const std::vector<Features<typename Exec::memory_space>>& sets,
                                                  std::vector<std::int64_t> places = {}, const Policy& policy = {}) {
  using namespace detail;
  const Region region("ccc::concatenate");
  require(!sets.empty(), "there are no feature sets to concatenate");
  const auto* model = Access::set(sets.front()).get();
  std::int64_t total = 0;
  for (const auto& features : sets) {
    check_compatible(*model, *Access::set(features));
    if (model->grid->host.k().empty()) model = Access::set(features).get();
    // The joined set has one rule for k, and may yet meet a partner with gaps.
    if (!features.cluster_counts().empty()) check_same_k_rule(*model, *Access::set(features));
    total += features.size();
  }
  require(total <= max_features, total, " features are past the limit of ", max_features);
  std::vector<std::int64_t> identity(total);
  std::iota(identity.begin(), identity.end(), 0);
  if (places.empty()) places = identity;
  auto sorted = places;
  std::sort(sorted.begin(), sorted.end());
  require(sorted == identity, "the places must hold each of 0..", total - 1, " once");

  spare_after<Exec>(policy, {feature_set_bytes(total, model->objects, model->grid->host), 0}, {});
  auto joined = allocate_features(model->grid, total, model->objects);
  const auto stored = upload(exec, "ccc::concatenate::places", std::vector<std::int32_t>(places.begin(), places.end()));
  const std::int64_t starts = model->grid->host.cells() + 1;
  fill(exec, joined.starts.data(), joined.starts.size(), 0);
  std::int64_t first = 0;
  for (const auto& features : sets) {
    const auto& set = *Access::set(features);
    launch_rows("ccc::concatenate::order", exec, set.size(), set.objects,
                ScatterRows<std::uint32_t>{set.order.data(), joined.order.data(), stored.data() + first, set.objects});
    launch_rows("ccc::concatenate::cuts", exec, set.grid->host.k().empty() ? 0 : set.size(), starts,
                ScatterRows<std::int32_t>{set.starts.data(), joined.starts.data(), stored.data() + first, starts});
    for (const FeatureInfo& info : set.host_infos) joined.host_infos[places[first++]] = info;
  }
  complete_features(exec, joined, policy);
  return Access::make<FeaturesOn<Exec>>(std::move(joined));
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
  launch_rows("ccc::cluster_labels::write", exec, set.size(), set.objects,
              WriteLabels<Label>{set.table(), static_cast<std::int32_t>(found - counts.begin()), out});
  exec.fence();
}

}  // namespace ccc
