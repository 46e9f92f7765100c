// The interesting pairs, picked on the execution space without ever holding the matrix.
#pragma once

#include <ccc/pipeline/select.hpp>
#include <ccc/selection.hpp>

namespace ccc {

/// The pairs that meet every criterion, strongest first. Throws `OverBudget` if they outgrow the budget.
template <detail::ExecutionSpace Exec>
Selected select(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Selection& selection,
                const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  auto call = testing_call(exec, policy);
  return select_whole(call, Access::set(pairs), selection);
}

}  // namespace ccc
