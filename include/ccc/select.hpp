// The interesting pairs, picked on the execution space without ever holding the matrix.
#pragma once

#include <ccc/detail/selector.hpp>

namespace ccc {

namespace detail {

/// Blocks carry no details, since few pairs survive. Those that do are computed once more.
template <class Exec>
std::vector<SelectedPair> describe(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs,
                                   const std::vector<Candidate>& candidates, const Policy& policy, Progress& progress) {
  std::vector<SelectedPair> selected;
  std::vector<ListedPair> list;
  selected.reserve(candidates.size());
  list.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    const PairIndex pair = pairs.at(candidate.index);
    selected.push_back({candidate.index, pair.x, pair.y, candidate.value, candidate.p_value, not_a_number});
    list.push_back({static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)});
  }
  const PairSet<typename Exec::memory_space> listed{
      pairs.x, pairs.y, {}, std::make_shared<const std::vector<ListedPair>>(std::move(list)), 0, std::ssize(selected)};
  const Request request{.with_details = true, .is_for_host = true};
  BlockLoop<Exec>(exec, listed, request, policy, progress).run_to_host([&](const Block& block) {
    for (std::int64_t i = 0; i < block.size; ++i) selected[block.first + i].details = block.results.details[i];
  });
  return selected;
}

template <class Exec>
Selected select_within(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs, const Selection& selection,
                       double largest_p_value, const Policy& policy, Progress& progress) {
  const Region region("ccc::select");
  Selected result;
  std::vector<Candidate> candidates;
  {
    const Progress::Step step(progress, 0.0, 0.99);
    const SelectionNeed need = selection_need<Exec>(selection, pairs.x->size(), pairs.size());
    const Request request{.permutations = selection.p_values.value_or(PermutationOptions{}), .state = need.state};
    BlockLoop<Exec> loop(exec, pairs, request, policy, progress);
    Selector<Exec> selector(exec, pairs, selection, largest_p_value, loop.plan(), need.reserved_pairs);
    std::optional<PValueTally<Exec>> tally;
    if (selection.p_values) tally.emplace(exec, selection.p_values->permutations, pairs.size());
    loop.run([&](const Block& block) {
      if (tally) tally->add(block);
      selector.add(block);
    });
    if (tally) result.tested = tally->finish();
    candidates = selector.finish();
  }
  const Progress::Step step(progress, 0.99, 1.0);
  result.pairs = describe(exec, pairs, candidates, policy, progress);
  return result;
}

/// The last criterion, and the q-values, which both need every part.
inline void conclude(Selected& selected, const Selection& selection) {
  if (selection.top && std::ssize(selected.pairs) > *selection.top) selected.pairs.resize(*selection.top);
  for (SelectedPair& pair : selected.pairs) pair.q_value = selected.tested.q_value(pair.p_value);
}

}  // namespace detail

template <detail::ExecutionSpace Exec>
Selected select(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Selection& selection,
                const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  Progress progress(policy);
  Selected result;
  std::optional<double> largest_p_value = 1.0;
  if (selection.fdr && selection.p_values) {
    const Progress::Step step(progress, 0.0, 0.5);
    result.tested = count_tests(exec, Access::set(pairs), *selection.p_values, policy, progress);
    largest_p_value = result.tested.threshold(*selection.fdr);
  }
  if (largest_p_value) {
    const Progress::Step step(progress, selection.fdr ? 0.5 : 0.0, 1.0);
    result = select_within(exec, Access::set(pairs), selection, *largest_p_value, policy, progress);
    conclude(result, selection);
  }
  progress.finish();
  return result;
}

/// What one range of the pairs contributes to a selection, for `merge`. An FDR level needs `all_tests`:
/// the merged `count_p_values` of every range.
template <detail::ExecutionSpace Exec>
Selected select_part(const Exec& exec, const Pairs<typename Exec::memory_space>& part, const Selection& selection,
                     const std::optional<PValueCounts>& all_tests = {}, const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  require(!selection.fdr || all_tests, "an FDR level on one part needs the p-value counts of all parts");
  const double largest_p_value = selection.fdr && all_tests ? all_tests->threshold(*selection.fdr).value_or(0) : 1;
  Progress progress(policy);
  Selected result = select_within(exec, Access::set(part), selection, largest_p_value, policy, progress);
  progress.finish();
  return result;
}

/// From `select_part` on ranges that cover `pairs` once, exactly what `select` gives on the whole.
template <class Memory>
Selected merge(const Pairs<Memory>& pairs, const std::vector<Selected>& parts, const Selection& selection) {
  using namespace detail;
  check_selection(selection);
  Selected result;
  std::vector<const SelectedPair*> by_index;
  std::vector<Candidate> candidates;
  for (const Selected& part : parts) {
    result.tested.merge(part.tested);
    for (const SelectedPair& pair : part.pairs) {
      require(pair.index >= pairs.offset() && pair.index < pairs.offset() + pairs.size(), "a part holds pair ",
              pair.index, ", which is not among the pairs");
      by_index.push_back(&pair);
      candidates.push_back({pair.coefficient, pair.p_value, pair.index});
    }
  }
  std::sort(by_index.begin(), by_index.end(), [](const auto* a, const auto* b) { return a->index < b->index; });
  const auto twice = std::adjacent_find(by_index.begin(), by_index.end(),
                                        [](const auto* a, const auto* b) { return a->index == b->index; });
  if (twice != by_index.end()) reject("the parts overlap: two hold pair ", (*twice)->index);

  Shortlist<Memory> shortlist(Access::set(pairs), selection);
  shortlist.offer(candidates);
  for (const Candidate& candidate : shortlist.finish()) {
    const auto is_before = [&](const SelectedPair* pair) { return pair->index < candidate.index; };
    result.pairs.push_back(**std::partition_point(by_index.begin(), by_index.end(), is_before));
  }
  conclude(result, selection);
  return result;
}

}  // namespace ccc
