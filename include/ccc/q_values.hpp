// Benjamini-Hochberg q-values for a View of p-values.
#pragma once

#include <ccc/fdr.hpp>
#include <ccc/significance/q_values.hpp>

namespace ccc {

/// Fills `q` from the p-values `p`, which were found with these options. The two may be one View, but a call that
/// is cancelled then leaves it with some of each.
template <detail::ExecutionSpace Exec, detail::AnyView PValues, detail::AnyView QValues>
void q_values(const Exec& exec, const PValues& p, const QValues& q, const PermutationOptions& options = {},
              const Policy& policy = {}) {
  using namespace detail;
  assert_outputs<Exec, QValues, PValues>();
  const Region region("ccc::q_values");
  check_permutations(options);
  constexpr std::int64_t most_in_float = 1 << 22;
  require(sizeof(typename PValues::value_type) > sizeof(float) || options.most_draws() <= most_in_float,
          "float cannot tell p-values apart past ", most_in_float, " permutations: use double");
  const auto from = readable(p);
  const auto to = writable(q);
  require(from.rows == to.rows && from.columns == to.columns, "the p-values have the shape ", from.rows, " x ",
          from.columns, " and the q-values ", to.rows, " x ", to.columns);
  const bool is_in_place = static_cast<const void*>(from.data) == to.data && sizeof(*from.data) == sizeof(*to.data) &&
                           from.row_stride == to.row_stride && from.column_stride == to.column_stride;
  require(is_in_place || !share_memory(from, to), "the p-values and the q-values must be one View, or share no memory");
  if constexpr (can_access<Exec, typename PValues::memory_space>) {
    write_q_values(exec, from, to, PValueBins(options), policy);
  } else {
    write_q_values(HostExec{}, from, to, PValueBins(options), host_policy(policy));
  }
}

/// The same for p-values from this many permutations.
template <detail::ExecutionSpace Exec, detail::AnyView PValues, detail::AnyView QValues>
void q_values(const Exec& exec, const PValues& p, const QValues& q, std::int64_t permutations,
              const Policy& policy = {}) {
  detail::check_permutations(permutations);
  q_values(exec, p, q, PermutationOptions{.permutations = permutations}, policy);
}

}  // namespace ccc
