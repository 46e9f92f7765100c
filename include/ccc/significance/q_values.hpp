// From a View of p-values to their q-values.
#pragma once

#include <ccc/runtime/progress.hpp>
#include <ccc/significance/p_value_tally.hpp>

namespace ccc::detail {

template <class P, class Q>
struct LookUpQValues {
  Strided<const P> p;
  Strided<Q> q;
  PValueBins bin_of;
  const double* table;
  const std::int64_t* listed_bins;  ///< Those of the table's entries, ascending. Null if it has one for every bin.
  std::int64_t entries;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t entry_of(std::int64_t bin) const {
    if (listed_bins == nullptr) return bin;
    return first_where<std::int64_t>(0, entries, [&](std::int64_t entry) { return listed_bins[entry] >= bin; });
  }

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    p.each(first, last, [&](std::int64_t, std::int64_t row, std::int64_t column) {
      const std::int64_t bin = bin_of(p(row, column));
      q(row, column) = static_cast<Q>(bin == unwanted ? not_a_number : table[entry_of(bin)]);
    });
  }
};

template <class Exec, class P>
PValueCounts count_levels(const Exec& exec, const Strided<const P>& p, const PValueBins& rule, Progress& progress) {
  const Progress::Step step(progress, 0.0, 0.5);
  PValueTally<Exec> tally(exec, rule, p.size());
  const FenceOnExit<Exec> fence(exec);
  progress.paced(exec, p.size(), nanoseconds_per_p_value,
                 [&](std::int64_t first, std::int64_t last) { tally.add(p, first, last); });
  return tally.finish();
}

template <class Exec, class P, class Q>
void write_q_values(const Exec& exec, const Strided<const P>& p, const Strided<Q>& q, const PValueBins& rule,
                    const Policy& policy) {
  const bool is_listed = lists_p_values(rule, p.size());
  const std::size_t table_bytes = sizeof(double) * (is_listed ? 2 * p.size() : rule.bins());
  spare_after<Exec>(policy, PValueTally<Exec>::footprint(rule, p.size()) + Footprint{table_bytes, table_bytes}, {});
  Progress progress(policy);
  const PValueCounts counts = count_levels(exec, p, rule, progress);

  std::vector<double> q_values(is_listed ? counts.levels().size() : rule.bins());
  std::vector<std::int64_t> bins;
  for (const auto& level : counts.levels()) bins.push_back(rule(level.p_value));
  std::sort(bins.begin(), bins.end());
  for (std::size_t i = 0; i < bins.size(); ++i)
    q_values[is_listed ? i : bins[i]] = counts.q_value(rule.p_value(bins[i]));
  if (!is_listed) bins.clear();
  const auto table = upload(exec, "ccc::fdr::q_table", q_values);
  const auto listed_bins = upload(exec, "ccc::fdr::bins", bins);
  const LookUpQValues<P, Q> look_up{.p = p,
                                    .q = q,
                                    .bin_of = rule,
                                    .table = table.data(),
                                    .listed_bins = listed_bins.data(),
                                    .entries = table.size()};
  {
    const Progress::Step step(progress, 0.5, 1.0);
    const FenceOnExit<Exec> fence(exec);
    progress.paced(exec, p.size(), nanoseconds_per_p_value, [&](std::int64_t first, std::int64_t last) {
      launch_runs("ccc::fdr::look_up", exec, first, last, look_up);
    });
  }
  progress.finish();
}

}  // namespace ccc::detail
