// The closed-form p-value, against draws and against complete enumeration.
#include "selections.hpp"

#include <numbers>

namespace {

/// Every kind of size pattern, each as its values in ascending order.
Columns patterns_of(int n) {
  Generator random(n);
  Columns all{ramp(n)};
  for (const double zeros : {0.3, 0.6, 0.85}) all.push_back(numeric(n, [&](int i) { return i < zeros * n ? 0 : i; }));
  for (const double mean : {0.7, 4.0})
    all.push_back(numeric(n, [&](int) { return std::floor(-mean * std::log(random.unit())); }));
  for (const int nonzero : {2, 4, 8, 15, 40}) {
    if (2 * nonzero <= n) all.push_back(numeric(n, [&](int i) { return i < n - nonzero ? 0 : 1 + i % 2; }));
  }
  for (const int categories : {2, 5, 20}) {
    if (3 * categories > n) continue;
    all.push_back(labelled(n, [&](int i) { return i % categories; }));
    if (categories > 2)
      all.push_back(labelled(n, [&](int) { return std::floor(categories * std::pow(random.unit(), 2)); }));
  }
  for (Column& column : all) std::sort(column.values.begin(), column.values.end());
  return all;
}

/// Copies of each pattern that follow one hidden factor, from hardly to closely.
Columns following_copies(const Columns& patterns, int copies) {
  const int n = static_cast<int>(patterns.front().values.size());
  Generator random(n + 1);
  const Doubles factor = random.uniform(n).values;
  Columns columns;
  for (const Column& pattern : patterns) {
    for (int copy = 0; copy < copies; ++copy) {
      const double noise = 0.7 * std::pow(n, 0.25) * (copy + 0.5) / copies;
      std::vector<std::pair<double, int>> order(n);
      for (int i = 0; i < n; ++i) order[i] = {factor[i] + noise * random.unit(), i};
      std::sort(order.begin(), order.end());
      Column& column = columns.emplace_back(pattern);
      for (int i = 0; i < n; ++i) column.values[order[i].second] = pattern.values[i];
    }
  }
  return columns;
}

template <class Exec>
Doubles closed_p_values(const ccc::Pairs<typename Exec::memory_space>& pairs) {
  Doubles values(pairs.size());
  Doubles p_values(pairs.size());
  ccc::p_values(Exec{}, pairs, view_of(values), view_of(p_values));
  return p_values;
}

void check_ratios(Doubles ratios, double highest_median) {
  std::sort(ratios.begin(), ratios.end());
  INFO(ratios.size(), " ratios from ", ratios.front(), " to ", ratios.back(), ", median ", ratios[ratios.size() / 2]);
  CHECK(ratios.front() >= 0.5);
  CHECK((ratios[ratios.size() / 2] >= 0.9 && ratios[ratios.size() / 2] <= highest_median));
}

}  // namespace

TEST_CASE("closed-form p-values from 1e-2 to 1e-4 are close to drawn ones") {
  using Exec = Kokkos::DefaultExecutionSpace;
  constexpr std::int64_t draws = 200'000;
  for (const int n : {8, 14, 30, 100, 700, 10'000}) {
    INFO(n, " objects");
    Columns patterns = patterns_of(n);
    if (n == 14 || n == 100) {
      for (const Column& gapped : {patterns[0], patterns[2]}) patterns.push_back(gapped);
    }
    Columns columns = following_copies(patterns, 8);
    for (int i = 0; (n == 14 || n == 100) && i < 16; ++i) columns[columns.size() - 1 - i].values[i / 8] = missing;
    const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
    const Doubles closed = closed_p_values<Exec>(pairs);
    const std::int64_t permutations = n == 10'000 ? draws / 4 : draws;
    const Doubles drawn = compute<Exec>(pairs, {}, {permutations}).p_values;
    Doubles ratios;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      if (!(drawn[i] >= 1e-4 && drawn[i] <= 1e-2)) continue;
      // A drawn p-value is known within two standard errors. The ratio is to the closest value in there.
      const double error = 2 * std::sqrt(drawn[i] / static_cast<double>(permutations));
      INFO("features ", pairs[i].x, " and ", pairs[i].y, ": ", closed[i], " for ", drawn[i]);
      CHECK((closed[i] >= 0.5 * (drawn[i] - error) && closed[i] <= 5 * (drawn[i] + error)));
      if (error < 0.2 * drawn[i]) ratios.push_back(closed[i] / drawn[i]);
    }
    REQUIRE(ratios.size() >= (n == 8 ? 1 : 30));
    check_ratios(ratios, 1.35);
  }
}

TEST_CASE("closed-form p-values down to 1e-20 are close to those of complete enumeration") {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Sizes = std::vector<int>;
  Doubles all_ratios;
  double lowest = 1;
  // Each table has two rows, so its first row settles it.
  for (const auto& [first_row, sizes] : std::vector<std::pair<int, Sizes>>{{60, {70, 50}},
                                                                           {25, {1900, 100}},
                                                                           {8, {4000, 40, 60}},
                                                                           {18, {300, 200, 40, 25}},
                                                                           {45, {30, 30, 30}},
                                                                           {40, {200, 60, 40}}}) {
    const int n = std::accumulate(sizes.begin(), sizes.end(), 0);
    const auto log_choose = [](int all, int some) {
      return std::lgamma(all + 1) - std::lgamma(some + 1) - std::lgamma(all - some + 1);
    };
    Column y{{}, true};
    for (std::size_t j = 0; j < sizes.size(); ++j) y.values.insert(y.values.end(), sizes[j], static_cast<double>(j));
    std::map<std::int64_t, std::pair<double, Sizes>, std::greater<>> by_squares;
    for (Sizes row(sizes.size()); row[0] <= sizes[0];) {
      row.back() = first_row - std::accumulate(row.begin(), row.end() - 1, 0);
      if (row.back() >= 0 && row.back() <= sizes.back()) {
        std::int64_t squares = 0;
        double log_chance = -log_choose(n, first_row);
        for (std::size_t j = 0; j < row.size(); ++j) {
          squares += row[j] * row[j] + (sizes[j] - row[j]) * (sizes[j] - row[j]);
          log_chance += log_choose(sizes[j], row[j]);
        }
        by_squares[squares] = {by_squares[squares].first + std::exp(log_chance), row};
      }
      std::size_t j = row.size() - 2;
      for (; ++row[j] > std::min(sizes[j], first_row) && j > 0; --j) row[j] = 0;
    }
    Columns columns;
    Doubles exact;
    double tail = 0;
    for (const auto& [squares, outcome] : by_squares) {
      tail += outcome.first;
      if (tail < 1e-20 || tail > 1e-4 || (!exact.empty() && tail < 2 * exact.back())) continue;
      Column& x = columns.emplace_back(Column{{}, true});
      for (std::size_t j = 0; j < sizes.size(); ++j) {
        x.values.insert(x.values.end(), outcome.second[j], 1);
        x.values.insert(x.values.end(), sizes[j] - outcome.second[j], 0);
      }
      exact.push_back(tail);
    }
    lowest = std::min(lowest, exact.front());
    const Doubles closed = closed_p_values<Exec>(ccc::cross_pairs(features_of<Exec>(columns), features_of<Exec>({y})));
    for (std::size_t i = 0; i < exact.size(); ++i) {
      all_ratios.push_back(closed[i] / exact[i]);
      if (sizes.size() == 2) CHECK(closed[i] == doctest::Approx(exact[i]).epsilon(1e-3).scale(0));
    }
  }
  CHECK(lowest < 1e-19);
  check_ratios(all_ratios, 1.5);
}

TEST_CASE("evidence never falls as the coefficient rises, and stays finite") {
  using Exec = Kokkos::DefaultExecutionSpace;
  constexpr int copies = 14;
  for (const int n : {12, 60, 400}) {
    const auto pairs = ccc::all_pairs(features_of<Exec>(following_copies(patterns_of(n), copies)));
    const std::int64_t patterns = std::ssize(patterns_of(n));
    std::vector<std::map<double, double>> curves(patterns * patterns);
    for (const ccc::SelectedPair& pair : every_pair<Exec>(pairs, {}, false, ccc::Test::coefficient)) {
      const auto [place, is_new] =
          curves[pair.x / copies * patterns + pair.y / copies].emplace(pair.coefficient, pair.evidence);
      if (!is_new && place->second != pair.evidence) FAIL("one coefficient has two values of evidence");
    }
    for (const auto& curve : curves) {
      CHECK(
          std::is_sorted(curve.begin(), curve.end(), [](const auto& a, const auto& b) { return a.second < b.second; }));
      if (curve.contains(0)) CHECK(curve.at(0) == 0);
    }
  }
  const double evidence = evidence_of<Exec>(ccc::all_pairs(features_of<Exec>({ramp(20'000), ramp(20'000)})))[0];
  const double both_halves = (std::lgamma(20'001) - 2 * std::lgamma(10'001) - std::log(2)) / std::numbers::ln10;
  CHECK((evidence > 1000 && evidence <= both_halves * 1.0001));
  CHECK(ccc::p_value(ramp(20'000).values, ramp(20'000).values).p_value == 0);
}

TEST_ON_SPACES("evidence depends on the pair's complete objects and the k list alone") {
  Generator random(90);
  Columns columns = random.full_mix(70);
  for (const Column& column : following_copies(patterns_of(70), 3))
    columns.push_back(random.with_gaps(column, 0.1 * random.below(2)));
  for (const std::vector<int>& k_list : {std::vector<int>{}, {3, 7}, {2, 5, 20}}) {
    const auto features = features_of<Exec>(columns, k_list);
    const auto pairs = ccc::all_pairs(features);
    const Doubles evidence = evidence_of<Exec>(pairs);
    const Doubles square = evidence_of<Exec>(ccc::cross_pairs(features, features));
    const auto run = [&](const ccc::Policy& policy) { return evidence_of<Exec>(pairs.range(0, 200), policy); };
    CHECK(same_bits(run(tightest_policy<Exec>(run)), Doubles(evidence.begin(), evidence.begin() + 200)));
    using Host = Kokkos::DefaultHostExecutionSpace;
    const Doubles on_the_host = evidence_of<Host>(ccc::all_pairs(features_of<Host>(columns, k_list)));
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      const auto [x, y] = pairs[i];
      CHECK(same_bits(evidence[i], square[y * features.size() + x]));
      CHECK(!(std::abs(evidence[i] - on_the_host[i]) > 1e-4 * (1 + evidence[i])));
      if (i % 23 != 0 || std::isnan(evidence[i])) continue;
      Columns by_hand{{{}, columns[x].is_categorical}, {{}, columns[y].is_categorical}};
      for (int object = 70; object-- > 0;) {
        if (std::isnan(columns[x].values[object] + columns[y].values[object])) continue;
        by_hand[0].values.push_back(columns[x].values[object] * (columns[x].is_categorical ? -1 : 1));
        by_hand[1].values.push_back(columns[y].values[object]);
      }
      CHECK(evidence[i] == evidence_of<Exec>(ccc::all_pairs(features_of<Exec>(by_hand, k_list)))[0]);
    }
  }
}

TEST_ON_SPACES("closed-form p-values have the q-values of their sort") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(following_copies(patterns_of(50), 3)));
  const Doubles p = closed_p_values<Exec>(pairs);
  Doubles q = p;
  ccc::q_values(Exec{}, view_of(q), view_of(q));
  CHECK(same_bits(q, oracle::benjamini_hochberg(p)));
  const ccc::PValueCounts counts = ccc::count_p_values(Exec{}, pairs);
  const Doubles evidence = evidence_of<Exec>(pairs);
  for (std::size_t i = 0; i < p.size(); ++i) {
    CHECK(counts.q_value(p[i]) == q[i]);
    CHECK(p[i] == doctest::Approx(std::pow(10, -evidence[i])).epsilon(1e-12).scale(0));
  }
}

TEST_CASE("a few copies among many features are all found") {
  using Exec = Kokkos::DefaultExecutionSpace;
  Generator random(91);
  Columns columns;
  while (columns.size() < 1500)
    columns.push_back(columns.size() < 40 && columns.size() % 2 == 1 ? columns.back() : random.uniform(200));
  const auto found = ccc::select(Exec{}, ccc::all_pairs(features_of<Exec>(columns)), {.fdr = 0.05}).pairs;
  REQUIRE(found.size() >= 20);
  for (std::int64_t i = 0; i < 20; ++i)
    CHECK((found[i].x == 2 * i && found[i].y == 2 * i + 1 && found[i].q_value < 1e-30));
  CHECK(found.size() < 25);
}

TEST_CASE("the FDR level holds for the list that is returned, whatever else selects") {
  using Exec = Kokkos::DefaultExecutionSpace;
  const std::vector<ccc::Selection> selections{{.fdr = 0.1},
                                               {.fdr = 0.1, .top = 30},
                                               {.min = 0.15, .fdr = 0.1},
                                               {.fdr = 0.1, .neighbors = 2},
                                               {.fdr = 0.1, .top = 30, .sort = ccc::Sort::coefficient}};
  constexpr int data_sets = 30;
  Doubles false_shares(selections.size());
  std::vector<std::size_t> found(selections.size());
  for (int seed = 0; seed < data_sets; ++seed) {
    // Rare features have high coefficients by chance, and the first 30 are weakly related.
    Generator random(900 + seed);
    const Column factor = random.uniform(400);
    Columns columns;
    while (columns.size() < 30)
      columns.push_back(numeric(400, [&](int i) { return std::max(0.0, factor.values[i] + 1.3 * random.unit() - 1); }));
    while (columns.size() < 34) columns.push_back(factor);
    while (columns.size() < 150) columns.push_back(random.zero_heavy(400, columns.size() % 3 == 0 ? 0.8 : 0.99));
    const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
    for (std::size_t i = 0; i < selections.size(); ++i) {
      const auto list = ccc::select(Exec{}, pairs, selections[i]).pairs;
      for (const ccc::SelectedPair& pair : list)
        false_shares[i] += pair.y < 34 ? 0 : 1.0 / static_cast<double>(list.size()) / data_sets;
      found[i] += list.size();
    }
  }
  for (std::size_t i = 0; i < selections.size(); ++i) {
    INFO("selection ", i);
    CHECK(false_shares[i] <= 0.1);
    CHECK(found[i] >= 6 * data_sets);
  }
}

TEST_ON_SPACES("trivial categoricals are undefined in a selection, and keep the reference's answers elsewhere") {
  const Column constant = labelled(30, [](int) { return 1; });
  const Column distinct = labelled(30, [](int i) { return i; });
  const Column halves = labelled(30, [](int i) { return i / 15; });
  const Column first_half = numeric(30, [](int i) { return i < 15 ? i : missing; });
  const auto features = features_of<Exec>({constant, constant, distinct, distinct, halves, ramp(30), first_half});
  const auto pairs = ccc::listed_pairs(features, {{0, 1}, {2, 3}, {0, 5}, {4, 6}, {4, 5}});
  CHECK(compute<Exec>(pairs).values == Doubles{1, 1, 0, 0, 1});
  CHECK(closed_p_values<Exec>(pairs.range(0, 2)) == Doubles{1, 1});
  Doubles values(5);
  ccc::coefficients(Exec{}, pairs.informative(), view_of(values));
  CHECK(same_bits(values, {missing, missing, missing, missing, 1}));
  const ccc::Selected selected = ccc::select(Exec{}, pairs, {});
  CHECK((selected.tests == 1 && selected.pairs.size() == 1 && selected.pairs[0].index == 4));

  std::vector<std::int32_t> labels(30);
  for (int i = 0; i < 30; ++i) labels[i] = i < 10 ? 0 : 1;
  const auto within = ccc::listed_pairs(ccc::grouped(Exec{}, features, labels), {{4, 4}, {4, 5}}).informative();
  const Computed grouped = compute<Exec>(within, {}, {99});
  CHECK((grouped.details[0].objects == 20 && grouped.details[1].objects == 20 && grouped.p_values[0] == 0.01));
}
