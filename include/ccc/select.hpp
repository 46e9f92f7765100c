// The interesting pairs, picked on the execution space without ever holding the matrix.
#pragma once

#include <ccc/fdr.hpp>
#include <ccc/pipeline/conclude.hpp>

namespace ccc {

/// The pairs that meet every criterion, strongest first. Throws `OverBudget` if they outgrow the budget.
template <detail::ExecutionSpace Exec>
Selected select(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Selection& selection,
                const Policy& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  const auto& set = Access::set(pairs);
  const double searched = selection.p_values && !tests_in_pass(selection) ? 0.5 : 0.9;
  SelectedPart found;
  {
    const Progress::Step step(call.progress, 0.0, searched);
    found = search(call, set, selection, {set.first, set.last});
  }
  const Progress::Step step(call.progress, searched, 1.0);
  Selected result = conclude(call, set, selection, std::move(found));
  call.progress.finish();
  return result;
}

}  // namespace ccc
