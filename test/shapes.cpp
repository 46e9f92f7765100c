// The shapes, the joint test, and the checks among units and classes.
#include "selections.hpp"
#include "shape_oracle.hpp"

namespace {

/// Features of every kind, which follow one factor in many ways, and differ in their spread between batches.
Columns shaped(int objects, const Doubles& batch) {
  Generator random(21);
  const Doubles u = random.uniform(objects).values;
  Columns columns;
  const auto add = [&](const auto& formula) {
    columns.push_back(numeric(
        objects, [&](int i) { return formula(u[i], (random.unit() + random.unit() - 1) * (1 + batch[i] / 2)); }));
  };
  add([](double x, double e) { return std::floor(3 * x + e); });
  add([](double x, double e) { return std::floor(6 * std::abs(x - 0.5) + 1.5 * e); });
  add([](double x, double e) { return std::max(0.0, std::floor(4 * x + 3 * e - 2)); });
  add([](double x, double e) { return std::min(0.0, x + e + 0.1); });
  add([](double x, double e) { return std::max(0.0, x + e - 0.2); });
  add([](double x, double e) { return x + e / 8; });
  add([](double x, double e) { return -x + e; });
  add([](double x, double e) { return std::abs(x - 0.5) + e / 3; });
  add([](double x, double e) { return std::cos(12 * x) + 2 * e; });
  add([](double x, double e) { return (x - 0.5) * e; });
  add([](double x, double e) { return std::min(x, 1 - x) * e; });
  add([](double x, double e) { return x > 0.85 ? x + e / 4 + 0.3 : e; });
  add([](double, double e) { return e; });
  return columns;
}

/// With gaps, classes, and features that are undefined.
Columns shaped_and_awkward(int objects) {
  Columns columns = shaped(objects, Doubles(objects));
  Generator random(22);
  for (const int i : {0, 2, 5, 7}) columns.push_back(random.with_gaps(columns[i], 0.15));
  columns.push_back({columns[1].values, true});
  columns.push_back(random.with_gaps(labelled(objects, [&](int i) { return columns[6].values[i] > 0; }), 0.1));
  columns.push_back(numeric(objects, [&](int i) { return columns[5].values[i] > 0.7; }));
  columns.push_back(numeric(objects, [](int) { return 7; }));
  return columns;
}

template <class Exec>
ccc::SelectedPair only_pair(const Columns& columns, ccc::Test test = ccc::Test::joint) {
  return ccc::select(Exec{}, ccc::all_pairs(features_of<Exec>(columns)), {.test = test}).pairs.at(0);
}

void check_same_shapes(const Shapes& found, const Shapes& expected) {
  CHECK(same_bits(found.evidence, expected.evidence));
  CHECK(std::equal(found.shapes.begin(), found.shapes.end(), expected.shapes.begin(), [](const auto& a, const auto& b) {
    return same_bits(a.trend, b.trend) && a.shape == b.shape && a.category == b.category;
  }));
}

}  // namespace

TEST_ON_SPACES("shapes have the evidence, the names and the trends of a plain oracle") {
  constexpr int n = 240;
  std::set<ccc::Shape> seen;
  for (const int batches : {1, 3}) {
    const Doubles batch = numeric(n, [&](int i) { return i % batches; }).values;
    const Columns columns = shaped(n, batch);
    auto set = features_of<Exec>(columns);
    if (batches > 1)
      set = ccc::adjusted(Exec{}, set, {.covariates = {{"batch", batch, true}}, .method = ccc::AdjustBy::tables});
    const auto pairs = ccc::with_shapes(ccc::all_pairs(set), {ccc::Test::shapes});
    const Shapes found = shapes_of<Exec>(pairs);
    std::vector<shape_oracle::Scores> scores;
    for (const Column& column : columns) scores.emplace_back(column.values, batch);
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      const auto expected = shape_oracle::shapes(scores[pairs[i].x], scores[pairs[i].y], batch);
      INFO(batches, " batches, features ", pairs[i].x, " and ", pairs[i].y);
      CHECK(found.evidence[i] == doctest::Approx(expected.evidence).epsilon(0.03));
      CHECK(std::abs(found.shapes[i].trend - expected.trend) < 0.005);
      if (expected.evidence > 3) CHECK(found.shapes[i].shape == *seen.insert(expected.shape).first);
    }
  }
  CHECK(seen.size() >= 9);
}

TEST_ON_SPACES("the joint test is the weighted bound over the shapes and the coefficient") {
  const Columns columns = shaped_and_awkward(200);
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns)).informative();
  const Shapes joint = shapes_of<Exec>(pairs);
  const Shapes alone = shapes_of<Exec>(ccc::with_shapes(pairs, {ccc::Test::shapes}));
  const Doubles own = evidence_of<Exec>(pairs);
  for (std::int64_t i = 0; i < pairs.size(); ++i) {
    CAPTURE(i);
    const bool are_classes = pairs[i].x >= 17;
    const double expected =
        are_classes ? own[i] : std::max({0.0, own[i] + std::log10(0.15), alone.evidence[i] + std::log10(0.85)});
    CHECK((std::isnan(own[i]) ? std::isnan(joint.evidence[i])
                              : joint.evidence[i] == doctest::Approx(expected).epsilon(1e-4)));
    if (are_classes && !std::isnan(own[i]))
      CHECK((joint.shapes[i].shape == ccc::Shape::clusters && alone.evidence[i] >= 0));
  }
  // A chessboard's squares are too many for any score.
  Generator random(23);
  const Column x = random.uniform(600);
  const Column y =
      numeric(600, [&](int i) { return (static_cast<int>(10 * x.values[i]) * 7 % 10 + random.unit()) / 10; });
  CHECK(only_pair<Exec>({x, y}).evidence > only_pair<Exec>({x, y}, ccc::Test::shapes).evidence + 20);
}

TEST_ON_SPACES("paths, budgets, lists and storage change no bit of the shapes") {
  const Columns columns = shaped_and_awkward(150);
  const Doubles age = Generator(1).uniform(150).values;
  for (const bool is_adjusted : {false, true}) {
    const auto ready = [&](const auto& set) {
      return is_adjusted ? ccc::adjusted(Exec{}, set, {.covariates = {{"age", age}}}) : set;
    };
    const auto set = ready(features_of<Exec>(columns));
    const auto pairs = ccc::all_pairs(set);
    const Shapes expected = shapes_of<Exec>(pairs);
    std::vector<ccc::Policy> policies = every_policy<Exec>();
    policies.push_back(tightest_policy<Exec>([&](const ccc::Policy& own) { shapes_of<Exec>(pairs, own); }));
    for (const ccc::Policy& policy : policies) {
      INFO(describe(policy), ", adjusted ", is_adjusted);
      check_same_shapes(shapes_of<Exec>(pairs, policy), expected);
    }
    std::vector<ccc::PairIndex> list(pairs.size());
    for (std::int64_t i = 0; i < pairs.size(); ++i) list[i] = pairs[i];
    check_same_shapes(shapes_of<Exec>(ccc::listed_pairs(set, list)), expected);
    check_same_shapes(
        shapes_of<Exec>(ccc::all_pairs(ready(sparse_features_of<Exec>(columns, {.categorical = {17, 18}})))), expected);
    const Doubles both_ways = shapes_of<Exec>(ccc::cross_pairs(set, set)).evidence;
    for (std::int64_t i = 0; i < pairs.size(); ++i)
      CHECK(same_bits(both_ways[pairs[i].y * set.size() + pairs[i].x], expected.evidence[i]));
  }
}

TEST_ON_SPACES("a pair with gaps has the shapes of its complete objects, and text those of 0 and 1") {
  const Columns columns = shaped_and_awkward(120);
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
  const Shapes found = shapes_of<Exec>(pairs);
  for (std::int64_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].y < 13 || pairs[i].y > 18) continue;
    Columns both{columns[pairs[i].x], columns[pairs[i].y]};
    for (int object = 119; object >= 0; --object) {
      if (!std::isnan(both[0].values[object] + both[1].values[object])) continue;
      for (Column& own : both) own.values.erase(own.values.begin() + object);
    }
    both[1].is_categorical &= pairs[i].y != 18;
    const ccc::SelectedPair expected = only_pair<Exec>(both);
    INFO(pairs[i].x, " and ", pairs[i].y);
    CHECK(found.evidence[i] == doctest::Approx(expected.evidence).epsilon(1e-4));
    CHECK(found.shapes[i].shape == expected.shape);
    CHECK(std::abs(found.shapes[i].trend - expected.trend) < 2e-6);
  }
}

TEST_ON_SPACES("a categorical's shape names its winning class, among its largest") {
  Generator random(24);
  const Column kind = labelled(800, [](int i) { return i < 400 ? 100 + i % 2 : i % 50; });
  const Column marker = numeric(800, [&](int i) { return random.unit() - (kind.values[i] == 100 ? 0.5 : 0); });
  for (const Columns& columns : {Columns{kind, marker}, Columns{marker, kind}}) {
    const ccc::SelectedPair pair = only_pair<Exec>(columns);
    CHECK((pair.shape == ccc::Shape::falling && pair.category == 50 && pair.trend < -0.5));
  }
}

TEST_ON_SPACES("every test selects what sorting all of its pairs would") {
  Columns columns = shaped_and_awkward(90);
  for (Column& own : Generator(25).numeric_mix(120, 90)) columns.push_back(std::move(own));
  const auto plain = features_of<Exec>(columns);
  for (const auto& set : {plain, ccc::adjusted(Exec{}, plain, {.covariates = {{"age", columns[6].values}}})}) {
    const auto pairs = ccc::all_pairs(set);
    for (const ccc::Test test : {ccc::Test::joint, ccc::Test::shapes, ccc::Test::coefficient}) {
      const auto all = every_pair<Exec>(pairs, {}, false, test);
      std::vector<ccc::Selection> selections{
          {.top = 30}, {.fdr = 0.3}, {.neighbors = 2}, {.top = 9, .sort = ccc::Sort::coefficient}};
      if (test != ccc::Test::coefficient)
        selections.push_back({.fdr = 0.5, .top = 12, .shapes = bit(ccc::Shape::y_dips) | bit(ccc::Shape::falling)});
      for (ccc::Selection selection : selections) {
        selection.test = test;
        const auto expected = select_by_sorting(all, selection, true);
        REQUIRE(expected.size() > 3);
        check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
        check_same_pairs(select_by_parts<Exec>(pairs, selection, 3).pairs, expected);
      }
    }
  }
  CHECK_REJECTS(ccc::select(Exec{}, ccc::all_pairs(plain), {.p_values = {{99}}, .test = ccc::Test::shapes}),
                "have no shapes");
  CHECK_REJECTS(ccc::select(Exec{}, ccc::all_pairs(plain), {.test = ccc::Test::coefficient, .shapes = 2}),
                "needs the shapes");
}

TEST_CASE("Student's tail is that of its tables") {
  for (const auto& [t, freedom, p] : {std::array{6.965, 2.0, 0.01},
                                      {2.015, 5.0, 0.05},
                                      {4.144, 10.0, 0.001},
                                      {3.373, 120.0, 0.0005},
                                      {1.0, 1.0, 0.25}})
    CHECK(std::exp(ccc::detail::log_student_tail(t, freedom)) / p == doctest::Approx(1).epsilon(0.002));
}

TEST_ON_SPACES("with units, a trait is tested on their means, and any other pair on their products") {
  constexpr int n = 480;
  Generator random(26);
  ccc::ShapeOptions options;
  for (int i = 0; i < n; ++i) options.units.push_back(7 * (i % 16) - 20);
  const Column trait = labelled(n, [](int i) { return i % 2; });
  const Column shared = random.uniform(n);
  Columns genes;
  for (int gene = 0; gene < 40; ++gene) {
    const Doubles levels = random.uniform(16).values;
    genes.push_back(numeric(n, [&](int i) {
      return levels[i % 16] + random.unit() + (gene == 0 ? 2 * trait.values[i] : gene < 3 ? 3 * shared.values[i] : 0);
    }));
  }
  const auto set = features_of<Exec>(genes);
  for (const auto& [pairs, y] :
       {std::pair(ccc::cross_pairs(set, features_of<Exec>({trait})), 0), {ccc::all_pairs(set), 2}}) {
    CHECK(ccc::select(Exec{}, pairs, {.fdr = 0.05}).pairs.size() > 10);
    const auto found = ccc::select(Exec{}, ccc::with_shapes(pairs, options), {.fdr = 0.01}).pairs;

    REQUIRE(found.size() == 1);
    CHECK((found[0].x == y / 2 && found[0].y == y && found[0].coefficient > 0.05));
  }
  CHECK_REJECTS(ccc::select(Exec{}, ccc::with_shapes(ccc::all_pairs(set), options), {.test = ccc::Test::coefficient}),
                "units need the shapes");
  for (std::int32_t& unit : options.units) unit = (unit + 20) % 3;
  CHECK_REJECTS(ccc::with_shapes(ccc::all_pairs(set), options), "at least 4");
}

TEST_ON_SPACES("a paired design is tested by the shapes alone") {
  Generator random(27);
  const ccc::Covariate patient{"patient", numeric(100, [](int i) { return i / 2; }).values, true};
  Columns columns;
  for (int gene = 0; gene < 60; ++gene) {
    const Doubles levels = random.uniform(50).values;
    columns.push_back(
        numeric(100, [&](int i) { return 3 * levels[i / 2] + (gene == 1 ? columns[0].values[i] : random.unit()); }));
  }
  const auto pairs = ccc::all_pairs(ccc::adjusted(Exec{}, features_of<Exec>(columns), {.covariates = {patient}}));
  const auto found = ccc::select(Exec{}, pairs, {.fdr = 0.05}).pairs;
  CHECK((found.size() == 1 && found.at(0).y == 1));
  CHECK_REJECTS(evidence_of<Exec>(pairs), "only the shapes can");
}
