// The adjusted Rand index of labelings. Labels are any integers, negative or sparse.
#pragma once

#include <ccc/coefficient.hpp>

namespace ccc {

/// `a` and `b` are Views (labeling, object). A rank-1 `indices` gets a(i) against b(i), and a rank-2 one
/// gets each labeling of `a` against each of `b`.
template <detail::ExecutionSpace Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Indices>
void adjusted_rand_indices(const Exec& exec, const A& a, const B& b, const Indices& indices,
                           const Policy& policy = {}) {
  using namespace detail;
  static_assert(std::is_integral_v<typename A::value_type> && std::is_integral_v<typename B::value_type>,
                "ccc: labels must be integers");
  assert_outputs<Exec, Indices>();
  const Region region("ccc::adjusted_rand_indices");
  const auto left = readable(a);
  const auto right = readable(b);
  const auto out = writable(indices);
  constexpr bool is_cross = unsigned{Indices::rank} == 2;
  require(left.columns == right.columns, "the labelings have ", left.columns, " and ", right.columns, " objects");
  require((is_cross ? out.rows : out.columns) == left.rows && out.columns == right.rows, "there are ", left.rows,
          " and ", right.rows, " labelings, but the indices have the shape ", out.rows, " x ", out.columns);

  Policy quiet = policy;
  quiet.progress = {};
  const auto x =
      Access::make<Features<typename Exec::memory_space>>(features_from(exec, a, ReadAs::labelings, {}, quiet));
  const auto y =
      Access::make<Features<typename Exec::memory_space>>(features_from(exec, b, ReadAs::labelings, {}, quiet));
  std::vector<PairIndex> diagonal;
  for (std::int64_t i = 0; !is_cross && i < left.rows; ++i) diagonal.push_back({i, i});
  const auto pairs = is_cross ? cross_pairs(x, y) : listed_pairs(x, y, diagonal);
  auto call = counting_call(exec, policy);
  write_dense(call, Access::set(pairs),
              {.values = out, .is_in_reach = can_access<Exec, typename Indices::memory_space>},
              {.keeps_negatives = true});
}

/// One pair of labelings, each a rank-1 View, std::vector or std::span.
template <detail::ExecutionSpace Exec, detail::Sequence A, detail::Sequence B>
double adjusted_rand_index(const Exec& exec, const A& a, const B& b, const Policy& policy = {}) {
  double index = 0;
  adjusted_rand_indices(exec, detail::as_view(a), detail::as_view(b),
                        Kokkos::View<double*, Kokkos::HostSpace>(&index, 1), policy);
  return index;
}

/// The same on the default execution space.
template <detail::Sequence A, detail::Sequence B>
double adjusted_rand_index(const A& a, const B& b) {
  return adjusted_rand_index(detail::default_space(), a, b);
}

}  // namespace ccc
