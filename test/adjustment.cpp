// Partial coefficients, by ranks and by tables.
#include "support.hpp"
#include "tool_log.hpp"

namespace {

constexpr std::array methods{ccc::AdjustBy::automatic, ccc::AdjustBy::ranks, ccc::AdjustBy::tables};

/// Low counts whose means are a batch's plus a depth's. Each odd feature among the first `planted` follows the one
/// before.
struct Confounded {
  Confounded(int features, int objects, int planted) {
    Generator random(5);
    batch.values = random.tied(objects, 4).values;
    depth.values = random.uniform(objects).values;
    for (int feature = 0; feature < features; ++feature) {
      const std::array effects{random.unit(), random.unit(), random.unit(), random.unit()};
      columns.push_back(numeric(objects, [&](int i) {
        if (feature < planted && feature % 2 == 1 && random.unit() < 0.4) return columns.back().values[i];
        const double mean =
            effects.at(static_cast<std::size_t>(batch.values[i])) / 2 + std::exp(2.5 * depth.values[i] - 2);
        double count = 0;
        double product = random.unit();
        while (product > std::exp(-mean)) product *= random.unit(), ++count;
        return count;
      }));
    }
  }

  Columns columns;
  ccc::Covariate batch{.name = "batch", .values = {}, .is_categorical = true};
  ccc::Covariate depth{.name = "depth", .values = {}};
};

template <class Exec>
Doubles partial(const Columns& columns, const ccc::Adjustment& adjustment) {
  return compute<Exec>(ccc::all_pairs(ccc::adjusted(Exec{}, features_of<Exec>(columns), adjustment))).values;
}

void check_close(const Doubles& found, const Doubles& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    CHECK_MESSAGE((std::isnan(expected[i]) ? std::isnan(found[i]) : std::abs(found[i] - expected[i]) < 1e-6), i, ": ",
                  found[i], " for ", expected[i]);
}

}  // namespace

TEST_ON_SPACES("without covariates, both methods give the plain coefficient") {
  Generator random(1);
  Columns columns = random.numeric_mix(10, 150);
  columns.push_back(random.categories(150, 5));
  columns.push_back(numeric(150, [](int) { return 7; }));
  check_close(partial<Exec>(columns, {.covariates = {}, .method = ccc::AdjustBy::tables}),
              compute<Exec>(ccc::all_pairs(features_of<Exec>(columns))).values);
  const Columns untied{columns[0], columns[1], random.with_gaps(columns[1], 0.2), columns[10], columns[11]};
  check_close(partial<Exec>(untied, {.method = ccc::AdjustBy::ranks}),
              compute<Exec>(ccc::all_pairs(features_of<Exec>(untied))).values);
}

TEST_ON_SPACES("tables between two yes-or-no features follow their formula, with each batch's means taken out") {
  constexpr int n = 240;
  constexpr int batches = 3;
  Generator random(2);
  const Column batch = numeric(n, [](int i) { return i % batches; });
  const Column x = labelled(n, [&](int i) { return random.unit() < 0.1 + 0.2 * batch.values[i]; });
  const Column y = labelled(n, [&](int i) { return random.unit() < 0.1 + 0.1 * batch.values[i] + 0.5 * x.values[i]; });
  double product = 0;
  double variances = 0;
  std::array<double, 2> shares{};
  for (int own = 0; own < batches; ++own) {
    std::array<double, 3> means{};
    for (int i = own; i < n; i += batches) {
      means[0] += x.values[i] * batches / n, means[1] += y.values[i] * batches / n;
      means[2] += x.values[i] * y.values[i] * batches / n;
    }
    product += (means[2] - means[0] * means[1]) * n / batches;
    variances += 4 * means[0] * (1 - means[0]) * means[1] * (1 - means[1]) * n / batches;
    shares[0] += means[0] / batches, shares[1] += means[1] / batches;
  }
  const auto together = [](double share) { return (n * (share * share + (1 - share) * (1 - share)) - 1) / (n - 1); };
  const double excess = 4 * product * product + 2 * n * product * (2 * shares[0] - 1) * (2 * shares[1] - 1) -
                        n * variances / (n - batches);
  const double most =
      n * (n - 1) * ((together(shares[0]) + together(shares[1])) / 2 - together(shares[0]) * together(shares[1]));
  REQUIRE(excess / most > 0.1);
  check_close(partial<Exec>({x, y}, {.covariates = {{"batch", batch.values, true}}, .method = ccc::AdjustBy::tables}),
              {excess / most});
}

TEST_ON_SPACES("an adjustment leaves the planted pairs, and p-values that hold their level") {
  const Confounded data(100, 1500, 10);
  const auto plain = features_of<Exec>(data.columns);
  CHECK(ccc::select(Exec{}, ccc::all_pairs(plain), {.fdr = 0.05}).pairs.size() > 2000);
  for (const ccc::AdjustBy method : methods) {
    CAPTURE(static_cast<int>(method));
    const auto pairs = ccc::with_shapes(
        ccc::all_pairs(ccc::adjusted(Exec{}, plain, {.covariates = {data.batch, data.depth}, .method = method})));
    const auto found = ccc::select(Exec{}, pairs, {.fdr = 0.01}).pairs;
    CHECK(found.size() == 5);
    for (const ccc::SelectedPair& pair : found) CHECK((pair.x % 2 == 0 && pair.y == pair.x + 1 && pair.y < 10));
    Doubles values(pairs.size());
    Doubles p_values(pairs.size());
    ccc::p_values(Exec{}, pairs, view_of(values), view_of(p_values));
    const auto low = std::count_if(p_values.begin(), p_values.end(), [](double p) { return p <= 0.02; });
    CHECK_MESSAGE((low > 50 && low < 150), low, " of 4,950");
    const auto top = ccc::select(Exec{}, pairs, {.top = 40}).pairs;
    std::sort(p_values.begin(), p_values.end());
    for (std::size_t i = 0; i < top.size(); ++i) CHECK(top[i].p_value == p_values[i]);
  }
}

TEST_ON_SPACES("sparse features are adjusted as dense ones are, and needless covariates are harmless") {
  Confounded data(8, 200, 4);
  for (double& value : data.columns[3].values) value -= value > 1 ? 3 : 0;
  const auto sparse = sparse_features_of<Exec>(data.columns);
  for (const ccc::AdjustBy method : methods) {
    ccc::Adjustment adjustment{.covariates = {data.batch, data.depth}, .method = method};
    const Doubles expected = partial<Exec>(data.columns, adjustment);
    CHECK(compute<Exec>(ccc::all_pairs(ccc::adjusted(Exec{}, sparse, adjustment))).values == expected);
    adjustment.covariates.insert(adjustment.covariates.end(), {data.depth, data.batch, {"flat", Doubles(200, 1)}});
    check_close(partial<Exec>(data.columns, adjustment), expected);
  }
}

TEST_ON_SPACES("tables give the same bits on every path, in any budget and pair by pair") {
  Confounded data(150, 700, 20);
  Generator random(6);
  for (std::size_t i = 0; i < 150; i += 10) {
    data.columns[i] =
        numeric(700, [&](int) { return random.below(3) == 0 ? 0 : random.unit() - 0.1 * static_cast<double>(i % 11); });
  }
  data.columns[149] = numeric(700, [](int) { return 0; });
  const auto set = ccc::adjusted(Exec{}, sparse_features_of<Exec>(data.columns),
                                 {.covariates = {data.batch, data.depth}, .method = ccc::AdjustBy::tables});
  for (const auto& pairs : {ccc::all_pairs(set).range(7, 11'175), ccc::cross_pairs(set, set).range(1000, 4000)}) {
    const Computed expected = compute<Exec>(pairs, ccc::Policy{.counting = ccc::Counting::portable});
    std::vector<ccc::Policy> policies = every_policy<Exec>();
    std::erase_if(policies, [](const ccc::Policy& own) { return own.scratch != ccc::Scratch::automatic; });
    policies.push_back(tightest_policy<Exec>([&](const ccc::Policy& own) { compute<Exec>(pairs, own); }));
    policies.back().memory_budget += 1'000'000;
    for (const ccc::Policy& policy : policies) {
      const Computed found = compute<Exec>(pairs, policy);
      CHECK_MESSAGE((same_bits(found.values, expected.values) && found.details == expected.details), describe(policy));
    }
  }
}

TEST_ON_SPACES("by tables, correlations and their bounds are of what the covariates leave") {
  const Confounded data(12, 300, 6);
  Columns left = data.columns;
  for (Column& column : left) {
    std::array<std::array<double, 2>, 4> sums{};
    const auto of = [&](int i) { return &sums.at(static_cast<std::size_t>(data.batch.values[i])); };
    for (int i = 0; i < 300; ++i) of(i)->front() += column.values[i], ++of(i)->back();
    for (int i = 0; i < 300; ++i) column.values[i] -= of(i)->front() / of(i)->back();
  }
  const ccc::Options options{.keeps_values = true};
  const Doubles expected = ccc::correlations(Exec{}, ccc::all_pairs(ccc::partition(Exec{}, matrix_of(left), options)),
                                             ccc::Correlation::pearson);
  for (const auto& plain :
       {sparse_features_of<Exec>(data.columns, options), ccc::partition(Exec{}, matrix_of(data.columns), options)}) {
    const auto pairs =
        ccc::all_pairs(ccc::adjusted(Exec{}, plain, {.covariates = {data.batch}, .method = ccc::AdjustBy::tables}));
    check_close(ccc::correlations(Exec{}, pairs, ccc::Correlation::pearson), expected);
    const Doubles rho = ccc::correlations(Exec{}, pairs, ccc::Correlation::spearman);
    const auto within = [](const Doubles& all) {
      return std::count_if(all.begin(), all.end(), [](double r) { return std::abs(r) <= 0.3; });
    };
    REQUIRE_MESSAGE((within(expected) > 2 && within(expected) < 63), within(expected));
    CHECK(std::ssize(ccc::select(Exec{}, pairs, {.max_pearson = 0.3}).pairs) == within(expected));
    CHECK(std::ssize(ccc::select(Exec{}, pairs, {.max_spearman = 0.3}).pairs) == within(rho));
  }
}

TEST_ON_SPACES("features that a number almost determines stay independent, and a real link between them shows") {
  Generator random(61);
  const Column depth = ramp(2000);
  Columns columns;
  const auto noise = [&] { return random.below(300) + random.below(300) + random.below(300); };
  while (columns.size() < 4) columns.push_back(numeric(2000, [&](int i) { return i + noise(); }));
  while (columns.size() < 6)
    columns.push_back(numeric(2000, [&](int i) { return std::pow(i - 1000, 2) / 500 + noise(); }));
  columns.push_back(numeric(2000, [&](int i) { return columns[5].values[i] + noise(); }));
  const auto p_values = [&](ccc::AdjustBy method, int pieces) {
    const ccc::Adjustment adjustment{.covariates = {{.name = "depth", .values = depth.values, .most_pieces = pieces}},
                                     .method = method};
    Doubles values(21);
    Doubles p(21);
    ccc::p_values(Exec{}, ccc::adjusted(Exec{}, features_of<Exec>(columns), adjustment), view_of(values), view_of(p));
    return p;
  };
  for (const ccc::AdjustBy method : methods) {
    const Doubles p = p_values(method, 32);
    CHECK(*std::min_element(p.begin(), p.end() - 1) > 1e-3);
    if (method != ccc::AdjustBy::tables) CHECK(p.back() < 1e-10);  // cuts this steep leave tables little to see
  }
  CHECK_REJECTS(p_values(ccc::AdjustBy::tables, 1), "from 2 to 64 pieces");
}

TEST_ON_SPACES("a feature's own ties decide its method, and an odd feature changes only its own pairs") {
  Generator random(8);
  const ccc::Adjustment adjustment{.covariates = {{"age", random.uniform(100).values}}};
  const auto on_off = [&] { return numeric(100, [&](int i) { return i < 15 ? 1 + random.unit() : 0; }); };
  Columns columns{on_off(), on_off(), random.uniform(100), random.tied(100, 60), random.tied(100, 4)};
  const auto set = ccc::adjusted(Exec{}, features_of<Exec>(columns), adjustment);
  for (int i = 0; i < 5; ++i) CHECK(set.is_by_ranks(i) == (i == 2 || i == 3));
  const Doubles few = compute<Exec>(ccc::cross_pairs(set, set)).values;
  CHECK(few[1] > 0.8);

  ccc::Adjustment reseeded = adjustment;
  reseeded.seed = 1;
  columns.insert(columns.begin(), {random.with_gaps(random.tied(100, 3), 0.1), random.categories(100, 40)});
  const auto more = ccc::adjusted(Exec{}, features_of<Exec>(columns), reseeded);
  const Doubles all = compute<Exec>(ccc::cross_pairs(more, more)).values;
  for (int i = 0; i < 25; ++i) CHECK(all[(2 + i / 5) * 7 + 2 + i % 5] == few[i]);
}

TEST_ON_SPACES("effects that multiply are removed in each of many strata, from categories too") {
  constexpr int n = 6000;
  Generator random(9);
  const ccc::Covariate depth{.name = "depth", .values = random.uniform(n).values, .is_depth = true};
  const ccc::Covariate type{"type", numeric(n, [](int i) { return i % 2; }).values, true};
  const ccc::Covariate donor{"donor", numeric(n, [](int i) { return i / 60; }).values, true};
  Columns columns;
  for (int i = 0; i < 8; ++i) {
    const Column marker = numeric(n, [&](int j) { return random.unit() < type.values[j] * depth.values[j]; });
    columns.push_back({marker.values, i % 2 == 0});
  }
  const auto found = [&](const ccc::Covariate& own) {
    const auto set = ccc::adjusted(Exec{}, features_of<Exec>(columns), {.covariates = {type, donor, own}});
    return ccc::select(Exec{}, ccc::all_pairs(set), {.fdr = 0.01}).pairs.size();
  };
  CHECK(found({"added", depth.values}) == 28);
  CHECK(found(depth) == 0);
}

TEST_ON_SPACES("features that are adjusted by ranks can be permuted") {
  const Confounded data(30, 1500, 2);
  const auto set = ccc::adjusted(Exec{}, features_of<Exec>(data.columns),
                                 {.covariates = {data.batch, data.depth}, .method = ccc::AdjustBy::ranks});
  const Doubles p = compute<Exec>(ccc::all_pairs(set), {}, {199}).p_values;
  CHECK(p[0] == 1.0 / 200);
  const auto low = std::count_if(p.begin(), p.end(), [](double own) { return own <= 0.1; });
  CHECK_MESSAGE((low > 22 && low < 65), low, " of 435");
}

TEST_ON_SPACES("grouped features are adjusted as each group would be alone") {
  const Confounded data(6, 204, 2);
  std::vector<std::int32_t> labels(204, 0);
  std::fill_n(labels.begin(), 100, 1);
  std::fill_n(labels.begin() + 200, 4, 2);
  Columns first = data.columns;
  for (Column& column : first) column.values.resize(100);
  for (const ccc::AdjustBy method : methods) {
    ccc::Adjustment adjustment{.covariates = {data.depth}, .method = method};
    const auto set = ccc::adjusted(Exec{}, ccc::grouped(Exec{}, features_of<Exec>(data.columns), labels), adjustment);
    adjustment.covariates[0].values.resize(100);
    CHECK(compute<Exec>(ccc::all_pairs(*ccc::in_group(set, 1))).values == partial<Exec>(first, adjustment));
    CHECK(!ccc::in_group(set, 2));
  }
}

TEST_ON_SPACES("an adjusted job stays within its estimate, and runs in its least") {
  const Confounded data(60, 400, 0);
  const auto in_space = [](const ccc::MemoryBytes& bytes) {
    return ccc::detail::on_host<Exec> ? bytes.host : bytes.device;
  };
  for (const ccc::AdjustBy method : methods) {
    const ccc::Job job{.features = 60,
                       .objects = 400,
                       .selection = ccc::Selection{.top = 5},
                       .adjusted_by = method,
                       .covariate_columns = 9};
    for (const std::size_t budget : {std::size_t{0}, in_space(ccc::memory_needed(Exec{}, job).least)}) {
      const ccc::Policy policy{.memory_budget = budget};
      ToolLog log;
      const auto plain = features_of<Exec>(data.columns, {}, policy);
      const auto set = ccc::adjusted(Exec{}, plain, {.covariates = {data.batch, data.depth}, .method = method}, policy);
      CHECK(ccc::select(Exec{}, ccc::all_pairs(set), *job.selection, policy).pairs.size() == 5);
      CHECK(static_cast<std::size_t>(log.peak[Exec::memory_space::name()]) <=
            in_space(ccc::memory_needed(Exec{}, job, policy).peak));
    }
  }
}

TEST_ON_SPACES("rare features that share an object are no discovery, and those that share many are") {
  const Confounded data(1, 1000, 0);
  const auto among = [](int first, int last) { return numeric(1000, [=](int i) { return i >= first && i < last; }); };
  const auto evidence = [&](const Column& x, const Column& y) {
    const auto set =
        ccc::adjusted(Exec{}, features_of<Exec>({x, y}), {.covariates = {data.depth}, .method = ccc::AdjustBy::tables});
    return ccc::select(Exec{}, ccc::all_pairs(set), {.top = 1}).pairs.at(0).evidence;
  };
  for (int first = 0; first < 200; first += 5)
    CHECK(evidence(among(first, first + 3), among(first + 2, first + 4)) < 2.3);  // p = 0.006
  CHECK(evidence(among(0, 10), among(2, 12)) > 10);
}

TEST_ON_SPACES("with gaps each feature is fitted on its own objects") {
  Generator random(3);
  const Column age = random.uniform(400);
  const auto following = [&] {
    return random.with_gaps(numeric(400, [&](int i) { return age.values[i] + 0.3 * random.unit(); }), 0.3);
  };
  const Columns columns{following(), following()};
  CHECK(partial<Exec>(columns, {})[0] > 0.4);
  for (const ccc::AdjustBy method : methods)
    CHECK(partial<Exec>(columns, {.covariates = {{"age", age.values}}, .method = method})[0] < 0.03);
}

TEST_ON_SPACES("adjustments that cannot be made or mixed are refused") {
  const Confounded data(3, 60, 0);
  const auto plain = features_of<Exec>(data.columns);
  const auto by = [&](const ccc::Covariate& covariate) {
    return ccc::adjusted(Exec{}, plain, {.covariates = {data.batch, covariate}});
  };
  CHECK_REJECTS(by({"barcode", data.depth.values, true}), "'barcode' takes the most: 60");
  CHECK_REJECTS(by({"age", Doubles(60, missing)}), "'age' has a missing value");
  CHECK_REJECTS(by({"age", Doubles(59)}), "'age' has 59 values");
  CHECK_REJECTS(ccc::cross_pairs(plain, by(data.depth)), "not adjusted alike");
  CHECK_REJECTS(compute<Exec>(ccc::all_pairs(by(data.depth)), {}, {99}), "cannot be shuffled");
  const auto two = features_of<Exec>({Generator(1).categories(60, 3), Generator(2).categories(60, 2)});
  const auto by_ranks = ccc::adjusted(Exec{}, two, {.covariates = {data.batch}, .method = ccc::AdjustBy::ranks});
  CHECK_REJECTS(compute<Exec>(ccc::all_pairs(by_ranks)), "two categorical features");
}
