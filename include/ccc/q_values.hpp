// Benjamini-Hochberg q-values for a View of permutation p-values.
#pragma once

#include <ccc/fdr.hpp>
#include <ccc/pipeline/dense.hpp>

namespace ccc {

namespace detail {

template <class P, class Q>
struct LookUpQValues {
  Strided<const P> p;
  Strided<Q> q;
  PValueBin bin_of;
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

inline constexpr double nanoseconds_per_p_value = 20;

template <class Exec, class P>
PValueCounts count_levels(const Exec& exec, const Strided<const P>& p, std::int64_t permutations, Progress& progress) {
  const Progress::Step step(progress, 0.0, 0.5);
  PValueTally<Exec> tally(exec, permutations, p.size());
  const FenceOnExit<Exec> fence(exec);
  progress.paced(exec, p.size(), nanoseconds_per_p_value,
                 [&](std::int64_t first, std::int64_t last) { tally.add(p, first, last); });
  return tally.finish();
}

template <class Exec, class P, class Q>
void write_q_values(const Exec& exec, const Strided<const P>& p, const Strided<Q>& q, std::int64_t permutations,
                    const Policy& policy) {
  const bool is_listed = lists_p_values(permutations, p.size());
  const std::size_t table_bytes = sizeof(double) * (is_listed ? 2 * p.size() : permutations + 1);
  spare_after<Exec>(policy, PValueTally<Exec>::footprint(permutations, p.size()) + Footprint{table_bytes, table_bytes},
                    {});
  Progress progress(policy);
  const PValueCounts counts = count_levels(exec, p, permutations, progress);

  std::vector<double> q_values(is_listed ? counts.levels().size() : permutations + 1);
  std::vector<std::int64_t> bins;
  for (const auto& level : counts.levels()) {
    const std::int64_t bin = reaching_of(level.p_value, permutations);
    q_values[is_listed ? std::ssize(bins) : bin] = counts.q_value(level.p_value);
    if (is_listed) bins.push_back(bin);
  }
  const auto table = upload(exec, "ccc::fdr::q_table", q_values);
  const auto listed_bins = upload(exec, "ccc::fdr::bins", bins);
  const LookUpQValues<P, Q> look_up{p, q, {permutations}, table.data(), listed_bins.data(), table.size()};
  {
    const Progress::Step step(progress, 0.5, 1.0);
    const FenceOnExit<Exec> fence(exec);
    progress.paced(exec, p.size(), nanoseconds_per_p_value, [&](std::int64_t first, std::int64_t last) {
      launch_runs("ccc::fdr::look_up", exec, first, last, look_up);
    });
  }
  progress.finish();
}

}  // namespace detail

/// Fills `q` from the p-values `p`, which came from this many permutations. The two may be one View, but a call that
/// is cancelled then leaves it with some of each.
template <detail::ExecutionSpace Exec, detail::AnyView PValues, detail::AnyView QValues>
void q_values(const Exec& exec, const PValues& p, const QValues& q, std::int64_t permutations,
              const Policy& policy = {}) {
  using namespace detail;
  assert_outputs<Exec, QValues, PValues>();
  const Region region("ccc::q_values");
  check_permutations(permutations);
  constexpr std::int64_t most_in_float = 1 << 22;
  require(sizeof(typename PValues::value_type) > sizeof(float) || permutations <= most_in_float,
          "float cannot tell p-values apart past ", most_in_float, " permutations: use double");
  const auto from = readable(p);
  const auto to = writable(q);
  require(from.rows == to.rows && from.columns == to.columns, "the p-values have the shape ", from.rows, " x ",
          from.columns, " and the q-values ", to.rows, " x ", to.columns);
  const bool is_in_place = static_cast<const void*>(from.data) == to.data && sizeof(*from.data) == sizeof(*to.data) &&
                           from.row_stride == to.row_stride && from.column_stride == to.column_stride;
  require(is_in_place || !share_memory(from, to), "the p-values and the q-values must be one View, or share no memory");
  if constexpr (can_access<Exec, typename PValues::memory_space>) {
    write_q_values(exec, from, to, permutations, policy);
  } else {
    write_q_values(HostExec{}, from, to, permutations,
                   {.host_memory_budget = policy.host_memory_budget, .progress = policy.progress});
  }
}

}  // namespace ccc
