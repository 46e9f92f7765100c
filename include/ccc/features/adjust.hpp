// From features and covariates to adjusted features.
#pragma once

#include <ccc/features/adjust_by_ranks.hpp>
#include <ccc/features/adjust_by_tables.hpp>
#include <ccc/features/covariates.hpp>
#include <ccc/features/groups.hpp>

namespace ccc::detail {

/// Whether all features that have pairs are smooth.
template <class Memory>
bool is_all_smooth(const FeatureSet<Memory>& set) {
  return std::all_of(set.host_infos.begin(), set.host_infos.end(), [](const FeatureInfo& info) {
    return info.kind == Kind::smooth || info.family == Family::undefined;
  });
}

template <class Exec, class Memory>
LeakModel leak_model(const Exec& exec, const Strata& strata, const HostDesign& host, Holdings<Memory>& held) {
  if (std::all_of(strata.levels.begin(), strata.levels.end(), [](const Levels& own) { return own.categories > 0; }))
    return {};
  const auto fineness =
      static_cast<std::int32_t>(std::clamp<std::int64_t>(std::ssize(strata.order) / (3 * host.rank), 1, 4));
  return {.finer = HostDesign(strata, fineness).stored(exec, held),
          .errors = held.add(exec, "ccc::adjust::errors", host.errors)};
}

template <class Exec, class Memory>
FeatureSet<Memory> adjust_by_design(const Exec& exec, const FeatureSet<Memory>& plain, const Strata& strata,
                                    HostDesign& host, const Adjustment& adjustment, const Policy& policy) {
  const bool is_automatic = adjustment.method == AdjustBy::automatic;
  require(!is_automatic || !adjustment.is_all_smooth || is_all_smooth(plain), "the features are not all smooth");
  const bool has_tables = is_automatic ? !adjustment.is_all_smooth : adjustment.method == AdjustBy::tables;
  std::vector<std::int32_t> ranked;
  for (std::int32_t i = 0; i < plain.size() && !plain.grid->host.k().empty(); ++i) {
    if (!has_tables || (is_automatic && plain.host_infos[i].kind == Kind::smooth)) ranked.push_back(i);
  }
  const Design on_the_host = host.view();
  for (std::int32_t row = 0; row < on_the_host.row_count && !ranked.empty(); ++row)
    host.rows[row].leverage = on_the_host.leverage(row, on_the_host.whitener);

  Adjusted<Memory> adjusted{.slack = adjustment.slack,
                            .signature = mix(strata.signature + bits_of(adjustment.slack)) + (has_tables ? 1 : 0)};
  adjusted.design = host.stored(exec, adjusted.held);
  float* leaks = adjusted.held.add(exec, "ccc::adjust::leaks", std::vector<float>(2 * plain.size()));
  float* table_leaks = leaks + plain.size();
  adjusted.leaks = has_tables ? table_leaks : leaks, adjusted.score_leaks = leaks;
  adjusted.overload = host.overload;
  Holdings<Memory> passing;
  const LeakModel model = leak_model(exec, strata, host, passing);
  Footprint held{plain.bytes() + adjusted.held.bytes() + passing.bytes(), 0};

  FeatureSet<Memory> set = plain;
  if (!ranked.empty()) {
    const WriteResiduals kernel{plain.table(), nullptr,         adjusted.design,        model,
                                !is_automatic, adjustment.seed, adjustment.first_place, nullptr,
                                leaks};
    FeatureSet<Memory> residuals = adjust_by_ranks(exec, plain, ranked, kernel, held, policy);
    if (has_tables) {
      spread_out(exec, residuals, ranked, plain.size());
      residuals.adjusted = std::make_shared<const Adjusted<Memory>>(
          Adjusted<Memory>{.design = adjusted.design, .leaks = leaks, .slack = adjusted.slack});
      held.space += residuals.bytes();
      adjusted.ranked = std::make_shared<const FeatureSet<Memory>>(std::move(residuals));
    } else {
      set = std::move(residuals);
    }
  }
  if (has_tables)
    adjust_by_tables(exec, plain, strata, {plain.table(), {}, model, nullptr, table_leaks, leaks, is_automatic},
                     adjusted, held, policy);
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

    const Strata strata(own.covariates, plain.objects);
    HostDesign design(strata);
    if (!design.overload.empty()) {
      overload = design.overload;
      set.groups.erase(set.groups.begin() + i);
      continue;
    }
    const Policy left = policy_beside<Exec>(budgets_of(policy), {set.bytes() - plain.bytes(), 0});
    set.groups[i] =
        std::make_shared<const FeatureSet<Memory>>(adjust_by_design(exec, plain, strata, design, own, left));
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
    const Strata strata(adjustment.covariates, plain.objects);
    HostDesign design(strata);
    require(3 * std::int64_t{design.rank} <= 2 * std::int64_t{plain.objects} || design.overload.empty(),
            design.overload);
    return adjust_by_design(exec, plain, strata, design, adjustment, policy);
  }
  auto set = plain;
  const std::string overload = adjust_groups(exec, set, adjustment, policy);
  require(!set.groups.empty(), "no group is large enough: ", overload);
  return set;
}
CCC_COMPILED(adjust_features);

}  // namespace ccc::detail
