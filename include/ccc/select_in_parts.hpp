// A selection from ranges of the pairs, which may run on different machines.
#pragma once

#include <ccc/select.hpp>

namespace ccc {

/// What one range of the pairs contributes to a selection, for `merge`. An FDR level needs `all_tests`:
/// the merged `count_p_values` of every range.
template <detail::ExecutionSpace Exec>
SelectedPart select_part(const Exec& exec, const Pairs<typename Exec::memory_space>& part, const Selection& selection,
                         const std::optional<PValueCounts>& all_tests = {}, const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  require(!selection.fdr || all_tests, "an FDR level on one part needs the p-value counts of all parts");
  const PartScope scope{.first = part.offset(),
                        .last = part.offset() + part.size(),
                        .selection = selection,
                        .largest_p_value = all_tests ? largest_passing(*all_tests, selection) : 1};
  auto call = testing_call(exec, policy);
  Selected found = select_within(call, Access::set(part), selection, scope.largest_p_value);
  call.progress.finish();
  return {.pairs = std::move(found.pairs), .tested = std::move(found.tested), .scope = scope};
}

/// From `select_part` on ranges that cover `pairs` once, exactly what `select` gives on the whole.
/// Of the policy, only the progress callback applies.
template <class Memory>
Selected merge(const Pairs<Memory>& pairs, const std::vector<SelectedPart>& parts, const Selection& selection,
               const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  return merge_parts(Access::set(pairs), parts, selection, policy);
}

}  // namespace ccc
