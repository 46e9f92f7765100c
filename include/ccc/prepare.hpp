// The default adjustment, as the command has it: for depth where a table has one, and for any other covariates.
#pragma once

#include <ccc/features.hpp>
#include <ccc/features/prepare.hpp>

namespace ccc {

/// Of a set that has `keeps_values`, and all of its table's features. With `is_asked` it is measured even where the
/// features do not seem to have one.
template <detail::ExecutionSpace Exec>
Depth measure_depth(const Exec& exec, const Features<typename Exec::memory_space>& features, bool is_asked = false,
                    const Policy& policy = {}) {
  return detail::depth_of(exec, *detail::Access::set(features), is_asked, policy);
}

template <class Memory = Kokkos::DefaultExecutionSpace::memory_space>
struct Prepared {
  std::vector<Features<Memory>> sets{};
  std::vector<Features<Memory>> plain{};  ///< Before the adjustment, unless there is none or they are grouped.
  std::vector<Depth> depths{};
};

/// Readies one set for tests, or two that will meet: it finds each one's depth, goes back to its counts, makes the
/// groups, and adjusts. The sets need `keeps_values`, and take less memory if they are moved in.
template <detail::ExecutionSpace Exec>
Prepared<typename Exec::memory_space> prepare(const Exec& exec, std::vector<Features<typename Exec::memory_space>> sets,
                                              const Preparation& how = {}, const Policy& policy = {}) {
  using detail::Access;
  using Memory = typename Exec::memory_space;
  std::vector<detail::FeatureSet<Memory>> inner;
  for (const Features<Memory>& own : std::exchange(sets, {})) inner.push_back(*Access::set(own));
  auto made = detail::prepare_sets(exec, std::move(inner), how, policy);
  Prepared<Memory> prepared{.depths = std::move(made.depths)};
  for (auto& own : made.sets) prepared.sets.push_back(Access::make<Features<Memory>>(std::move(own)));
  for (auto& own : made.plain) prepared.plain.push_back(Access::make<Features<Memory>>(std::move(own)));
  return prepared;
}

}  // namespace ccc
