#include "support.hpp"

namespace {

/// Negative cluster counts are not checked.
template <class Exec>
void check_known(const Column& x, const Column& y, double value, int k_x = -1, int k_y = -1) {
  const auto pair = ccc::all_pairs(features_of<Exec>({x, y}));
  CHECK(oracle::coefficient(x, y).value == value);
  for (const ccc::Policy& policy : every_policy<Exec>()) {
    INFO(describe(policy));
    const Computed result = compute<Exec>(pair, policy);
    CHECK(same_bits(result.values[0], value));
    if (k_x >= 0) CHECK((result.details[0].k_x == k_x && result.details[0].k_y == k_y));
  }
}

}  // namespace

TEST_ON_SPACES("the reference's answers for numeric pairs") {
  check_known<Exec>(ramp(36), numeric(36, [](int i) { return i / 6 % 2; }), 0.2644199611147116);
  check_known<Exec>(ramp(101), numeric(101, [](int i) { return -i; }), 0.9603921568627451);
  check_known<Exec>(ramp(100), numeric(100, [](int i) { return (i - 49.5) * (i - 49.5); }), 0.5925925925925926, 10, 5);
  check_known<Exec>(ramp(100), ramp(100), 1, 2, 2);
  check_known<Exec>(ramp(7), {{3, 5, 0, 6, 1, 2, 4}}, 0, 3, 2);
  check_known<Exec>(numeric(100, [](int i) { return std::max(0, i - 79); }), ramp(100), 0.2037533512064343);
  check_known<Exec>(ramp(100), numeric(100, [](int i) { return i % 5 == 0 ? missing : i; }), 1);
}

TEST_ON_SPACES("the reference's answers for categorical pairs") {
  check_known<Exec>(labelled(500, [](int i) { return i % 50; }), labelled(500, [](int i) { return i % 25; }),
                    0.6338958180484225, 50, 25);
  check_known<Exec>(ramp(200), labelled(200, [](int i) { return (17 * i * i + i) % 211 % 20; }), 0.005575204317932008);
  check_known<Exec>(ramp(8), labelled(8, [](int i) { return i / 4; }), 1);
  check_known<Exec>(ramp(8), labelled(8, [](int i) { return i % 2; }), 0);
  const Column constant = labelled(30, [](int) { return 4; });
  const Column distinct{ramp(30).values, true};
  check_known<Exec>(constant, ramp(30), 0);
  check_known<Exec>(distinct, ramp(30), 0);
  check_known<Exec>(constant, constant, 1);
  check_known<Exec>(distinct, distinct, 1);
}

TEST_ON_SPACES("a constant feature gives NaN") {
  const Columns rows{ramp(20), numeric(20, [](int) { return 0; }), numeric(20, [](int i) { return i * i; })};
  const Computed result = compute<Exec>(ccc::all_pairs(features_of<Exec>(rows)), {}, {.permutations = 9});
  CHECK(same_bits(result.values, {missing, 1, missing}));
  CHECK(same_bits(result.p_values, {missing, 0.1, missing}));
}

TEST_ON_SPACES("the ARI of a million labels") {
  std::vector<int> a(1'000'000);
  std::vector<int> b(a.size());
  for (int i = 0; i < std::ssize(a); ++i) a[i] = i % 2, b[i] = i % 10 == 0 ? 1 - a[i] : a[i];
  CHECK(ccc::adjusted_rand_index(Exec{}, a, b) == 0.6399996543993226);
}

TEST_CASE("calls on the default space") {
  const Doubles x = ramp(100).values;
  CHECK(ccc::coefficient(std::span(x), x) == 1);
  CHECK(ccc::p_value(x, x, {.permutations = 99}).p_value == 0.01);
  CHECK(ccc::adjusted_rand_index(std::vector{0, 0, 1, 1}, std::vector{0, 1, 0, 1}) == -0.5);
  CHECK(ccc::contingency_table(std::vector{0, 0, 1}, std::vector{5, 5, 5}).counts == std::vector<std::int64_t>{2, 1});
  CHECK(ccc::explain(x, x).x.cuts == Doubles{49});
}

TEST_CASE("pair indices are 64-bit") {
  CHECK(ccc::pair_count(92'683) == 4'295'022'903);
  CHECK(ccc::condensed_pair(92'683, 4'295'022'902) == ccc::PairIndex{92'681, 92'682});
  Generator random(1);
  for (const std::int64_t features : {std::int64_t{2}, std::int64_t{65'537}, ccc::max_features}) {
    for (int trial = 0; trial < 300; ++trial) {
      const std::int64_t x = trial == 0 ? 0 : random.below(static_cast<int>(features - 1));
      for (const ccc::PairIndex pair : {ccc::PairIndex{x, x + 1}, ccc::PairIndex{x, features - 1}}) {
        CHECK(ccc::condensed_pair(features, ccc::condensed_index(features, pair)) == pair);
      }
    }
  }
}
