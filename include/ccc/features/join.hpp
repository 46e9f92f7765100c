// One feature set from several on the same objects.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/compiled.hpp>

namespace ccc::detail {

template <class Exec>
FeatureSet<typename Exec::memory_space> join_features(
    const Exec& exec, const std::vector<const FeatureSet<typename Exec::memory_space>*>& sets,
    std::vector<std::int64_t> places, const Policy& policy) {
  const Region region("ccc::concatenate");
  require(!sets.empty(), "there are no feature sets to concatenate");
  const auto* model = sets.front();
  std::int64_t total = 0;
  for (const auto* features : sets) {
    check_compatible(*model, *features);
    if (model->grid->host.k().empty()) model = features;
    // The joined set has one rule for k, and may yet meet a partner with gaps.
    if (!features->grid->host.k().empty()) check_same_k_rule(*model, *features);
    total += features->size();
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
  for (const auto* features : sets) {
    const auto& set = *features;
    launch_rows("ccc::concatenate::order", exec, set.size(), set.objects,
                ScatterRows<std::uint32_t>{set.order.data(), joined.order.data(), stored.data() + first, set.objects});
    launch_rows("ccc::concatenate::cuts", exec, set.grid->host.k().empty() ? 0 : set.size(), starts,
                ScatterRows<std::int32_t>{set.starts.data(), joined.starts.data(), stored.data() + first, starts});
    for (const FeatureInfo& info : set.host_infos) joined.host_infos[places[first++]] = info;
  }
  complete_features(exec, joined, policy);
  return joined;
}
CCC_COMPILED(join_features);

}  // namespace ccc::detail
