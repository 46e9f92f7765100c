// Finding and measuring depth, and the default preparation.
#include "support.hpp"

namespace {

/// Independent Poisson counts around a level, whose objects differ in depth.
struct Counts {
  Counts(int features, int objects, double level) : random(11) {
    depths = numeric(objects, [&](int) { return std::exp(1.5 * random.unit()); }).values;
    for (int feature = 0; feature < features; ++feature) {
      const double mean = level * std::exp(3 * random.unit() - 2);
      columns.push_back(
          numeric(objects, [&](int i) { return poisson(mean * depths[i] * (0.6 + 0.8 * random.unit())); }));
    }
  }

  double poisson(double mean) {
    double count = -1;
    double time = 0;
    while (time < mean) time -= std::log(1 - random.unit()), ++count;
    return count;
  }

  template <class Formula>
  [[nodiscard]] Columns saved_as(const Formula& formula) const {
    Doubles totals(depths.size());
    for (const Column& own : columns)
      std::transform(totals.begin(), totals.end(), own.values.begin(), totals.begin(), std::plus());
    Columns saved;
    for (const Column& own : columns)
      saved.push_back(
          numeric(static_cast<int>(totals.size()), [&](int i) { return formula(own.values[i], totals[i]); }));
    return saved;
  }

  Generator random;
  Doubles depths;
  Columns columns;
};

template <class Exec>
auto with_values(const Columns& columns) {
  return ccc::partition(Exec{}, matrix_of(columns), {.keeps_values = true});
}

template <class Exec, class Set>
std::vector<ccc::SelectedPair> prepared_list(const Set& set, const ccc::Selection& selection) {
  return ccc::select(Exec{}, ccc::all_pairs(ccc::prepare(Exec{}, {set}).sets[0]), selection).pairs;
}

}  // namespace

TEST_ON_SPACES("sparse counts have the sum of log(1 + count) for depth, in any storage and order") {
  Counts data(150, 300, 0.3);
  const ccc::Depth depth = ccc::measure_depth(Exec{}, with_values<Exec>(data.columns));
  REQUIRE(depth.values == ccc::Depth::Values::counts);
  for (int i = 0; i < 300; ++i) {
    double logs = 0;
    double total = 0;
    for (const Column& own : data.columns) logs += std::log1p(own.values[i]), total += own.values[i];
    CHECK(std::abs(depth.by_object.at(i) - logs / 150) < 2e-5);
    CHECK(depth.totals.at(i) == total);
  }
  CHECK((depth.error > 0.01 && depth.error < 0.15));
  std::reverse(data.columns.begin(), data.columns.end());
  const ccc::Depth other = ccc::measure_depth(Exec{}, sparse_features_of<Exec>(data.columns, {.keeps_values = true}));
  CHECK((other.by_object == depth.by_object && other.error == depth.error));
}

TEST_ON_SPACES("counts are recovered however they were normalised, and give the list of the raw ones") {
  const Counts data(120, 400, 0.4);
  const auto evidence = [](const Columns& columns) {
    Doubles all;
    for (const auto& pair : prepared_list<Exec>(sparse_features_of<Exec>(columns, {.keeps_values = true}), {.top = 20}))
      all.push_back(pair.evidence);
    return all;
  };
  const Doubles expected = evidence(data.columns);
  CHECK(expected.at(0) < 5.5);
  CHECK(evidence(data.saved_as([](double count, double total) { return count / total; })) == expected);
  CHECK(evidence(data.saved_as([](double count, double) { return std::log2(1 + count); })) == expected);
  for (const double base : {2.0, 10.0, 1.7}) {
    CAPTURE(base);
    CHECK(evidence(data.saved_as([=](double count, double total) {
            return std::log1p(100 * count / total) / std::log(base);
          })) == expected);
  }
  const auto rounded = [](double count, double total) {
    return std::round(100 * std::log2(1 + 100 * count / total)) / 100;
  };
  CHECK(evidence(data.saved_as(rounded)) == expected);
}

TEST_ON_SPACES("dense amounts, their logarithms and scaled cells give no false list") {
  const Counts bulk(60, 200, 30);
  const Counts cells(100, 600, 0.3);
  Columns scaled = cells.saved_as([](double count, double total) { return std::log1p(100 * count / total); });
  for (Column& own : scaled) {
    const double mean = std::accumulate(own.values.begin(), own.values.end(), 0.0) / 600;
    for (double& value : own.values) value -= mean;
  }
  Generator random(3);
  Columns with_gaps = bulk.saved_as([&](double count, double) { return count * (1 + 0.1 * random.unit()); });
  for (Column& own : with_gaps) own = random.with_gaps(own, 0.1);
  CHECK(ccc::measure_depth(Exec{}, with_values<Exec>(scaled)).values == ccc::Depth::Values::scaled);
  CHECK(ccc::measure_depth(Exec{}, with_values<Exec>(bulk.columns)).units.empty());
  for (const Columns& columns :
       {bulk.columns, with_gaps, scaled, bulk.saved_as([](double count, double) { return std::log2(1 + count); })}) {
    const auto set = with_values<Exec>(columns);
    CHECK(ccc::select(Exec{}, ccc::all_pairs(set), {.fdr = 0.05}).pairs.size() > 20);
    CHECK(prepared_list<Exec>(set, {.fdr = 0.05}).empty());
  }
}

TEST_ON_SPACES("a module and a questionnaire are findings, and no depth") {
  Generator random(4);
  const Column factor = random.uniform(300);
  const auto table = [&](int members, double scale) {
    Columns columns;
    for (int feature = 0; feature < 100; ++feature)
      columns.push_back(numeric(300, [&](int i) {
        return std::floor(scale * (random.unit() + (feature < members ? factor.values[i] : random.unit())));
      }));
    return ccc::measure_depth(Exec{}, with_values<Exec>(columns));
  };
  for (const double scale : {1.0, 2.5, 100.0}) {
    const ccc::Depth module = table(20, scale);
    const ccc::Depth questionnaire = table(100, scale);
    CHECK((module.by_object.empty() && !module.is_doubtful));
    CHECK((questionnaire.by_object.empty() && questionnaire.is_doubtful));
  }
}

TEST_ON_SPACES("groups that are compared are thinned to one depth, or refused") {
  Counts data(80, 400, 0.5);
  ccc::Preparation how{.combine = ccc::Combine::range, .keeps_values = true};
  for (const double depth : data.depths) how.groups.push_back(depth > 2 ? 1 : 0);
  const auto set = ccc::prepare(Exec{}, {with_values<Exec>(data.columns)}, how).sets[0];
  std::array<std::array<double, 2>, 2> sums{};  // by group: before and after
  for (int feature = 0; feature < 80; ++feature) {
    const Doubles thinned = ccc::kept_values(Exec{}, set, feature);
    for (int i = 0; i < 400; ++i)
      sums.at(how.groups[i])[0] += data.columns[feature].values[i], sums.at(how.groups[i])[1] += thinned[i];
  }
  const auto deep = static_cast<double>(std::count(how.groups.begin(), how.groups.end(), 1));
  CHECK(sums[0][1] == sums[0][0]);
  CHECK(sums[1][1] / deep == doctest::Approx(sums[0][0] / (400 - deep)).epsilon(0.05));

  const Columns fractions = data.saved_as([&](double count, double) { return count * (0.5 + data.random.unit()); });
  CHECK_REJECTS(ccc::prepare(Exec{}, {with_values<Exec>(fractions)}, how), "the groups differ in depth");
  CHECK_REJECTS(ccc::measure_depth(Exec{}, features_of<Exec>(fractions)), "keeps_values");
}
