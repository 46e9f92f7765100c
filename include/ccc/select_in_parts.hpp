// A selection from ranges of the pairs, which may run on different machines.
#pragma once

#include <ccc/select.hpp>

namespace ccc {

namespace detail {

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

}  // namespace detail

/// What one range of the pairs contributes to a selection, for `merge`. An FDR level needs `all_tests`:
/// the merged `count_p_values` of every range.
template <detail::ExecutionSpace Exec>
SelectedPart select_part(const Exec& exec, const Pairs<typename Exec::memory_space>& part, const Selection& selection,
                         const std::optional<PValueCounts>& all_tests = {}, const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  require(!selection.fdr || all_tests, "an FDR level on one part needs the p-value counts of all parts");
  const PartScope scope{part.offset(), part.offset() + part.size(), selection,
                        all_tests ? largest_passing(*all_tests, selection) : 1};
  Progress progress(policy);
  Selected found = select_within(exec, Access::set(part), selection, scope.largest_p_value, policy, progress);
  progress.finish();
  return {std::move(found.pairs), std::move(found.tested), scope};
}

/// From `select_part` on ranges that cover `pairs` once, exactly what `select` gives on the whole.
/// Of the policy, only the progress callback applies.
template <class Memory>
Selected merge(const Pairs<Memory>& pairs, const std::vector<SelectedPart>& parts, const Selection& selection,
               const Policy& policy = {}) {
  using namespace detail;
  check_selection(selection);
  const auto ordered = covering_parts(parts, pairs.offset(), pairs.offset() + pairs.size());
  Selected result;
  for (const SelectedPart* part : ordered) {
    require(part->scope.selection == selection, "the part from pair ", part->scope.first,
            " was made for another selection");
    result.tested.merge(part->tested);
  }
  for (const SelectedPart* part : ordered) {
    require(part->scope.largest_p_value == largest_passing(result.tested, selection), "the part from pair ",
            part->scope.first, " was not given the p-value counts of all parts");
  }
  Progress progress(policy);
  result.pairs = shortlisted(Access::set(pairs), ordered, selection, progress);
  const Progress::Step step(progress, 0.5, 1.0);
  conclude(result, selection, progress);
  progress.finish();
  return result;
}

}  // namespace ccc
