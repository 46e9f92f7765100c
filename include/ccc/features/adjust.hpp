// From features and covariates to adjusted features.
#pragma once

#include <ccc/features/adjust_by_ranks.hpp>
#include <ccc/features/adjust_by_tables.hpp>
#include <ccc/features/groups.hpp>

namespace ccc::detail {

template <class Exec, class Memory>
FeatureSet<Memory> adjust_by_design(const Exec& exec, const FeatureSet<Memory>& plain, HostDesign& design,
                                    const Adjustment& adjustment, const Policy& policy) {
  const bool is_by_tables = adjustment.method == AdjustBy::tables;
  FeatureSet<Memory> set =
      is_by_tables || plain.grid->host.k().empty() ? plain : adjust_by_ranks(exec, plain, design, adjustment, policy);
  Adjusted<Memory> adjusted = is_by_tables ? adjust_by_tables(exec, plain, design, policy) : Adjusted<Memory>{};
  adjusted.view.rank = design.rank;
  adjusted.view.slack = adjustment.slack;
  adjusted.signature = mix(design.signature + bits_of(adjustment.slack)) + (is_by_tables ? 1 : 0);
  set.adjusted = std::make_shared<const Adjusted<Memory>>(std::move(adjusted));
  set.label = plain.label;
  return set;
}

inline Adjustment adjustment_of_group(Adjustment adjustment, const std::vector<std::int32_t>& members,
                                      std::int64_t objects) {
  for (Covariate& covariate : adjustment.covariates) {
    require(std::ssize(covariate.values) == objects, "the covariate '", covariate.name, "' has ",
            covariate.values.size(), " values, but there are ", objects, " objects");
    for (std::size_t i = 0; i < members.size(); ++i) covariate.values[i] = covariate.values[members[i]];
    covariate.values.resize(members.size());
  }
  adjustment.slack = 1 + (adjustment.slack - 1) * static_cast<double>(members.size()) / static_cast<double>(objects);
  return adjustment;
}

/// A group that cannot bear the covariates is dropped. Returns why, for the last of those.
template <class Exec>
std::string adjust_groups(const Exec& exec, FeatureSet<typename Exec::memory_space>& set, const Adjustment& adjustment,
                          const Policy& policy) {
  using Memory = typename Exec::memory_space;
  const auto members = members_by_label(set.group_of);
  Adjusted<Memory> all{.within_groups = adjustment};
  std::string overload;
  Progress progress(policy);
  for (std::size_t i = 0; i < set.groups.size();) {
    progress.poll(static_cast<std::int64_t>(i), std::ssize(set.groups));
    const FeatureSet<Memory>& plain = *set.groups[i];
    const Adjustment own = adjustment_of_group(adjustment, members[plain.label], set.objects);
    HostDesign design(own.covariates, plain.objects);
    if (!design.overload.empty()) {
      overload = design.overload;
      set.groups.erase(set.groups.begin() + i);
      continue;
    }
    const Policy left = policy_beside<Exec>(budgets_of(policy), {set.bytes() - plain.bytes(), 0});
    set.groups[i] = std::make_shared<const FeatureSet<Memory>>(adjust_by_design(exec, plain, design, own, left));
    all.signature = mix(all.signature + set.groups[i++]->adjusted->signature);
  }
  set.adjusted = std::make_shared<const Adjusted<Memory>>(std::move(all));
  return overload;
}
CCC_COMPILED(adjust_groups);

template <class Exec>
FeatureSet<typename Exec::memory_space> adjust_features(const Exec& exec,
                                                        const FeatureSet<typename Exec::memory_space>& plain,
                                                        const Adjustment& adjustment, const Policy& policy) {
  const Region region("ccc::adjusted");
  require(!plain.adjusted, "the features are adjusted already");
  require(adjustment.slack >= 1 && adjustment.slack < 1e300, "the slack must be at least 1, not ", adjustment.slack);
  if (plain.groups.empty()) {
    HostDesign design(adjustment.covariates, plain.objects);
    require(design.overload.empty(), design.overload);
    return adjust_by_design(exec, plain, design, adjustment, policy);
  }
  auto set = plain;
  const std::string overload = adjust_groups(exec, set, adjustment, policy);
  require(!set.groups.empty(), "no group is large enough: ", overload);
  return set;
}
CCC_COMPILED(adjust_features);

}  // namespace ccc::detail
