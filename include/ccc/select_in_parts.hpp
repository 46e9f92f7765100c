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
  auto call = testing_call(exec, policy);
  const auto search = start_search(call, Access::set(part), selection);
  if (all_tests) search->adopt(*all_tests);
  SelectedPart found = search->finish();
  call.progress.finish();
  return found;
}

/// In place of `count_p_values` and `select_part`, for parts that can wait for each other. An FDR level then takes one
/// pass, sequential p-values stop early, and bounds count as they should:
///
///     while (!search.settle(the merged counts of every part's search.advance())) {}
///     SelectedPart own = search.finish();
template <detail::ExecutionSpace Exec>
class PartSearch {
 public:
  PartSearch(const Exec& exec, const Pairs<typename Exec::memory_space>& part, const Selection& selection,
             const Policy& policy = {})
      : call_(std::make_unique<detail::Call<Exec>>(detail::testing_call(exec, policy))),
        search_(detail::start_search(*call_, detail::Access::set(part), selection)) {}

  /// Draws up to the next checkpoint, and returns this part's counts there.
  PValueCounts advance() { return search_->advance(); }
  /// Takes the merged counts of all parts at that checkpoint, and returns whether drawing is over.
  bool settle(const PValueCounts& all_tests) { return search_->settle(all_tests); }

  /// For `merge`.
  SelectedPart finish() {
    SelectedPart found = search_->finish();
    call_->progress.finish();
    return found;
  }

 private:
  std::unique_ptr<detail::Call<Exec>> call_;
  std::unique_ptr<detail::AnySearch> search_;
};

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
