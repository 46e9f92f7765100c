// Checks that parts make up a whole selection, and brings their pairs together.
#pragma once

#include <ccc/selection/shortlist.hpp>

namespace ccc::detail {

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
    for (const SelectedPair& pair : part->pairs)
      require(pair.index >= next && pair.index < scope.last, "a part holds pair ", pair.index, ", outside its scope");
    next = scope.last;
  }
  require(next == last, "no part searched the pairs [", next, ", ", last, ")");
  return ordered;
}

/// What one part of all these pairs would have found.
template <class Memory>
SelectedPart join_parts(const PairSet<Memory>& pairs, const std::vector<SelectedPart>& parts,
                        const Selection& selection, Progress& progress) {
  const auto ordered = covering_parts(parts, pairs.first, pairs.last);
  SelectedPart whole;
  for (const SelectedPart* part : ordered) whole.tests += part->tests;
  Shortlist shortlist(pairs, selection);
  for (const SelectedPart* part : ordered) {
    const PartScope& scope = part->scope;
    require(scope.selection == selection, "the part from pair ", scope.first, " was made for another selection");
    require(
        scope.whole_first == scope.whole_last || (scope.whole_first == pairs.first && scope.whole_last == pairs.last),
        "the part from pair ", scope.first, " is one of the pairs [", scope.whole_first, ", ", scope.whole_last,
        "), and not of these");
    progress.poll(scope.first - pairs.first, pairs.size());
    shortlist.offer(part->pairs);
  }
  whole.pairs = shortlist.finish();
  return whole;
}

}  // namespace ccc::detail
