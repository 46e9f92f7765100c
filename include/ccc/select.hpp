// The interesting pairs, picked on the execution space without ever holding the matrix.
#pragma once

#include <ccc/pipeline/describe.hpp>
#include <ccc/selection/selector.hpp>

#include <cmath>

namespace ccc {

namespace detail {

/// Where each phase of a selection is expected to end, as a share of the step that it is part of.
struct SelectionPhases {
  double counted;
  double searched;
  double sorted;
  double described;

  explicit SelectionPhases(const Selection& selection)
      : counted(selection.fdr ? 0.4 : 0.0),
        searched(selection.top || selection.neighbors ? 0.98 : 0.7),
        sorted(std::lerp(searched, 1.0, 0.2)),
        described(std::lerp(searched, 1.0, 0.7)) {}
};

/// The largest p-value that the selection lets through, or 0 if there is none.
inline double largest_passing(const PValueCounts& tests, const Selection& selection) {
  return selection.fdr ? tests.threshold(*selection.fdr).value_or(0) : 1;
}

/// Its pairs come by ascending index.
template <class Exec>
Selected select_within(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs, const Selection& selection,
                       double largest_p_value, const Policy& policy, Progress& progress) {
  const Region region("ccc::select");
  const SelectionPhases phases(selection);
  Selected result;
  std::vector<Candidate> candidates;
  {
    const SelectionNeed need = selection_need<Exec>(selection, pairs.x->size(), pairs.size());
    const Request request{.permutations = selection.p_values.value_or(PermutationOptions{}), .state = need.state};
    BlockLoop<Exec> loop(exec, pairs, request, policy, progress);
    Selector<Exec> selector(exec, pairs, selection, largest_p_value, loop.plan(), need.reserved_pairs);
    std::optional<PValueTally<Exec>> tally;
    if (selection.p_values) tally.emplace(exec, selection.p_values->permutations, pairs.size());
    {
      const Progress::Step step(progress, 0.0, phases.searched);
      loop.run([&](const Block& block) {
        if (tally) tally->add(block);
        selector.add(block, progress);
      });
    }
    if (tally) result.tested = tally->finish();
    const Progress::Step step(progress, phases.searched, phases.sorted);
    candidates = selector.finish(progress);
  }
  const Progress::Step step(progress, phases.sorted, 1.0);
  result.pairs = describe(exec, pairs, std::move(candidates), policy, progress);
  return result;
}

/// The order, the last criterion and the q-values, which all need every part.
inline void conclude(Selected& selected, const Selection& selection, Progress& progress) {
  progress.sort(selected.pairs, [](const SelectedPair& a, const SelectedPair& b) {
    return IsStronger{}({a.coefficient, a.p_value, a.index}, {b.coefficient, b.p_value, b.index});
  });
  if (selection.top && std::ssize(selected.pairs) > *selection.top) selected.pairs.resize(*selection.top);
  std::int64_t done = 0;
  for (SelectedPair& pair : selected.pairs) {
    pair.q_value = selected.tested.q_value(pair.p_value);
    progress.poll_rarely(++done, std::ssize(selected.pairs));
  }
}

}  // namespace detail

template <detail::ExecutionSpace Exec>
Selected select(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Selection& selection,
                const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  Progress progress(policy);
  const SelectionPhases phases(selection);
  Selected result;
  if (selection.fdr && selection.p_values) {
    const Progress::Step step(progress, 0.0, phases.counted);
    result.tested = count_tests(exec, Access::set(pairs), *selection.p_values, policy, progress);
  }
  if (const double largest_p_value = largest_passing(result.tested, selection); largest_p_value > 0) {
    const Progress::Step step(progress, phases.counted, phases.described);
    result = select_within(exec, Access::set(pairs), selection, largest_p_value, policy, progress);
  }
  const Progress::Step step(progress, phases.described, 1.0);
  conclude(result, selection, progress);
  progress.finish();
  return result;
}

}  // namespace ccc
