// From what parts have selected to the selection of the whole.
#pragma once

#include <ccc/selection/shortlist.hpp>

namespace ccc::detail {

/// The largest p-value that the selection lets through, or 0 if there is none.
inline double largest_passing(const PValueCounts& tests, const Selection& selection) {
  return selection.fdr ? tests.threshold(*selection.fdr).value_or(0) : 1;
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

/// The parts that searched any pairs, in the pairs' order. Throws unless they cover [first, last) once.
inline std::vector<const SelectedPart*> covering_parts(const std::vector<SelectedPart>& parts, std::int64_t first,
                                                       std::int64_t last) {
  std::vector<const SelectedPart*> ordered;
  for (const SelectedPart& part : parts) {
    if (part.scope.first != part.scope.last || !part.pairs.empty()) ordered.push_back(&part);
  }
  std::sort(ordered.begin(), ordered.end(),
            [](const auto* a, const auto* b) { return a->scope.first < b->scope.first; });
  std::int64_t next = first;
  for (const SelectedPart* part : ordered) {
    const PartScope& scope = part->scope;
    require(scope.first >= first && scope.last <= last, "a part searched the pairs [", scope.first, ", ", scope.last,
            "), which are not within [", first, ", ", last, ")");
    require(scope.first >= next, "the parts overlap: two searched pair ", scope.first);
    require(scope.first == next, "no part searched the pairs [", next, ", ", scope.first, ")");
    for (const SelectedPair& pair : part->pairs) {
      require(pair.index >= next && pair.index < scope.last, "a part holds pair ", pair.index,
              " out of order, or outside its scope");
      next = pair.index + 1;
    }
    next = scope.last;
  }
  require(next == last, "no part searched the pairs [", next, ", ", last, ")");
  return ordered;
}

/// The parts' pairs that are still on the shortlist once all have met, by ascending index.
template <class Memory>
std::vector<SelectedPair> shortlisted(const PairSet<Memory>& pairs, const std::vector<const SelectedPart*>& parts,
                                      const Selection& selection, Progress& progress) {
  const Progress::Step step(progress, 0.0, 0.5);
  Shortlist<Memory> shortlist(pairs, selection);
  for (const SelectedPart* part : parts) {
    std::vector<Candidate> candidates;
    candidates.reserve(part->pairs.size());
    for (const SelectedPair& pair : part->pairs) candidates.push_back({pair.coefficient, pair.p_value, pair.index});
    shortlist.offer(candidates);
    progress.poll(0, 1);
  }
  const std::vector<Candidate> kept = shortlist.finish(progress);
  std::vector<SelectedPair> selected;
  selected.reserve(kept.size());
  for (const SelectedPart* part : parts) {
    for (const SelectedPair& pair : part->pairs) {
      if (selected.size() < kept.size() && kept[selected.size()].index == pair.index) selected.push_back(pair);
    }
    progress.poll(1, 1);
  }
  return selected;
}

template <class Memory>
Selected merge_parts(const PairSet<Memory>& pairs, const std::vector<SelectedPart>& parts, const Selection& selection,
                     const Policy& policy) {
  const auto ordered = covering_parts(parts, pairs.first, pairs.last);
  Selected result;
  for (const SelectedPart* part : ordered) {
    require(part->scope.selection == selection, "the part from pair ", part->scope.first,
            " was made for another selection");
    result.tested.merge(part->tested);
  }
  const auto passing_levels = [&](double largest) {
    const auto& levels = result.tested.levels();
    return std::partition_point(levels.begin(), levels.end(),
                                [&](const auto& level) { return level.p_value <= largest; });
  };
  for (const SelectedPart* part : ordered) {
    require(passing_levels(part->scope.largest_p_value) == passing_levels(largest_passing(result.tested, selection)),
            "the part from pair ", part->scope.first, " was not given the p-value counts of all parts");
  }
  Progress progress(policy);
  result.pairs = shortlisted(pairs, ordered, selection, progress);
  const Progress::Step step(progress, 0.5, 1.0);
  conclude(result, selection, progress);
  progress.finish();
  return result;
}

}  // namespace ccc::detail
