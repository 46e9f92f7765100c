// From features and covariates to adjusted features.
#pragma once

#include <ccc/features/adjust_by_ranks.hpp>
#include <ccc/features/adjust_by_tables.hpp>

namespace ccc::detail {

template <class Exec>
FeatureSet<typename Exec::memory_space> adjust_features(const Exec& exec,
                                                        const FeatureSet<typename Exec::memory_space>& plain,
                                                        const Adjustment& adjustment, const Policy& policy) {
  using Memory = typename Exec::memory_space;
  const Region region("ccc::adjusted");
  require(plain.groups.empty() && !plain.adjusted, "the features are grouped or adjusted already");
  require(adjustment.slack >= 1 && adjustment.slack < 1e300, "the slack must be at least 1, not ", adjustment.slack);
  HostDesign design(adjustment.covariates, plain.objects);
  const bool is_by_tables = adjustment.method == AdjustBy::tables;
  FeatureSet<Memory> set =
      is_by_tables || plain.grid->host.k().empty() ? plain : adjust_by_ranks(exec, plain, design, adjustment, policy);
  Adjusted<Memory> adjusted = is_by_tables ? adjust_by_tables(exec, plain, design, policy) : Adjusted<Memory>{};
  adjusted.view.rank = design.rank;
  adjusted.view.slack = adjustment.slack;
  adjusted.signature = mix(design.signature + bits_of(adjustment.slack)) + (is_by_tables ? 1 : 0);
  set.adjusted = std::make_shared<const Adjusted<Memory>>(std::move(adjusted));
  return set;
}
CCC_COMPILED(adjust_features);

}  // namespace ccc::detail
