#include "support.hpp"

#include <map>

namespace {

/// The selection by sorting the dense result.
template <class Pairs>
std::vector<ccc::SelectedPair> select_by_sorting(const Pairs& pairs, const Computed& dense,
                                                 const ccc::Selection& selection, bool is_symmetric) {
  const Doubles p = selection.p_values ? dense.p_values : Doubles(pairs.size(), missing);
  const Doubles q = oracle::benjamini_hochberg(p);
  std::vector<ccc::SelectedPair> kept;
  for (std::int64_t i = 0; i < pairs.size(); ++i) {
    if (dense.values[i] >= selection.min.value_or(0) && (!selection.fdr || q[i] <= *selection.fdr)) {
      kept.push_back({i, pairs[i].x, pairs[i].y, dense.values[i], p[i], q[i], dense.details[i]});
    }
  }
  std::stable_sort(kept.begin(), kept.end(),
                   [](const auto& a, const auto& b) { return a.coefficient > b.coefficient; });
  std::vector<ccc::SelectedPair> selected;
  std::map<std::int64_t, std::int64_t> stronger;
  for (const ccc::SelectedPair& pair : kept) {
    bool is_neighbor = stronger[pair.x]++ < selection.neighbors.value_or(INT64_MAX);
    if (is_symmetric) is_neighbor |= stronger[pair.y]++ < selection.neighbors.value_or(INT64_MAX);
    if (is_neighbor && std::ssize(selected) < selection.top.value_or(INT64_MAX)) selected.push_back(pair);
  }
  return selected;
}

bool same_pairs(const std::vector<ccc::SelectedPair>& actual, const std::vector<ccc::SelectedPair>& expected) {
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), [](const auto& a, const auto& b) {
    return a.index == b.index && a.x == b.x && a.y == b.y && a.coefficient == b.coefficient && a.details == b.details &&
           same_bits(a.p_value, b.p_value) && same_bits(a.q_value, b.q_value);
  });
}

/// Few objects, so that most coefficients tie.
Columns tie_heavy_columns(std::uint64_t seed) {
  Generator random(seed);
  Columns columns = random.numeric_mix(25, 12);
  for (Column& column : random.full_mix(12)) columns.push_back(std::move(column));
  return columns;
}

}  // namespace

TEST_ON_SPACES("selections equal sorting the dense result, whole, in parts and under small budgets") {
  const auto x = features_of<Exec>(tie_heavy_columns(25));
  const auto y = features_of<Exec>(Generator(26).full_mix(12));
  std::vector<ccc::PairIndex> list;
  for (std::int64_t i = 0; i < 200; ++i) list.push_back({i * 7 % 19, 19 + i % 17});
  const ccc::PermutationOptions permutations{.permutations = 59};
  const std::vector<ccc::Selection> selections{{},
                                               {.min = 0.25},
                                               {.min = 2},
                                               {.top = 1},
                                               {.top = 40},
                                               {.top = INT64_MAX},
                                               {.neighbors = 1},
                                               {.neighbors = 1000},
                                               {.min = 0.1, .neighbors = 3, .top = 50},
                                               {.top = 9, .p_values = permutations},
                                               {.fdr = 0.9, .p_values = permutations},
                                               {.fdr = 1e-9, .p_values = permutations},
                                               {.fdr = 0.95, .neighbors = 2, .p_values = permutations}};
  for (const auto& [pairs, is_symmetric] :
       {std::pair(ccc::all_pairs(x), true), {ccc::cross_pairs(x, y), false}, {ccc::listed_pairs(x, list), true}}) {
    const Computed dense = compute<Exec>(pairs, {}, permutations);
    for (const ccc::Selection& selection : selections) {
      INFO("selection ", &selection - selections.data());
      const auto expected = select_by_sorting(pairs, dense, selection, is_symmetric);
      CHECK(same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected));

      std::optional<ccc::PValueCounts> tests;
      if (selection.fdr) tests = ccc::count_p_values(Exec{}, pairs, permutations);
      std::vector<ccc::SelectedPart> parts;
      for (const int part : {2, 0, 1}) parts.push_back(ccc::select_part(Exec{}, pairs.part(part, 3), selection, tests));
      CHECK(same_pairs(ccc::merge(pairs, parts, selection).pairs, expected));

      if (selection.min || selection.fdr) continue;  // their size is not known in advance
      const auto& whole = pairs;
      ccc::Policy policy =
          tightest_policy<Exec>([&](const ccc::Policy& tried) { ccc::select(Exec{}, whole, selection, tried); });
      policy.memory_budget += selection.p_values ? 60'000 : 1500;
      CHECK(same_pairs(ccc::select(Exec{}, pairs, selection, policy).pairs, expected));
    }
  }
}

TEST_ON_SPACES("a threshold under a small budget is complete, or a clear error") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(tie_heavy_columns(27)));
  const ccc::Policy small{.memory_budget = 30'000, .host_memory_budget = 30'000};
  const auto strong = ccc::select(Exec{}, pairs, {.min = 0.7}, small).pairs;
  CHECK(!strong.empty());
  CHECK(same_pairs(strong, select_by_sorting(pairs, compute<Exec>(pairs), {.min = 0.7}, true)));
  CHECK_THROWS_WITH_AS(ccc::select(Exec{}, pairs, {.min = 0}, small), doctest::Contains("select fewer pairs"),
                       ccc::OverBudget);
  try {
    ccc::select(Exec{}, pairs, {.min = 0}, small);
  } catch (const ccc::OverBudget& refusal) {
    CHECK((refusal.allowed() == 30'000 && refusal.needed() > 30'000));
  }
}

TEST_ON_SPACES("few survivors or many get their details, in a range and across blocks") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(34).numeric_mix(120, 40))).range(77, 7000);
  const Computed dense = compute<Exec>(pairs);
  for (const std::int64_t top : {300, 600}) {  // a CPU computes every pair again from one in 16 on
    const ccc::Selection selection{.top = top};
    auto expected = select_by_sorting(pairs, dense, selection, true);
    for (ccc::SelectedPair& pair : expected) pair.index += pairs.offset();
    const ccc::Policy policy =
        tightest_policy<Exec>([&](const ccc::Policy& tried) { ccc::select(Exec{}, pairs, selection, tried); });
    CHECK(same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected));
    CHECK(same_pairs(ccc::select(Exec{}, pairs, selection, {.memory_budget = policy.memory_budget + 20'000}).pairs,
                     expected));
  }
}

TEST_ON_SPACES("parts that do not make up the whole selection are refused") {
  static_assert(std::is_trivially_copyable_v<ccc::PartScope> && std::is_trivially_copyable_v<ccc::SelectedPair>);
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(35).numeric_mix(10, 40)));
  const ccc::Selection top{.top = 3};
  const auto part = [&](int first, int last) { return ccc::select_part(Exec{}, pairs.range(first, last), top); };
  const ccc::SelectedPart front = part(0, 20);
  const ccc::SelectedPart back = part(20, 45);
  CHECK(same_pairs(ccc::merge(pairs, {back, part(7, 7), front}, top).pairs, ccc::select(Exec{}, pairs, top).pairs));
  CHECK_REJECTS(ccc::merge(pairs, {front}, top), "no part searched the pairs [20, 45)");
  CHECK_REJECTS(ccc::merge(pairs, {back}, top), "no part searched the pairs [0, 20)");
  CHECK_REJECTS(ccc::merge(pairs, {front, part(19, 45)}, top), "the parts overlap: two searched pair 19");
  CHECK_REJECTS(ccc::merge(pairs.range(0, 30), {front, back}, top), "not within [0, 30)");
  CHECK_REJECTS(ccc::merge(pairs, {front, back}, {.top = 4}), "made for another selection");
  CHECK_REJECTS(ccc::merge(pairs, {front, {front.pairs, {}, back.scope}}, top), "outside its scope");
  const ccc::Selection fdr{.fdr = 0.2, .p_values = ccc::PermutationOptions{99}};
  CHECK_REJECTS(ccc::merge(pairs, {ccc::select_part(Exec{}, pairs, fdr, ccc::PValueCounts())}, fdr),
                "not given the p-value counts of all parts");
}

TEST_ON_SPACES("histograms and their quantiles") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(tie_heavy_columns(28)));
  Doubles values = compute<Exec>(pairs).values;
  const auto undefined = std::erase_if(values, [](double value) { return std::isnan(value); });
  std::sort(values.begin(), values.end());
  for (const std::int64_t bins : {1, 8, 10'000}) {
    std::vector<std::int64_t> expected(bins);
    for (const double value : values)
      ++expected[std::min(bins - 1, static_cast<std::int64_t>(value * static_cast<double>(bins)))];
    ccc::Histogram histogram;
    histogram.merge(ccc::histogram(Exec{}, pairs.part(0, 2), bins));
    histogram.merge(ccc::histogram(Exec{}, pairs.part(1, 2), bins, {.memory_budget = 255'000}));
    CHECK(histogram.counts == expected);
    CHECK(histogram.undefined == static_cast<std::int64_t>(undefined));
    for (const double fraction : {0.001, 0.5, 0.95, 1.0}) {
      const double exact =
          values[static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(values.size()))) - 1];
      CHECK((histogram.quantile(fraction) <= exact && exact <= histogram.quantile(fraction) + histogram.resolution()));
    }
  }
}

TEST_ON_SPACES("parts cover the pairs once, and share the work evenly") {
  Columns columns(100, numeric(10, [](int) { return 0; }));
  columns.resize(200, ramp(10));
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
  std::int64_t next = 0;
  for (int index = 0; index < 4; ++index) {
    const auto part = pairs.part(index, 4);
    CHECK(part.offset() == next);
    next += part.size();
    std::int64_t work = 0;
    for (std::int64_t i = 0; i < part.size(); ++i) work += part[i].x >= 100 ? 16 : 1;
    CHECK(std::abs(work - (4950 * 16 + 14'950) / 4) <= 16);
  }
  CHECK(next == pairs.size());
  CHECK(pairs.range(0, 1).part(0, 5).size() + pairs.range(0, 1).part(4, 5).size() <= 1);
}
