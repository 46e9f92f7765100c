// Ranks features anew on the counts that their values stand for, thinned where groups differ in depth.
#pragma once

#include <ccc/features/depth/sample.hpp>
#include <ccc/features/groups.hpp>

namespace ccc::detail {

/// So many of `count` things stay, if each does with a chance of `share`.
KOKKOS_INLINE_FUNCTION double binomial_draw(double count, double share, std::uint64_t key) {
  const auto uniform = [&] { return uniform_of(++key); };
  const double rarer = smaller(share, 1 - share);
  if (count == 0 || rarer == 0) return count * share;
  if (count * rarer > 30) return rint(count * share + normal_score(uniform()) * sqrt(count * share * (1 - share)));
  double events = -1;  // of the rarer sort, between which the waits are geometric
  for (double place = 0; place <= count; ++events) place += ceil(log(uniform()) / log1p(-rarer));
  return rarer == share ? events : count - events;
}

/// Codes as for WriteCodes.
struct WriteCounts {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;

  WriteCodes plain;
  const double* values;
  Recovery recovery;
  bool is_scaled;
  const double* shares;  ///< By object: of its counts that stay. Or null.
  std::uint64_t seed;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    if (plain.table.infos[item].is_categorical) return plain(worker, item, local);
    const KeptValues own(plain.table, values, static_cast<std::int32_t>(item));
    std::int32_t* codes = plain.codes + plain.table.infos[item].first_index;
    const double lowest = own.lowest();
    const double of_zero = own.feature.sparse.zeros > 0 && lowest < 0 ? 1 : 0;
    worker.each(own.size, [&](std::int32_t i) {
      const std::uint32_t object = own.object(i);
      const double value = own.values[i];
      double count =
          is_scaled ? (value > lowest ? 1 : 0) - of_zero : smaller(rint(recovery.unrounded(value, object)), 2e9);
      if (shares != nullptr && count > 0) count = binomial_draw(count, shares[object], mix(mix(seed + item) + object));
      const bool is_idle = own.feature.cell_of == nullptr && own.feature.sparse.cells[i] == idle_cell;
      codes[i] = is_idle ? 0 : is_nan(value) ? missing_code : static_cast<std::int32_t>(larger(count, -2e9));
    });
  }
};

/// By object: the share of its counts that brings its group to the median total of the shallowest.
inline std::vector<double> shares_to_keep(const std::vector<double>& totals, const std::vector<std::int32_t>& labels) {
  std::vector<double> shares(totals.size(), 1);
  double least = HUGE_VAL;
  for (const auto& members : members_by_label(labels)) {
    std::vector<double> own;
    own.reserve(members.size());
    for (const std::int32_t object : members) own.push_back(totals[object]);
    const double median = std::max(quantile_of(own), 1.0);
    for (const std::int32_t object : members) shares[object] = median;
    if (members.size() >= 3) least = std::min(least, median);
  }
  for (double& share : shares) share = std::min(1.0, least / share);
  return shares;
}

template <class Exec, class Memory>
FeatureSet<Memory> recount(const Exec& exec, const FeatureSet<Memory>& set, const Depth& depth,
                           const std::vector<double>& shares, std::uint64_t seed, bool keeps_values,
                           const Policy& policy) {
  require(set.has_values, "counts are recovered and thinned from features that were partitioned with keeps_values");
  const Policy left =
      policy_beside<Exec>(policy, {set.bytes() + set.order.size_bytes() + 16 * std::size_t(set.objects), 0});
  const Buffer<std::int32_t, Memory> codes("ccc::depth::counts", set.order.size());
  const auto units = upload(exec, "ccc::depth::units", depth.units);
  const auto kept = upload(exec, "ccc::depth::shares", shares);
  const bool is_scaled = depth.values == Depth::Values::scaled;
  const FenceOnExit<Exec> fence(exec);
  launch_workers("ccc::depth::counts", exec, workers_for(exec, set.objects), 0, set.size(),
                 WriteCounts{{set.table(), codes.data()},
                             set.values.data(),
                             {units.data(), depth.log_of_base},
                             is_scaled,
                             kept.data(),
                             seed});
  std::vector<std::int32_t> all(set.objects);
  std::iota(all.begin(), all.end(), 0);
  return rank_codes(exec, set, codes.data(), all, set.has_sparse || is_scaled, keeps_values, left);
}

}  // namespace ccc::detail
