// The passes of a selection.
#pragma once

#include <ccc/pipeline/describe.hpp>
#include <ccc/pipeline/p_values.hpp>
#include <ccc/selection/parts.hpp>
#include <ccc/selection/selector.hpp>

#include <cmath>

namespace ccc::detail {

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

/// Its pairs come by ascending index.
template <class Exec>
Selected select_within(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Selection& selection,
                       double largest_p_value) {
  const Exec& exec = call.exec;
  Progress& progress = call.progress;
  const Region region("ccc::select");
  const SelectionPhases phases(selection);
  Selected result;
  std::vector<Candidate> candidates;
  {
    const SelectionNeed need = selection_need<Exec>(selection, pairs.x->size(), pairs.size());
    const Request request{.permutations = selection.p_values.value_or(PermutationOptions{}), .state = need.state};
    const Plan plan = call.plan(pairs, request);
    Selector<Exec> selector(exec, pairs, selection, largest_p_value, plan.room, plan.block_pairs, need.reserved_pairs);
    std::optional<PValueTally<Exec>> tally;
    if (selection.p_values) tally.emplace(exec, selection.p_values->permutations, pairs.size());
    {
      const Progress::Step step(progress, 0.0, phases.searched);
      run_blocks(call, pairs, plan, [&](const Block& block) {
        if (tally) tally->add(block);
        selector.add(block, progress);
      });
    }
    if (tally) result.tested = tally->finish();
    const Progress::Step step(progress, phases.searched, phases.sorted);
    candidates = selector.finish(progress);
  }
  const Progress::Step step(progress, phases.sorted, 1.0);
  result.pairs = describe(call, pairs, std::move(candidates));
  return result;
}
CCC_COMPILED(select_within);

template <class Exec>
Selected select_whole(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Selection& selection) {
  Progress& progress = call.progress;
  const SelectionPhases phases(selection);
  Selected result;
  if (selection.fdr && selection.p_values) {
    const Progress::Step step(progress, 0.0, phases.counted);
    result.tested = count_tests(call, pairs, *selection.p_values);
  }
  if (const double largest_p_value = largest_passing(result.tested, selection); largest_p_value > 0) {
    const Progress::Step step(progress, phases.counted, phases.described);
    result = select_within(call, pairs, selection, largest_p_value);
  }
  const Progress::Step step(progress, phases.described, 1.0);
  conclude(result, selection, progress);
  progress.finish();
  return result;
}
CCC_COMPILED(select_whole);

}  // namespace ccc::detail
