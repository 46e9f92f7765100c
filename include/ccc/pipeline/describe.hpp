// From the candidates that survive to selected pairs. Blocks carry no details, since usually few pairs survive, so
// those that do are computed once more.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/selection/filter.hpp>
#include <ccc/types/selection.hpp>

namespace ccc::detail {

/// A CPU takes many times longer for a listed pair than for one in a row, so past a share it computes them all again.
template <class Exec, class Memory>
bool is_second_pass_faster(const PairSet<Memory>& pairs, const std::vector<SelectedPair>& selected) {
  if (!on_host<Exec> || pairs.listed) return false;
  Int128 work = 0;
  for (const SelectedPair& pair : selected) {
    work += lone_pair_weight(pairs.x->host_infos[pair.x].group, pairs.y->host_infos[pair.y].group);
  }
  // Ties speed a row up, and not a lone pair.
  double cuts = 0;
  for (const FeatureInfo& info : pairs.y->host_infos) cuts += info.is_categorical ? fixed_cells : info.ties.cuts + 1;
  return to_double(work) * std::max(1.0, fixed_cells * pairs.y->size() / cuts) > to_double(total_work(pairs));
}

template <class Memory>
PairSet<Memory> list_of(const PairSet<Memory>& pairs, const std::vector<SelectedPair>& selected) {
  std::vector<ListedPair> list;
  list.reserve(selected.size());
  for (const SelectedPair& pair : selected)
    list.push_back({static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)});
  return {.x = pairs.x,
          .y = pairs.y,
          .listed = std::make_shared<const std::vector<ListedPair>>(std::move(list)),
          .last = std::ssize(selected)};
}

template <class Memory>
std::vector<SelectedPair> locate(const PairSet<Memory>& pairs, const std::vector<Candidate>& candidates,
                                 Progress& progress) {
  const Progress::Step step(progress, 0.0, 0.2);
  std::vector<SelectedPair> selected;
  selected.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    const PairIndex pair = pairs.at(candidate.index);
    selected.push_back({.index = candidate.index,
                        .x = pair.x,
                        .y = pair.y,
                        .coefficient = candidate.value,
                        .p_value = candidate.p_value,
                        .q_value = not_a_number});
    progress.poll_rarely(std::ssize(selected), std::ssize(candidates));
  }
  return selected;
}

/// The candidates come by ascending index, and stay so.
template <class Exec>
std::vector<SelectedPair> describe(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs,
                                   std::vector<Candidate> candidates) {
  Progress& progress = call.progress;
  std::vector<SelectedPair> selected = locate(pairs, std::exchange(candidates, {}), progress);
  const Progress::Step step(progress, 0.2, 1.0);
  const bool passes_again = is_second_pass_faster<Exec>(pairs, selected);
  const auto computed = passes_again ? pairs : list_of(pairs, selected);
  const Request request{
      .with_details = true, .is_for_host = true, .state = {0, selected.size() * sizeof(SelectedPair)}};
  std::int64_t next = 0;
  run_blocks_to_host(call, computed, call.plan(computed, request), [&](const Block& block) {
    for (; next < std::ssize(selected); ++next) {
      const std::int64_t place = (passes_again ? selected[next].index - pairs.first : next) - block.first;
      if (place >= block.size) break;
      selected[next].details = block.results.details[place];
    }
  });
  return selected;
}

}  // namespace ccc::detail
