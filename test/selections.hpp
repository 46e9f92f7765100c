// Runs and compares selections.
#pragma once

#include "support.hpp"

inline void check_same_selection(const ccc::Selected& actual, const ccc::Selected& expected) {
  const auto is_same = [](const ccc::SelectedPair& a, const ccc::SelectedPair& b) {
    return a.index == b.index && a.x == b.x && a.y == b.y && a.details == b.details &&
           same_bits({a.coefficient, a.p_value, a.q_value}, Doubles{b.coefficient, b.p_value, b.q_value});
  };
  CHECK(std::equal(actual.pairs.begin(), actual.pairs.end(), expected.pairs.begin(), expected.pairs.end(), is_same));
  CHECK(actual.tested.levels() == expected.tested.levels());
}

/// As MPI ranks would.
template <class Exec>
ccc::Selected select_in_step(const ccc::Pairs<typename Exec::memory_space>& pairs, const ccc::Selection& selection,
                             int count) {
  std::vector<ccc::PartSearch<Exec>> searches;
  searches.reserve(count);
  for (int i = 0; i < count; ++i) searches.emplace_back(Exec{}, pairs.part(i, count), selection);
  for (bool is_over = false; !is_over;) {
    ccc::PValueCounts tests;
    for (auto& search : searches) tests.merge(search.advance());
    for (auto& search : searches) is_over = search.settle(tests);
  }
  std::vector<ccc::SelectedPart> parts;
  parts.reserve(count);
  for (auto& search : searches) parts.push_back(search.finish());
  return ccc::merge(pairs, parts, selection);
}
