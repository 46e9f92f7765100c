// Coefficients within groups of objects.
#include "selections.hpp"

namespace {

using Labels = std::vector<std::int32_t>;

Column within(const Column& column, const Labels& labels, int group) {
  Column part{{}, column.is_categorical};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == group) part.values.push_back(column.values[i]);
  }
  return part;
}

oracle::Result combined_by_hand(const Column& x, const Column& y, const Labels& labels, ccc::Combine combine) {
  Doubles values;
  volatile double weighted = 0;  // and so never fused with its product
  int objects = 0;
  bool lacks_a_group = false;
  for (int group = 0; group <= *std::max_element(labels.begin(), labels.end()); ++group) {
    if (std::count(labels.begin(), labels.end(), group) < 3) continue;
    const oracle::Result own = oracle::coefficient(within(x, labels, group), within(y, labels, group));
    lacks_a_group |= std::isnan(own.value) && own.objects >= 3 && combine != ccc::Combine::mean;
    if (std::isnan(own.value)) continue;
    values.push_back(own.value);
    const volatile double product = own.objects * own.value;
    weighted = weighted + product;
    objects += own.objects;
  }
  if (lacks_a_group || values.size() < (combine == ccc::Combine::range ? 2U : 1U)) return {missing, objects, 0, 0};
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double spread = combine == ccc::Combine::min ? *least : *most - *least;
  return {combine == ccc::Combine::mean ? weighted / objects : spread, objects, 0, 0};
}

/// Groups of unequal sizes, one that is too small, one that is empty, and objects without any.
Labels uneven_labels(int objects) {
  Generator random(80);
  Labels labels{4, 4};
  while (std::ssize(labels) < objects) labels.push_back(std::array{0, 0, 0, 0, 1, 1, 3, -1}[random.below(8)]);
  return labels;
}

}  // namespace

TEST_ON_SPACES("groups combine the coefficients that their objects give by hand") {
  const Columns columns = Generator(81).full_mix(200);
  const Labels labels = uneven_labels(200);
  for (const auto combine : {ccc::Combine::mean, ccc::Combine::min, ccc::Combine::range}) {
    const auto features = ccc::grouped(Exec{}, features_of<Exec>(columns), labels, combine);
    for (const auto& pairs : {ccc::all_pairs(features), ccc::cross_pairs(features, features).range(5, 99),
                              ccc::listed_pairs(features, {{1, 0}, {6, 9}})}) {
      std::vector<oracle::Result> expected;
      for (std::int64_t i = 0; i < pairs.size(); ++i)
        expected.push_back(combined_by_hand(columns[pairs[i].x], columns[pairs[i].y], labels, combine));
      for (const ccc::Policy& policy : every_policy<Exec>()) check_results(compute<Exec>(pairs, policy), expected);
      const ccc::SelectedPair best = ccc::select(Exec{}, pairs, {.top = 1}).pairs.at(0);
      for (const double other : compute<Exec>(pairs.informative()).values) CHECK(!(other > best.coefficient));
    }
    CHECK((ccc::in_group(features, 3) && !ccc::in_group(features, 2) && !ccc::in_group(features, 4)));
  }
}

TEST_ON_SPACES("a sparse matrix has the groups of the dense one") {
  Generator random(82);
  Columns columns;
  std::vector<int> offsets{0};
  std::vector<int> indices;
  Doubles values;

  while (columns.size() < 12) {
    columns.push_back(numeric(150, [&](int) { return random.below(3) > 0 ? 0 : random.below(9) - 2; }));
    columns.back().values[columns.size() / 6] = missing;
    for (int i = 0; i < 150; ++i) {
      const double value = columns.back().values[i];
      if (value != 0) indices.push_back(i), values.push_back(value);
    }
    offsets.push_back(static_cast<int>(values.size()));
  }
  const ccc::Options options{.keeps_values = true};
  const auto dense = ccc::partition(Exec{}, matrix_of(columns), options);
  const auto sparse = ccc::partition(Exec{}, ccc::sparse_by_feature(12, 150, offsets, indices, values), options);

  const auto by_groups = [](const auto& features) {
    return compute<Exec>(ccc::all_pairs(ccc::grouped(Exec{}, features, uneven_labels(150))), {}, {40});
  };
  CHECK(same_bits(by_groups(sparse).values, by_groups(dense).values));
  CHECK(same_bits(by_groups(sparse).p_values, by_groups(dense).p_values));
  for (const auto kind : {ccc::Correlation::pearson, ccc::Correlation::spearman}) {
    CHECK(same_bits(ccc::correlations(Exec{}, ccc::all_pairs(sparse), kind),
                    ccc::correlations(Exec{}, ccc::all_pairs(dense), kind)));
    Columns by_hand;
    for (const Column& column : columns) by_hand.push_back(within(column, uneven_labels(150), 0));
    const Doubles expected =
        ccc::correlations(Exec{}, ccc::all_pairs(ccc::partition(Exec{}, matrix_of(by_hand), options)), kind);
    CHECK(std::none_of(expected.begin(), expected.end(), [](double r) { return std::isnan(r); }));
    for (const auto& features : {sparse, dense}) {
      const auto group = ccc::in_group(ccc::grouped(Exec{}, features, uneven_labels(150)), 0);
      CHECK(same_bits(ccc::correlations(Exec{}, ccc::all_pairs(group.value()), kind), expected));
    }
  }
}

TEST_ON_SPACES("a draw by groups is the weighted mean of independent shuffles") {
  const Labels labels = [] {
    Labels sizes(30, 0);
    sizes.resize(80, 2);
    return sizes;
  }();
  const auto pair = ccc::all_pairs(ccc::grouped(Exec{}, features_of<Exec>({ramp(80), ramp(80)}), labels));
  const Doubles null = ccc::null_distribution(Exec{}, pair, 0, {.permutations = 30, .seed = 6});
  for (std::uint32_t draw = 0; draw < 30; ++draw) {
    const auto weighted = [&](std::uint32_t group, int objects) {
      std::vector<std::uint32_t> order(objects);
      ccc::detail::Shuffle(6, draw, group).grow(objects, order.data());
      Column moved = ramp(objects);
      for (int i = 0; i < objects; ++i) moved.values[order[i]] = i;
      const volatile double product = objects * oracle::coefficient(ramp(objects), moved).value;
      return product;
    };
    CHECK(null[draw] == (weighted(0, 30) + weighted(2, 50)) / 80);
  }
}

TEST_ON_SPACES("p-values by groups follow their null, and one group gives the ungrouped ones") {
  const auto features = features_of<Exec>(Generator(83).full_mix(90));
  const ccc::PermutationOptions options{60};
  CHECK(same_bits(compute<Exec>(ccc::all_pairs(ccc::grouped(Exec{}, features, Labels(90, 0))), {}, options).p_values,
                  compute<Exec>(ccc::all_pairs(features), {}, options).p_values));
  const auto pairs = ccc::all_pairs(ccc::grouped(Exec{}, features, uneven_labels(90)));
  const Computed computed = compute<Exec>(pairs, {}, options);
  for (std::int64_t i = 0; i < pairs.size(); ++i) {
    if (std::isnan(computed.values[i])) continue;
    double reached = 1;
    for (const double draw : ccc::null_distribution(Exec{}, pairs, i, options)) reached += draw >= computed.values[i];
    CHECK(computed.p_values[i] == reached / 61);
  }
  const ccc::Selection selection{.fdr = 0.6, .p_values = ccc::PermutationOptions{999}};
  const auto expected = select_by_sorting(every_pair<Exec>(pairs, {999}, true), selection, true);
  REQUIRE(expected.size() > 1);
  check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
  check_same_pairs(select_by_parts<Exec>(pairs, selection, 3).pairs, expected);
  check_same_selection(
      ccc::select(Exec{}, pairs, {.fdr = 0.6}),
      ccc::select(Exec{}, pairs, {.fdr = 0.6, .p_values = ccc::PermutationOptions{ccc::auto_permutations}}));
  CHECK_REJECTS(evidence_of<Exec>(pairs), "no closed form");
}

TEST_CASE("p-values by groups are calibrated where only the group links two features") {
  using Exec = Kokkos::DefaultExecutionSpace;
  Generator random(84);
  Labels labels;
  for (int i = 0; i < 120; ++i) labels.push_back(i % 3);
  Columns columns;
  while (columns.size() < 60) columns.push_back(numeric(120, [&](int i) { return labels[i] + random.below(4); }));
  const auto share_below = [](const ccc::Features<>& features, double level) {
    const Doubles p = compute<Exec>(ccc::all_pairs(features), {}, {1999}).p_values;
    return static_cast<double>(std::count_if(p.begin(), p.end(), [&](double v) { return v <= level; })) / 1770;
  };
  const auto features = features_of<Exec>(columns);
  CHECK(share_below(features, 0.05) > 0.5);
  CHECK(std::abs(share_below(ccc::grouped(Exec{}, features, labels), 0.05) - 0.05) < 0.02);
  CHECK(std::abs(share_below(ccc::grouped(Exec{}, features, labels), 0.5) - 0.5) < 0.05);
}

TEST_ON_SPACES("support holds in each group, and a min needs it in all") {
  Labels labels(20, 0);
  labels.resize(60, 1);
  // Three nonzeros of 20, and five of 40.
  const Column rare = numeric(60, [](int i) { return i < 3 ? i - 5 : i >= 55 ? i : 0; });
  const auto defined = [&](const ccc::Options& options, ccc::Combine combine) {
    const auto whole = ccc::partition(Exec{}, matrix_of({rare, ramp(60)}), options);
    const Computed pair = compute<Exec>(ccc::all_pairs(ccc::grouped(Exec{}, whole, labels, combine)));
    return std::isnan(pair.values[0]) ? 0 : pair.details[0].objects;
  };
  CHECK(defined({.min_nonzero = 3}, ccc::Combine::min) == 60);
  CHECK(defined({.min_nonzero = 4}, ccc::Combine::min) == 0);
  CHECK(defined({.min_nonzero = 4}, ccc::Combine::mean) == 40);
  CHECK(defined({.min_nonzero_share = 0.15}, ccc::Combine::mean) == 20);
}

TEST_ON_SPACES("groups that cannot be used are refused") {
  const auto features = features_of<Exec>({ramp(6), ramp(6)});
  const Labels halves{0, 0, 0, 1, 1, 1};
  CHECK_REJECTS(ccc::grouped(Exec{}, features, {0, 1}), "2 group labels, but 6 objects");
  CHECK_REJECTS(ccc::grouped(Exec{}, features, {0, 0, 1, 1, 2, 2}), "no group has the 3 objects");
  CHECK_REJECTS(ccc::cross_pairs(features, ccc::grouped(Exec{}, features, halves)), "group");
  CHECK_REJECTS(compute<Exec>(ccc::all_pairs(ccc::grouped(Exec{}, features, halves, ccc::Combine::min)), {}, {9}),
                "mean");
}
