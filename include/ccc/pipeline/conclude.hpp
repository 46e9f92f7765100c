// From the pairs that a search has kept to the selection: their order, p-values, q-values and details.
#pragma once

#include <ccc/pipeline/search.hpp>

namespace ccc::detail {

/// Computes the pairs that `is_wanted` once more, and calls use(pair, results, its place in them).
template <class Exec>
void revisit(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, std::vector<SelectedPair>& selected,
             Request request, const std::function<bool(const SelectedPair&)>& is_wanted,
             const std::function<void(SelectedPair&, const Results&, std::int64_t)>& use) {
  std::vector<ListedPair> list;
  std::vector<SelectedPair*> wanted;
  for (SelectedPair& pair : selected) {
    if (!is_wanted(pair)) continue;
    list.push_back({static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)});
    wanted.push_back(&pair);
  }
  if (list.empty()) return;
  request.is_for_host = true;
  request.state = Footprint{0, sizeof(SelectedPair) + 32} * std::ssize(selected);
  const auto listed = pairs.with_list(std::move(list));
  run_blocks_to_host(call, listed, call.plan(listed, request), [&](const Block& block) {
    for (std::int64_t i = 0; i < block.size; ++i) use(*wanted[block.first + i], block.results, i);
  });
}

/// Under an FDR level, sequential drawing stops at the first checkpoint at which all open tests pass. The next that can
/// be that one follows from how many are open, and they are drawn afresh up to there.
template <class Exec>
void draw_selected(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, Selected& selected,
                   const Selection& selection) {
  const PermutationOptions& options = *selection.p_values;
  const DrawnPValue rule(options);
  const auto is_open = [&](const SelectedPair& pair) { return !rule.is_closed(pair.draws); };
  for (std::int64_t done = 0, round = 0;; ++round) {
    const std::int64_t open = std::count_if(selected.pairs.begin(), selected.pairs.end(), is_open);
    PermutationOptions now = options;
    if (selection.fdr && options.is_sequential()) {
      now.max_permutations =
          draws_to_reach(options, *selection.fdr * static_cast<double>(open) / static_cast<double>(selected.tests));
      if (const auto& tell = call.method.policy.on_draws; tell && done > 0) tell(done, open);
    }
    if (open == 0 || now.most_draws() <= done) break;
    done = now.most_draws();
    Request request = Request::for_p_values(now);
    request.wanted.with_draws = true;
    const Progress::Step step(call.progress, 1 - std::pow(0.5, round), 1 - std::pow(0.5, round + 1));
    revisit(
        call, pairs, selected.pairs, request,
        [&](const SelectedPair& pair) { return is_open(pair) && pair.draws.draws != done; },
        [](SelectedPair& pair, const Results& results, std::int64_t i) { pair.draws = results.draws[i]; });
  }
  for (SelectedPair& pair : selected.pairs) pair.p_value = rule(pair.draws);
}

template <class Exec>
Selected conclude(Call<Exec>& call, typename Call<Exec>::Pairs pairs, const Selection& given, SelectedPart found) {
  const Region region("ccc::select::conclude");
  const Selection selection = settled(given, pairs.has_evidence());
  const auto host = host_side(call.exec);
  pairs = as_selected(pairs, selection);
  Selected selected{.tests = found.tests};
  const double sorted = selection.p_values ? 0.05 : 0.7;
  {
    const Progress::Step step(call.progress, 0.0, sorted);
    selected.pairs = strongest_first(host, std::exchange(found.pairs, {}), order_of(pairs, selection),
                                     selection.top.value_or(no_index), call.progress);
  }
  if (selection.p_values) {
    const Progress::Step step(call.progress, sorted, 0.9);
    draw_selected(call, pairs, selected, selection);
  } else {
    each_on_host("ccc::select::p_values", host, std::ssize(selected.pairs),
                 [&](std::int64_t i) { selected.pairs[i].p_value = p_value_of(selected.pairs[i].evidence); });
  }
  if (selection.p_values || pairs.has_evidence()) fill_q_values(host, selected.pairs, selected.tests);
  if (selection.fdr)
    std::erase_if(selected.pairs, [&](const SelectedPair& pair) { return pair.q_value > *selection.fdr; });
  const Progress::Step step(call.progress, 0.9, 1.0);
  revisit(
      call, pairs, selected.pairs, {.wanted = {.with_details = true}},
      [](const SelectedPair& pair) { return pair.details.objects == 0; },
      [](SelectedPair& pair, const Results& results, std::int64_t i) {
        pair.coefficient = results.doubles()[i], pair.details = results.details[i];
      });
  return selected;
}
CCC_COMPILED(conclude);

}  // namespace ccc::detail
