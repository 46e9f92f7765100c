// Runs selections, and finds them again by sorting the dense result.
#pragma once

#include "support.hpp"

#include <map>

inline void check_same_pairs(const std::vector<ccc::SelectedPair>& actual,
                             const std::vector<ccc::SelectedPair>& expected) {
  const auto is_same = [](const ccc::SelectedPair& a, const ccc::SelectedPair& b) {
    return a.index == b.index && a.x == b.x && a.y == b.y && a.details == b.details && a.shape == b.shape &&
           a.category == b.category &&
           same_bits({a.coefficient, a.evidence, a.p_value, a.q_value, a.trend},
                     Doubles{b.coefficient, b.evidence, b.p_value, b.q_value, b.trend});
  };
  CHECK(actual.size() == expected.size());
  CHECK(std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), is_same));
}

inline void check_same_selection(const ccc::Selected& actual, const ccc::Selected& expected) {
  check_same_pairs(actual.pairs, expected.pairs);
  CHECK(std::equal(actual.pairs.begin(), actual.pairs.end(), expected.pairs.begin(), expected.pairs.end(),
                   [](const auto& a, const auto& b) { return a.draws == b.draws; }));
  CHECK(actual.tests == expected.tests);
}

template <class Exec>
Doubles evidence_of(const ccc::Pairs<typename Exec::memory_space>& pairs, const ccc::Policy& policy = {}) {
  Doubles values(pairs.size());
  Doubles evidence(pairs.size(), -7);
  ccc::evidence(Exec{}, pairs, view_of(values), view_of(evidence), policy);
  return evidence;
}

struct Shapes {
  Doubles evidence;
  std::vector<ccc::PairShape> shapes;
};

template <class Exec>
Shapes shapes_of(const ccc::Pairs<typename Exec::memory_space>& pairs, const ccc::Policy& policy = {}) {
  Doubles values(pairs.size());
  Shapes found{Doubles(pairs.size(), -7), std::vector<ccc::PairShape>(pairs.size())};
  ccc::shapes(Exec{}, pairs, view_of(values), view_of(found.evidence), view_of(found.shapes), policy);
  return found;
}

/// Every pair with its results. Grouped features need permutations.
template <class Exec>
std::vector<ccc::SelectedPair> every_pair(const ccc::Pairs<typename Exec::memory_space>& given,
                                          const ccc::PermutationOptions& options = {}, bool is_grouped = false,
                                          ccc::Test test = ccc::Test::joint) {
  const bool has_shapes = !is_grouped && !options.is_drawn() && test != ccc::Test::coefficient;
  const auto pairs = has_shapes ? ccc::with_shapes(given.informative(), {test}) : given.informative();
  const auto shapes = has_shapes ? shapes_of<Exec>(pairs).shapes : std::vector<ccc::PairShape>(pairs.size());
  Computed dense = compute<Exec>(pairs);
  Doubles p_values(pairs.size(), -7);
  ccc::p_values(Exec{}, pairs, view_of(dense.values), view_of(p_values), options);
  const Doubles evidence = is_grouped ? Doubles(pairs.size(), missing) : evidence_of<Exec>(pairs);
  std::vector<ccc::SelectedPair> all;
  all.reserve(pairs.size());
  for (std::int64_t i = 0; i < pairs.size(); ++i)
    all.push_back({pairs.offset() + i,
                   pairs[i].x,
                   pairs[i].y,
                   dense.values[i],
                   p_values[i],
                   missing,
                   dense.details[i],
                   {},
                   evidence[i],
                   shapes[i].trend,
                   shapes[i].shape,
                   shapes[i].category});
  return all;
}

/// `is_within` stands for the bounds on correlations.
inline std::vector<ccc::SelectedPair> select_by_sorting(
    std::vector<ccc::SelectedPair> pairs, const ccc::Selection& selection, bool is_symmetric,
    const std::function<bool(std::int64_t)>& is_within = [](std::int64_t) { return true; }) {
  std::erase_if(pairs, [&](const auto& pair) {
    return std::isnan(pair.coefficient) || (selection.skips_self && pair.x == pair.y);
  });
  Doubles p_values(pairs.size(), 1);
  std::erase_if(pairs, [&](const auto& pair) {
    return pair.coefficient < selection.min || pair.coefficient > selection.max.value_or(1) || !is_within(pair.index) ||
           (selection.shapes & ccc::bit(pair.shape)) == 0;
  });
  const auto key = [&](const ccc::SelectedPair& pair) {
    return std::pair(
        selection.sort == ccc::Sort::evidence && !std::isnan(pair.evidence) ? pair.evidence : 0,
        selection.test == ccc::Test::shapes && selection.sort == ccc::Sort::evidence ? 0 : pair.coefficient);
  };
  std::stable_sort(pairs.begin(), pairs.end(), [&](const auto& a, const auto& b) { return key(a) > key(b); });
  std::vector<ccc::SelectedPair> selected;
  std::map<std::int64_t, std::int64_t> stronger;
  for (const ccc::SelectedPair& pair : pairs) {
    bool is_neighbor = stronger[pair.x]++ < selection.neighbors.value_or(INT64_MAX);
    if (is_symmetric) is_neighbor |= stronger[pair.y]++ < selection.neighbors.value_or(INT64_MAX);
    if (!is_neighbor || std::ssize(selected) == selection.top) continue;
    p_values[selected.size()] = pair.p_value;
    selected.push_back(pair);
  }
  const Doubles q_values = oracle::benjamini_hochberg(p_values);
  for (std::size_t i = 0; i < selected.size(); ++i) selected[i].q_value = q_values[i];
  std::erase_if(selected, [&](const auto& pair) { return pair.q_value > selection.fdr.value_or(1); });
  return selected;
}

/// As MPI ranks would.
template <class Exec>
ccc::Selected select_by_parts(const ccc::Pairs<typename Exec::memory_space>& pairs, const ccc::Selection& selection,
                              int count) {
  std::vector<ccc::SelectedPart> parts;
  parts.reserve(count);
  for (int i = count; i-- > 0;) parts.push_back(ccc::select_part(Exec{}, pairs.part(i, count), selection));
  return ccc::merge(pairs, parts, selection);
}
