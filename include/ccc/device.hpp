// Building blocks for your own team kernels. They are the functions that the library's kernels call.
// Every thread of a team of vector length 1 calls them, and all get the result.
#pragma once

#include <ccc/counting/portable/contingency.hpp>
#include <ccc/counting/portable/whole_set.hpp>
#include <ccc/features.hpp>

namespace ccc::device {

/// Fills `table`, a rank-2 View of 32- or 64-bit integers in any memory, from the rank-1 Views `a` and `b`. Their
/// labels index the table, and are not checked.
template <class Team, detail::ViewOfRank<1> A, detail::ViewOfRank<1> B, detail::ViewOfRank<2> Table>
KOKKOS_FUNCTION void contingency_table(const Team& team, const A& a, const B& b, const Table& table) {
  using namespace detail;
  using Objects =
      ByLabels<typename A::non_const_value_type, typename B::non_const_value_type, typename Table::value_type>;
  const TeamWorker<Team> worker{{}, team, 0};
  const auto counts = writable(table);
  worker.each(static_cast<std::int32_t>(counts.size()), [&](std::int32_t i) { clear_entries(counts, i, i + 1); });
  count_objects(worker, Objects{.a = readable(a), .b = readable(b), .table = counts});
}

/// The adjusted Rand index of a rank-2 View of counts.
template <class Team, detail::ViewOfRank<2> Table>
KOKKOS_FUNCTION double adjusted_rand_index(const Team& team, const Table& table) {
  using namespace detail;
  const TeamWorker<Team> worker{{}, team, 0};
  const PlainTable<typename Table::non_const_value_type> plain{readable(table)};
  const std::int64_t objects = worker.sum(plain.entry_count(), [&](std::int32_t i) { return plain.entry(i); });
  return table_ari(worker, plain, static_cast<std::int32_t>(objects));
}

/// A feature set as a kernel captures it. The `Features` must outlive the kernel.
class FeatureView {
 public:
  template <class Memory>
  explicit FeatureView(const Features<Memory>& features) : set_(detail::whole_set(*detail::Access::set(features))) {}

  /// What `coefficient` needs for each team, at any level of scratch.
  [[nodiscard]] KOKKOS_FUNCTION std::size_t scratch_bytes() const { return set_.bytes(); }

  /// The coefficient of the features x and y, which are not checked.
  template <class Team>
  KOKKOS_FUNCTION double coefficient(const Team& team, std::int32_t x, std::int32_t y, void* scratch) const {
    return set_.coefficient(detail::TeamWorker<Team>{{}, team, 0}, x, y, static_cast<std::int32_t*>(scratch));
  }

 private:
  detail::WholeSet set_;
};

}  // namespace ccc::device
