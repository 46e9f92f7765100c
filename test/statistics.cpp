// Evidence that the p-values are right. Seeds are fixed, and bounds are 4 standard errors unless stated.
#include "support.hpp"

#include <map>

namespace {

double standard_error(double p, double draws) { return std::sqrt(p * (1 - p) / draws); }

template <class Exec>
double library_p(const Column& x, const Column& y, std::int64_t permutations, const std::vector<int>& k_list = {}) {
  return compute<Exec>(ccc::all_pairs(features_of<Exec>({x, y}, k_list)), {}, {permutations, 5}).p_values[0];
}

double enumerated_p(const Column& x, Column y) {
  const double observed = oracle::coefficient(x, y).value;
  std::sort(y.values.begin(), y.values.end());
  double reaching = 0;
  double all = 0;
  do {
    reaching += oracle::coefficient(x, y).value >= observed ? 1 : 0;
    ++all;
  } while (std::next_permutation(y.values.begin(), y.values.end()));
  return reaching / all;
}

}  // namespace

TEST_CASE("every order of five objects is drawn equally often") {
  std::map<std::array<std::uint32_t, 5>, int> seen;
  for (std::uint32_t permutation = 0; permutation < 120'000; ++permutation) {
    std::array<std::uint32_t, 5> order{};
    ccc::detail::Shuffle(0, permutation).grow(5, order.data());
    ++seen[order];
  }
  double chi_square = 0;
  for (const auto& [order, count] : seen) chi_square += (count - 1000.0) * (count - 1000.0) / 1000;
  CHECK(seen.size() == 120);
  CHECK(std::abs(chi_square - 119) < 4 * std::sqrt(2 * 119));
}

TEST_ON_SPACES("p-values agree with complete enumeration") {
  const Column halves = labelled(8, [](int i) { return i / 4; });
  CHECK(enumerated_p(ramp(8), halves) == 2.0 / 70);
  const std::vector<std::pair<Column, Column>> cases{{ramp(8), halves},
                                                     {ramp(7), {{1, 0, 2, 5, 3, 6, 4}}},
                                                     {{{0, 0, 0, 1, 1, 2, 3, 3}}, {{0, 0, 1, 0, 2, 2, 2, 5}}},
                                                     {{{0, 0, 1, 1, 2, 2}, true}, {{0, 0, 1, 1, 1, 2}, true}},
                                                     {ramp(4), ramp(4)}};
  for (const auto& [x, y] : cases) {
    const double exact = enumerated_p(x, y);
    CHECK(std::abs(library_p<Exec>(x, y, 20'000) - exact) < 4 * standard_error(exact, 20'000));
  }
  CHECK(library_p<Exec>(ramp(8), labelled(8, [](int i) { return i % 2; }), 99) == 1);
}

TEST_ON_SPACES("p-values agree with permuting the raw data") {
  Generator random(22);
  const std::vector<std::tuple<Column, Column, std::vector<int>>> cases{
      {random.zero_heavy(60, 0.8), random.tied(60, 5), {}},
      {ramp(200), labelled(200, [](int i) { return (17 * i * i + i) % 211 % 20; }), {}},
      {random.uniform(80), random.uniform(80), {2, 16}},
      {random.uniform(80), random.categories(80, 17), {2, 17}}};
  constexpr int draws = 1500;
  for (const auto& [x, y, k_list] : cases) {
    const double observed = oracle::coefficient(x, y, k_list).value;
    Column moved = y;
    double reaching = 0;
    for (int draw = 0; draw < draws; ++draw) {
      random.shuffle(moved.values);
      reaching += oracle::coefficient(x, moved, k_list).value >= observed ? 1 : 0;
    }
    const double p = library_p<Exec>(x, y, 10 * draws, k_list);
    CHECK(std::abs(p - reaching / draws) <= 4 * standard_error(p, draws / 1.1));
  }
}

TEST_ON_SPACES("p-values are calibrated under independence") {
  Generator random(23);
  constexpr int objects = 200;
  constexpr int tests = 1500;
  constexpr int permutations = 3999;
  const Column zeros = numeric(objects, [](int i) { return std::max(0, i - 179); });
  for (const Column& model : {ramp(objects), zeros, labelled(objects, [](int i) { return i % 40; })}) {
    Columns columns(2 * std::size_t{tests}, model);
    std::vector<ccc::PairIndex> list;
    for (Column& column : columns) random.shuffle(column.values);
    for (std::int64_t i = 0; i < tests; ++i) list.push_back({2 * i, 2 * i + 1});
    const auto pairs = ccc::listed_pairs(features_of<Exec>(columns), list);
    const Doubles p = compute<Exec>(pairs, {}, {permutations}).p_values;
    for (const double level : {0.01, 0.05, 0.3}) {
      // A discrete null attains only some levels, and is exact at those.
      double attained = 0;
      for (const double value : p) attained = value <= level ? std::max(attained, value) : attained;
      const auto rate =
          static_cast<double>(std::count_if(p.begin(), p.end(), [&](double value) { return value <= level; })) / tests;
      const double error = std::hypot(standard_error(level, tests), standard_error(level, permutations));
      CHECK(attained > 0);
      CHECK(std::abs(rate - attained) < 4 * error);
    }
  }
}

TEST_ON_SPACES("p-values at 150,000 objects") {
  Generator random(24);
  const Column x = random.uniform(150'000);
  const Column faint = numeric(150'000, [&](int i) { return x.values[i] + 30 * random.unit(); });
  const auto pairs = ccc::all_pairs(features_of<Exec>({x, faint, random.uniform(150'000)}));
  const Computed result = compute<Exec>(pairs, {}, {.permutations = 49});
  CHECK(result.p_values[0] == 0.02);
  CHECK(result.p_values[1] > 0.02);
  const Doubles null = ccc::null_distribution(Exec{}, pairs, 1, {.permutations = 49});
  CHECK(*std::max_element(null.begin(), null.end()) < 2e-4);  // about 20 / n
  CHECK(*std::min_element(null.begin(), null.end()) > 0);
}
