// The interesting pairs, picked on the execution space without ever holding the matrix.
#pragma once

#include <ccc/pipeline/search.hpp>
#include <ccc/selection.hpp>

namespace ccc {

/// The pairs that meet every criterion, strongest first. Throws `OverBudget` if they outgrow the budget.
template <detail::ExecutionSpace Exec>
Selected select(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Selection& selection,
                const Policy& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  const auto search = start_search(call, Access::set(pairs), selection);
  while (!search->settle(search->advance())) {
  }
  SelectedPart found = search->finish();
  Selected result{.pairs = std::move(found.pairs), .tested = std::move(found.tested)};
  const Progress::Step step(call.progress, 0.9, 1.0);
  conclude(result, selection, call.progress);
  call.progress.finish();
  return result;
}

}  // namespace ccc
