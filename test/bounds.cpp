// Support, and selecting by other coefficients.
#include "selections.hpp"

namespace {

Doubles mean_ranks(const Doubles& values) {
  Doubles ranks;
  for (const double value : values) {
    double rank = 0;
    for (const double other : values) rank += other < value ? 1 : other == value ? 0.5 : 0;
    ranks.push_back(rank);
  }
  return ranks;
}

double plain_correlation(const Column& x, const Column& y, ccc::Correlation kind) {
  Doubles a;
  Doubles b;
  for (std::size_t i = 0; i < x.values.size(); ++i) {
    if (!std::isnan(x.values[i] + y.values[i])) a.push_back(x.values[i]), b.push_back(y.values[i]);
  }
  if (kind == ccc::Correlation::spearman) a = mean_ranks(a), b = mean_ranks(b);
  const auto product = [](const Doubles& u, const Doubles& v) {
    double sum = 0;
    for (std::size_t i = 0; i < u.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) sum += (u[i] - u[j]) * (v[i] - v[j]);
    }
    return sum;
  };
  if (x.is_categorical || y.is_categorical || a.size() < 3) return missing;
  return product(a, b) / std::sqrt(product(a, a) * product(b, b));
}

template <class Exec>
auto valued_features(const Columns& columns) {
  ccc::Options options{.keeps_values = true};
  for (std::int64_t i = 0; i < std::ssize(columns); ++i) {
    if (columns[i].is_categorical) options.categorical.push_back(i);
  }
  return ccc::partition(Exec{}, matrix_of(columns), options);
}

Columns bounded_mix() {
  Generator random(70);
  Columns columns = random.full_mix(60);
  for (const Column& column : random.numeric_mix(25, 60)) columns.push_back(column);
  return columns;
}

}  // namespace

TEST_ON_SPACES("pairs with too few objects, and features with too few nonzeros, are undefined") {
  Generator random(71);
  Columns columns = random.numeric_mix(20, 50);
  for (int i = 0; i < 20; i += 2) columns[i] = random.with_gaps(columns[i], 0.04 * i);
  const auto nonzero = [&](std::int64_t i) {
    return std::count_if(columns[i].values.begin(), columns[i].values.end(), [](double v) { return std::abs(v) > 0; });
  };
  const auto pairs = ccc::all_pairs(ccc::partition(Exec{}, matrix_of(columns), {.min_objects = 25, .min_nonzero = 12}));
  auto expected = expected_all_pairs(columns);
  std::int64_t defined = 0;
  for (std::int64_t i = 0; i < pairs.size(); ++i) {
    if (expected[i].objects < 25 || std::min(nonzero(pairs[i].x), nonzero(pairs[i].y)) < 12)
      expected[i] = {missing, expected[i].objects, 0, 0};
    defined += std::isnan(expected[i].value) ? 0 : 1;
  }
  REQUIRE((defined > 20 && defined < 150));
  for (const ccc::Policy& policy : every_policy<Exec>()) check_results(compute<Exec>(pairs, policy), expected);
  CHECK(ccc::count_p_values(Exec{}, pairs, {5}).tests() == defined);
  CHECK_REJECTS(ccc::partition(Exec{}, matrix_of(columns), {.min_objects = 2}), "min_objects must be at least 3");
}

TEST_ON_SPACES("correlations are those of a pair's complete objects") {
  const Columns columns = bounded_mix();
  const auto pairs = ccc::all_pairs(valued_features<Exec>(columns));
  for (const auto kind : {ccc::Correlation::pearson, ccc::Correlation::spearman}) {
    const Doubles values = ccc::correlations(Exec{}, pairs, kind);
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      const double expected = plain_correlation(columns[pairs[i].x], columns[pairs[i].y], kind);
      CHECK((std::isnan(expected) ? std::isnan(values[i]) : std::abs(values[i] - expected) < 1e-13));
    }
    using Host = Kokkos::DefaultHostExecutionSpace;
    CHECK(same_bits(values, ccc::correlations(Host{}, ccc::all_pairs(valued_features<Host>(columns)), kind)));
  }
  CHECK_REJECTS(ccc::correlations(Exec{}, ccc::all_pairs(features_of<Exec>(columns)), ccc::Correlation::pearson),
                "keeps_values");
}

TEST_ON_SPACES("bounds select what a filter on the whole matrices would") {
  const auto features = valued_features<Exec>(bounded_mix());
  const ccc::PermutationOptions permutations{300};
  for (const auto& pairs : {ccc::all_pairs(features), ccc::cross_pairs(features, features)}) {
    const auto closed = every_pair<Exec>(pairs);
    const auto drawn = every_pair<Exec>(pairs, permutations);
    const Doubles r = ccc::correlations(Exec{}, pairs, ccc::Correlation::pearson);
    const Doubles rho = ccc::correlations(Exec{}, pairs, ccc::Correlation::spearman);
    Doubles sizes;
    for (const double value : r) {
      if (!std::isnan(value)) sizes.push_back(std::abs(value));
    }
    std::sort(sizes.begin(), sizes.end());
    const double exact_end = sizes[sizes.size() * 3 / 4];
    for (const ccc::Selection& selection :
         {ccc::Selection{.top = 12, .max_pearson = 0.2, .max_spearman = 0.2},
          {.max = 0.3, .min_pearson = exact_end},
          {.min = 0.03, .max_pearson = exact_end, .min_spearman = 0.1},
          {.top = 30, .skips_self = true},
          {.fdr = 0.5, .p_values = permutations, .max_pearson = 0.6, .skips_self = true},
          {.fdr = 0.5, .max_pearson = 0.6, .skips_self = true},
          {.top = 9, .p_values = permutations, .max = 0.5}}) {
      const auto holds = [](double value, std::optional<double> least, std::optional<double> most) {
        return (!least || std::abs(value) >= *least) && (!most || std::abs(value) <= *most);
      };
      const auto expected =
          select_by_sorting(selection.p_values ? drawn : closed, selection, true, [&](std::int64_t i) {
            return holds(r[i], selection.min_pearson, selection.max_pearson) &&
                   holds(rho[i], selection.min_spearman, selection.max_spearman);
          });
      REQUIRE(!expected.empty());
      check_same_pairs(ccc::select(Exec{}, pairs, selection).pairs, expected);
      check_same_pairs(select_by_parts<Exec>(pairs, selection, 3).pairs, expected);
    }
  }
  CHECK_REJECTS(ccc::select(Exec{}, ccc::all_pairs(features), {.max_pearson = 2}), "from 0 to 1");
}

TEST_CASE("the FDR level holds for a bounded list") {
  using Exec = Kokkos::DefaultExecutionSpace;
  double false_shares = 0;
  std::size_t found = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Generator random(700 + seed);
    Columns columns{random.uniform(100)};
    const auto add = [&](const auto& formula) { columns.push_back(numeric(100, formula)); };
    while (columns.size() < 20) add([&](int i) { return columns[0].values[i] + 0.3 * random.unit(); });
    while (columns.size() < 40) columns.push_back(random.uniform(100));
    while (columns.size() < 44) add([&](int i) { return std::abs(columns[columns.size() - 20].values[i] - 0.5); });
    const ccc::Selected selected =
        ccc::select(Exec{}, ccc::all_pairs(valued_features<Exec>(columns)),
                    {.fdr = 0.1,
                     .p_values = ccc::PermutationOptions{.permutations = 9999, .seed = std::uint64_t(seed)},
                     .max_pearson = 0.3,
                     .max_spearman = 0.3});
    for (const ccc::SelectedPair& pair : selected.pairs)
      false_shares += pair.y >= 40 && pair.x == pair.y - 20 ? 0 : 1.0 / static_cast<double>(selected.pairs.size());
    found += selected.pairs.size();
  }
  CHECK(found > 60);
  CHECK(false_shares / 20 < 0.15);  // 0.1, and the noise of 20 lists
}
