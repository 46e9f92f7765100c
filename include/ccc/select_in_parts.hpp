// A selection from ranges of the pairs, which may run on different machines.
#pragma once

#include <ccc/select.hpp>
#include <ccc/selection/parts.hpp>

namespace ccc {

/// What one range of the pairs contributes to a selection, for `merge`. For an FDR level it keeps the pairs that may
/// pass, going by a sample of the pairs that it is a `part` of. Any other range keeps all whose p-value is at most the
/// level.
template <detail::ExecutionSpace Exec>
SelectedPart select_part(const Exec& exec, const Pairs<typename Exec::memory_space>& part, const Selection& selection,
                         const Policy& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  const auto& set = Access::set(part);
  SelectedPart found = search(call, set, selection, set.whole);
  call.progress.finish();
  return found;
}

/// From `select_part` on ranges that cover `pairs` once, exactly what `select` gives on the whole. The details and the
/// draws that the parts have left open are computed on the features' default execution space.
template <class Memory>
Selected merge(const Pairs<Memory>& pairs, const std::vector<SelectedPart>& parts, const Selection& selection,
               const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  auto call = testing_call(typename Memory::execution_space{}, policy);
  SelectedPart whole;
  {
    const Progress::Step step(call.progress, 0.0, 0.2);
    whole = join_parts(Access::set(pairs), parts, selection, call.progress);
  }
  const Progress::Step step(call.progress, 0.2, 1.0);
  Selected result = conclude(call, Access::set(pairs), selection, std::move(whole));
  call.progress.finish();
  return result;
}

}  // namespace ccc
