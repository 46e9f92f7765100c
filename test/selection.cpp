#include "selections.hpp"

namespace {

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
                                               {.top = 40, .sort = ccc::Sort::coefficient},
                                               {.neighbors = 2, .sort = ccc::Sort::coefficient},
                                               {.fdr = 0.6},
                                               {.fdr = 1},
                                               {.fdr = 0.6, .top = 7},
                                               {.min = 0.6, .fdr = 0.8},
                                               {.fdr = 0.8, .neighbors = 1},
                                               {.fdr = 0.8, .top = 30, .sort = ccc::Sort::coefficient},
                                               {.top = 9, .p_values = permutations},
                                               {.fdr = 0.9, .p_values = permutations},
                                               {.fdr = 1e-9, .p_values = permutations},
                                               {.fdr = 0.95, .neighbors = 2, .p_values = permutations}};
  for (const auto& [pairs, is_symmetric] :
       {std::pair(ccc::all_pairs(x), true), {ccc::cross_pairs(x, y), false}, {ccc::listed_pairs(x, list), true}}) {
    const auto closed = every_pair<Exec>(pairs);
    const auto drawn = every_pair<Exec>(pairs, permutations);
    for (const ccc::Selection& selection : selections) {
      INFO("selection ", &selection - selections.data());
      const auto expected = select_by_sorting(selection.p_values ? drawn : closed, selection, is_symmetric);
      check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
      check_same_pairs(select_by_parts<Exec>(pairs, selection, 3).pairs, expected);

      const std::vector parts{ccc::select_part(Exec{}, pairs.range(0, 99), selection),
                              ccc::select_part(Exec{}, pairs.range(99, pairs.size()), selection)};
      check_same_pairs(ccc::merge(pairs, parts, selection).pairs, expected);

      if (selection.min || selection.fdr) continue;  // their size is not known in advance
      const auto& whole = pairs;
      ccc::Policy policy =
          tightest_policy<Exec>([&](const ccc::Policy& tried) { ccc::select(Exec{}, whole, selection, tried); });
      policy.memory_budget += selection.p_values ? 60'000 : 1500;
      check_same_pairs(ccc::select(Exec{}, pairs, selection, policy).pairs, expected);
    }
  }
}

TEST_ON_SPACES("a threshold under a small budget is complete, or a clear error") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(tie_heavy_columns(27)));
  const ccc::Policy small{.memory_budget = 270'000, .host_memory_budget = 270'000};
  const auto strong = ccc::select(Exec{}, pairs, {.min = 0.7}, small).pairs;
  CHECK(!strong.empty());
  check_same_pairs(strong, select_by_sorting(every_pair<Exec>(pairs), {.min = 0.7}, true));
  CHECK_THROWS_WITH_AS(ccc::select(Exec{}, pairs, {.min = 0}, small), doctest::Contains("select fewer pairs"),
                       ccc::OverBudget);
  try {
    ccc::select(Exec{}, pairs, {.min = 0}, small);
  } catch (const ccc::OverBudget& refusal) {
    CHECK((refusal.allowed() == 270'000 && refusal.needed() > 270'000));
  }
}

TEST_ON_SPACES("few survivors or many get their details, in a range and across blocks") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(34).numeric_mix(120, 40))).range(77, 7000);
  const auto dense = every_pair<Exec>(pairs);
  for (const std::int64_t top : {100, 600}) {  // from one pair in 64 on, the pass finds the details
    const ccc::Selection selection{.top = top};
    const auto expected = select_by_sorting(dense, selection, true);
    const ccc::Policy policy =
        tightest_policy<Exec>([&](const ccc::Policy& tried) { ccc::select(Exec{}, pairs, selection, tried); });
    check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
    check_same_pairs(ccc::select(Exec{}, pairs, selection, {.memory_budget = policy.memory_budget + 20'000}).pairs,
                     expected);
  }
}

TEST_ON_SPACES("selections from enough pairs to be sampled and screened equal sorting the dense result") {
  Generator random(37);
  Columns columns = random.numeric_mix(400, 50);
  for (const double gap_rate : {0.0, 0.05}) {
    for (Column& column : columns) column = random.with_gaps(column, gap_rate);
    if (gap_rate > 0) columns[0].values[0] = columns[0].values[1], columns[5].values[0] = columns[5].values[1];
    const auto features = features_of<Exec>(columns);
    const auto against = ccc::cross_pairs(features_of<Exec>({columns.begin(), columns.begin() + 9}), features);
    for (const auto& [pairs, is_symmetric] : {std::pair(ccc::all_pairs(features), true), {against, false}}) {
      const auto dense = every_pair<Exec>(pairs);
      for (const ccc::Selection& selection :
           {ccc::Selection{.fdr = 0.05}, {.fdr = 0.5}, {.top = 300}, {.neighbors = 3}, {.fdr = 0.2, .neighbors = 5}}) {
        const auto expected = select_by_sorting(dense, selection, is_symmetric);
        REQUIRE(expected.size() > 8);
        check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
        check_same_pairs(select_by_parts<Exec>(pairs, selection, 2).pairs, expected);
      }
    }
  }
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(38).numeric_mix(400, 30)));
  const ccc::Selection drawn{.fdr = 0.3, .p_values = ccc::PermutationOptions{1999}};
  check_same_pairs(ccc::select(Exec{}, pairs, drawn).pairs,
                   select_by_sorting(every_pair<Exec>(pairs, {1999}), drawn, true));
  CHECK_REJECTS(
      ccc::merge(pairs.range(0, pairs.part(1, 2).offset()), {ccc::select_part(Exec{}, pairs.part(0, 2), drawn)}, drawn),
      "and not of these");
}

TEST_ON_SPACES("skipped pairs are undefined, and no tests") {
  const auto all = ccc::all_pairs(features_of<Exec>(Generator(39).numeric_mix(10, 40)));
  const auto pairs = all.skipping({30, 0}).skipping({7});
  Doubles expected = compute<Exec>(all).values;
  expected[0] = expected[7] = expected[30] = missing;
  CHECK(same_bits(compute<Exec>(pairs).values, expected));
  CHECK(select_by_parts<Exec>(pairs, {}, 2).tests == ccc::select(Exec{}, all, {}).tests - 3);
}

TEST_ON_SPACES("parts that do not make up the whole selection are refused") {
  static_assert(std::is_trivially_copyable_v<ccc::PartScope> && std::is_trivially_copyable_v<ccc::SelectedPair>);
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(35).numeric_mix(10, 40)));
  const ccc::Selection top{.top = 3};
  const auto part = [&](int first, int last) { return ccc::select_part(Exec{}, pairs.range(first, last), top); };
  const ccc::SelectedPart front = part(0, 20);
  const ccc::SelectedPart back = part(20, 45);
  check_same_pairs(ccc::merge(pairs, {back, part(7, 7), front}, top).pairs, ccc::select(Exec{}, pairs, top).pairs);
  CHECK_REJECTS(ccc::merge(pairs, {front}, top), "no part searched the pairs [20, 45)");
  CHECK_REJECTS(ccc::merge(pairs, {back}, top), "no part searched the pairs [0, 20)");
  CHECK_REJECTS(ccc::merge(pairs, {front, part(19, 45)}, top), "the parts overlap: two searched pair 19");
  CHECK_REJECTS(ccc::merge(pairs.range(0, 30), {front, back}, top), "not within [0, 30)");
  CHECK_REJECTS(ccc::merge(pairs, {front, back}, {.top = 4}), "made for another selection");
  CHECK_REJECTS(ccc::merge(pairs, {front, {front.pairs, {}, back.scope}}, top), "outside its scope");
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
