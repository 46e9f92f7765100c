// Tests of whether a pair's dependence differs between groups.
#include "selections.hpp"

namespace {

using GroupLabels = std::vector<std::int32_t>;

double bell(Generator& random) { return 2 * (random.unit() + random.unit() + random.unit() - 1.5); }

GroupLabels in_turns(int objects, int groups, int run = 1) {
  GroupLabels labels(objects);
  for (int i = 0; i < objects; ++i) labels[i] = i / run % groups;
  return labels;
}

/// In group 1 alone, feature 1 rises with 0 and feature 3 bends with 2. Feature 5 rises with 4 there and falls in the
/// others. Feature 7 follows 6 in every group. All have another mean in each group.
Columns planted_differences(const GroupLabels& labels, int features) {
  Generator random(90);
  Columns columns;
  for (int feature = 0; feature < features; ++feature) {
    columns.push_back(numeric(static_cast<int>(labels.size()), [&](int i) {
      const double before = feature % 2 == 1 ? columns.back().values[i] - labels[i] : 0;
      const double in_one = labels[i] == 1 ? 1 : 0;
      const std::array shapes{in_one * before, 2 * in_one * before * before, (2 * in_one - 1) * before, before};
      return labels[i] + bell(random) + (feature < 8 ? 1.5 * shapes.at(feature / 2) : 0);
    }));
  }
  return columns;
}

template <class Exec>
auto compared(const Columns& columns, const GroupLabels& labels) {
  return ccc::all_pairs(ccc::grouped(Exec{}, features_of<Exec>(columns), labels, ccc::Combine::range));
}

template <class Exec, class Pairs>
std::set<std::int64_t> differing(const Pairs& pairs, const ccc::ShuffleOptions& options) {
  std::set<std::int64_t> found;
  const auto tested = ccc::differences(pairs, ccc::shuffle_groups(Exec{}, pairs, options));
  for (const ccc::SelectedPair& pair : ccc::select(Exec{}, tested, {.fdr = 0.05}).pairs)
    found.insert(100 * pair.x + pair.y);
  return found;
}

}  // namespace

TEST_ON_SPACES("a slope, a bend and a slope that turns round differ, and shifted means do not") {
  for (const int groups : {2, 3}) {
    const GroupLabels labels = in_turns(150 * groups, groups);
    Columns columns = planted_differences(labels, 24);
    for (const double gaps : {0.0, 0.1}) {
      Generator random(94);
      for (Column& column : columns) column = random.with_gaps(column, gaps);
      std::set<std::int64_t> found = differing<Exec>(compared<Exec>(columns, labels), {.shuffles = 30});
      CHECK(found.erase(1) + found.erase(203) + found.erase(405) == 3);
      CHECK(found.size() <= 1);
    }
  }
}

TEST_ON_SPACES("differences have even p-values by chance, from any parts and in any selection") {
  const GroupLabels labels = in_turns(120, 2);
  Generator random(91);
  Columns columns;
  while (columns.size() < 50)
    columns.push_back(columns.size() % 2 == 0 ? random.uniform(120) : numeric(120, [&](int i) {
      return 1 + random.below(5) + 3 * labels[i];
    }));
  const auto pairs = compared<Exec>(columns, labels);
  const ccc::ShuffledScores null = ccc::shuffle_groups(Exec{}, pairs, {.shuffles = 20, .seed = 4});
  CHECK(std::accumulate(null.pooled.counts.begin(), null.pooled.counts.end(), std::int64_t{0}) == 20 * pairs.size());
  ccc::Histogram merged;
  for (int part = 0; part < 3; ++part)
    merged.merge(
        ccc::shuffle_groups(Exec{}, pairs.part(part, 3), {.shuffles = 20, .seed = 4}, {.memory_budget = 1'500'000})
            .pooled);
  CHECK(merged.counts == null.pooled.counts);

  const auto tested = ccc::differences(pairs, null);
  Doubles ranges(pairs.size());
  Doubles p(pairs.size());
  ccc::p_values(Exec{}, tested, view_of(ranges), view_of(p));
  CHECK(ranges == compute<Exec>(pairs).values);
  const auto low = std::count_if(p.begin(), p.end(), [](double own) { return own <= 0.05; });
  CHECK_MESSAGE((low > 30 && low < 92), low, " of 1,225");
  for (const ccc::Selection& selection : {ccc::Selection{.top = 30}, {.min = 0.02, .fdr = 1}, {.neighbors = 2}}) {
    const auto expected =
        select_by_sorting(every_pair<Exec>(tested, {}, false, ccc::Test::coefficient), selection, true);
    REQUIRE(expected.size() > 20);
    check_same_pairs(ccc::select(Exec{}, tested, selection).pairs, expected);
    check_same_pairs(select_by_parts<Exec>(tested, selection, 3).pairs, expected);
  }
}

TEST_ON_SPACES("slopes that vary between donors are no differences between their conditions") {
  const GroupLabels donors = in_turns(600, 12, 50);
  const GroupLabels labels = in_turns(600, 2, 50);
  Generator random(92);
  Columns columns;
  while (columns.size() < 40) {
    const Column slopes = numeric(12, [&](int) { return 3 * bell(random); });
    columns.push_back(numeric(600, [&](int) { return bell(random); }));
    columns.push_back(
        numeric(600, [&](int i) { return slopes.values[donors[i]] * columns.back().values[i] + bell(random); }));
  }
  const auto pairs = compared<Exec>(columns, labels);
  CHECK(differing<Exec>(pairs, {.shuffles = 20}).size() > 3);
  CHECK(differing<Exec>(pairs, {.shuffles = 20, .units = donors}).empty());
}

TEST_ON_SPACES("few units have few splits, and paired objects trade labels within their pairs") {
  const GroupLabels labels = in_turns(300, 2, 50);
  const auto pairs = compared<Exec>(planted_differences(labels, 8), labels);
  const ccc::ShuffleOptions by_six{.units = in_turns(300, 6, 50)};
  const ccc::ShuffledScores null = ccc::shuffle_groups(Exec{}, pairs, by_six);
  CHECK((null.is_exhaustive && null.moves_whole_units && null.shuffles == 10));
  CHECK(differing<Exec>(pairs, by_six).empty());

  const ccc::detail::Labelings paired({0, 1, 0, 1, 1, 0, -1}, {7, 7, 8, 8, 9, 9, 9}, 20, 1);
  REQUIRE((paired.is_exhaustive && !paired.moves_whole_units && paired.size() == 3));
  for (int i = 0; i < 3; ++i) {
    const GroupLabels own = paired[i];
    CHECK((own[0] != own[1] && own[2] != own[3] && own[4] != own[5] && own[6] == -1));
  }
}

TEST_ON_SPACES("a covariate that links all features in one group is no difference once it is adjusted for") {
  const GroupLabels labels = in_turns(400, 2);
  Generator random(93);
  const Column age = numeric(400, [&](int i) { return bell(random) * (labels[i] == 0 ? 0.05 : 1.5); });
  Columns columns = planted_differences(labels, 16);
  for (Column& column : columns) column = numeric(400, [&](int i) { return column.values[i] + age.values[i]; });
  const auto features = ccc::grouped(Exec{}, features_of<Exec>(columns), labels, ccc::Combine::range);
  CHECK(differing<Exec>(ccc::all_pairs(features), {.shuffles = 20}).size() > 60);
  const auto found = differing<Exec>(
      ccc::all_pairs(ccc::adjusted(Exec{}, features, {.covariates = {{"age", age.values}}})), {.shuffles = 20});
  CHECK((found.contains(1) && found.contains(405) && found.size() <= 4));
}

TEST_ON_SPACES("differences that cannot be tested are refused") {
  const auto features = features_of<Exec>({ramp(8), ramp(8)});
  const auto pairs = compared<Exec>({ramp(8), ramp(8)}, in_turns(8, 2));
  CHECK_REJECTS(ccc::shuffle_groups(Exec{}, ccc::all_pairs(features)), "two or more groups");
  CHECK_REJECTS(ccc::shuffle_groups(Exec{}, pairs, {.units = {1, 2}}), "2 units, but 8 objects");
  CHECK_REJECTS(ccc::differences(pairs, {}), "no scores");
  CHECK_REJECTS(ccc::select(Exec{}, pairs, {.fdr = 0.1}), "ccc::differences");
}
