// The default way from partitioned features to those that are tested: counts, groups, and the adjustment with depth.
#pragma once

#include <ccc/features/adjust.hpp>
#include <ccc/features/depth/measure.hpp>
#include <ccc/features/depth/recount.hpp>

namespace ccc::detail {

/// Each object's normal score within its group. Shuffled groups then mix depths that mean the same.
inline std::vector<double> levelled(std::vector<double> depths, const std::vector<std::int32_t>& labels) {
  for (const auto& members : members_by_label(labels)) {
    std::vector<double> own;
    own.reserve(members.size());
    for (const std::int32_t object : members) own.push_back(depths[object]);
    own = normal_scores(own);
    for (std::size_t i = 0; i < own.size(); ++i) depths[members[i]] = own[i];
  }
  return depths;
}

CCC_RARE inline void require_like_depths(const std::vector<double>& depths, const std::vector<std::int32_t>& labels) {
  const std::vector<double> scores = normal_scores(depths);
  double low = HUGE_VAL;  // bounds on the groups' mean scores
  double high = -HUGE_VAL;
  for (const auto& members : members_by_label(labels)) {
    const auto size = static_cast<double>(members.size());
    double mean = 0;
    for (const std::int32_t object : members) mean += scores[object] / size;
    low = std::min(low, mean + 2 / std::sqrt(size)), high = std::max(high, mean - 2 / std::sqrt(size));
  }
  require(high - low < 0.2,
          "the groups differ in depth, which weakens every dependence in the shallower. Only counts can be "
          "thinned to make up for that, and these sparse values are none: give the counts");
}

template <class Memory>
struct PreparedSets {
  std::vector<FeatureSet<Memory>> sets;
  std::vector<FeatureSet<Memory>> plain{};
  std::vector<Depth> depths{};
};

/// Gives a set the values that its depth calls for, and the adjustment that depth.
template <class Exec, class Memory>
void allow_for_depth(const Exec& exec, FeatureSet<Memory>& set, const Depth& depth, Preparation& how,
                     bool meets_classes, std::uint64_t seed, const Policy& policy) {
  for (const auto* own : {&depth.by_object, &depth.totals, &depth.units})
    require(own->empty() || std::ssize(*own) == set.objects, "a depth is for ", own->size(), " objects, not ",
            set.objects);
  const bool compares = !how.groups.empty() && how.combine == Combine::range && !depth.by_object.empty();
  const bool thins = compares && depth.values == Depth::Values::counts;
  if (compares && !thins && depth.values != Depth::Values::dense) require_like_depths(depth.by_object, how.groups);
  const bool checks_shares = meets_classes && how.groups.empty() && !depth.totals.empty() && set.has_values;
  const bool keeps_values = how.keeps_values || checks_shares;
  if ((thins || depth.changes_values()) && !set.grid->host.k().empty())
    set = recount(exec, set, depth, thins ? shares_to_keep(depth.totals, how.groups) : std::vector<double>(), seed,
                  keeps_values, policy);
  if (!keeps_values) set.values = {}, set.has_values = false;
  if (checks_shares) set.totals = upload(exec, "ccc::depth::totals", depth.totals);
  Covariate own{.name = "depth",
                .values = compares ? levelled(depth.by_object, how.groups) : depth.by_object,
                .is_depth = true,
                .error = depth.error};
  std::vector<Covariate>& all = how.adjustment.covariates;
  if (!own.values.empty() && (all.empty() || all.back().values != own.values)) all.push_back(std::move(own));
}

template <class Exec>
PreparedSets<typename Exec::memory_space> prepare_sets(const Exec& exec,
                                                       std::vector<FeatureSet<typename Exec::memory_space>> sets,
                                                       Preparation how, const Policy& policy) {
  require(!how.depths || how.depths->size() == sets.size(), "give a depth for each of the ", sets.size(), " sets");
  PreparedSets<typename Exec::memory_space> out{.sets = std::move(sets)};
  Adjustment& adjustment = how.adjustment;
  adjustment.is_all_smooth = how.groups.empty();
  for (auto& set : out.sets) {
    require(how.groups.empty() || std::ssize(how.groups) == set.objects, "there are ", how.groups.size(),
            " group labels, but ", set.objects, " objects");
    const std::size_t place = out.depths.size();
    out.depths.push_back(how.depths ? std::move((*how.depths)[place]) : depth_of(exec, set, false, policy));
  }
  bool has_classes = false;
  for (std::size_t i = 0; i < out.sets.size(); ++i) {
    for (const FeatureInfo& info : out.sets[i].host_infos)
      has_classes |= info.is_categorical ||
                     (out.depths[i].totals.empty() && info.tie_sizes.lowest + info.tie_sizes.highest == info.present);
  }
  for (std::size_t i = 0; i < out.sets.size(); ++i) {
    auto& set = out.sets[i];
    allow_for_depth(exec, set, out.depths[i], how, has_classes, mix(mix(adjustment.seed) + i), policy);
    if (!how.groups.empty()) set = group_features(exec, set, how.groups, how.combine, policy);
    adjustment.is_all_smooth &= is_all_smooth(set);
  }
  if (adjustment.covariates.empty()) return out;
  if (how.groups.empty()) out.plain = out.sets;
  for (auto& set : out.sets) {
    set = adjust_features(exec, set, adjustment, policy);
    adjustment.first_place += set.size();
  }
  return out;
}
CCC_COMPILED(prepare_sets);

}  // namespace ccc::detail
