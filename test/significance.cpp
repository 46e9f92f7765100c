#include "support.hpp"

namespace {

/// The null as the docs define it: one sorted feature against the other in the seeded orders.
Doubles documented_null(Column fixed, Column shuffled, const ccc::PermutationOptions& options,
                        const std::vector<int>& k_list = {}) {
  std::sort(fixed.values.begin(), fixed.values.end());
  std::sort(shuffled.values.begin(), shuffled.values.end());
  const auto objects = static_cast<std::uint32_t>(fixed.values.size());
  Doubles null;
  for (std::uint32_t permutation = 0; permutation < options.permutations; ++permutation) {
    std::vector<std::uint32_t> order(objects);
    ccc::detail::Shuffle(options.seed, permutation).grow(objects, order.data());
    Column moved = shuffled;
    for (std::uint32_t i = 0; i < objects; ++i) moved.values[order[i]] = shuffled.values[i];
    null.push_back(oracle::coefficient(fixed, moved, k_list).value);
  }
  return null;
}

template <class Exec>
double p_value_alone(const Column& x, const Column& y, const ccc::PermutationOptions& permutations,
                     const std::vector<int>& k_list = {}) {
  ccc::Options options;
  if (!k_list.empty()) options.k = k_list;
  if (x.is_categorical) options.categorical.push_back(0);
  if (y.is_categorical) options.categorical.push_back(1);
  return ccc::p_value(Exec{}, x.values, y.values, permutations, options).p_value;
}

}  // namespace

TEST_CASE("Philox4x32-10 gives its published test vectors") {
  const auto words = [](ccc::detail::PhiloxBlock counter, std::uint64_t key) {
    return std::to_array(ccc::detail::philox(counter, key).words);
  };
  using Words = std::array<std::uint32_t, 4>;
  CHECK(words({{0, 0, 0, 0}}, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(words({{~0U, ~0U, ~0U, ~0U}}, ~0ULL) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(words({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822) ==
        Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_ON_SPACES("one seed gives these p-values everywhere") {
  const Columns columns{ramp(200), labelled(200, [](int i) { return (17 * i * i + i) % 211 % 20; }),
                        numeric(200, [](int i) { return i * i * i % 199; }),
                        numeric(200, [](int i) { return i % 7 == 0 ? missing : std::max(0, i * i % 103 - 70); })};
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
  // From the method in docs/significance.md, carried out in Python around ccc-coef 0.2.2.
  const Doubles pinned{0.459, 0.06, 1.0, 0.509, 1.0, 0.877};
  for (const ccc::Policy& policy : every_policy<Exec>()) {
    CHECK(compute<Exec>(pairs, policy, {.permutations = 999, .seed = 1}).p_values == pinned);
  }
  CHECK(compute<Exec>(pairs, {}, {.permutations = 999, .seed = 2}).p_values != pinned);
}

TEST_ON_SPACES("a null is the oracle's coefficient on the seeded shuffles") {
  Generator random(18);
  const ccc::PermutationOptions options{.permutations = 70, .seed = 0xfedcba9876543210};
  const Column by_size = labelled(101, [](int i) { return i < 60 ? 0 : 1 + (i >= 90); });
  for (const Column& shuffled : {random.uniform(101), random.zero_heavy(101, 0.05), by_size}) {
    const Column fixed = shuffled.is_categorical ? random.tied(101, 9) : shuffled;
    const Doubles expected = documented_null(fixed, shuffled, options);
    const auto pair = ccc::all_pairs(features_of<Exec>({shuffled, fixed}));
    for (const ccc::Policy& policy : every_policy<Exec>()) {
      CHECK(same_bits(ccc::null_distribution(Exec{}, pair, 0, options, policy), expected));
    }
  }
}

TEST_ON_SPACES("a null keeps the k that its pair's complete objects allow") {
  const ccc::PermutationOptions options{.permutations = 20, .seed = 5};
  for (const std::vector<int>& k_list :
       {std::vector<int>{}, k_up_to(10), k_up_to(13), {2, 3, 4, 5, 6, 7, 8, 9, 10, 50}}) {
    for (const int complete : {3, 10, 11, 12, 40, 50, 51}) {
      const Doubles expected = documented_null(ramp(complete), ramp(complete), options, k_list);
      const Column gapped = numeric(100, [=](int i) { return i < complete ? i : missing; });
      const auto pair = ccc::all_pairs(features_of<Exec>({ramp(100), gapped}, k_list));
      for (const ccc::Policy& policy : every_policy<Exec>(false)) {
        INFO(describe(policy), ", ", complete, " complete objects, ", k_list.size(), " listed k");
        CHECK(same_bits(ccc::null_distribution(Exec{}, pair, 0, options, policy), expected));
      }
    }
  }
}

TEST_ON_SPACES("a p-value depends on its pair alone") {
  Generator random(19);
  const ccc::PermutationOptions options{.permutations = 40, .seed = 3};
  for (const std::vector<int>& k_list : {std::vector<int>{}, {3, 16}, {2, 17, 50}}) {
    Columns columns = random.full_mix(95);
    const bool fits_local = k_list.size() < 3;
    if (!fits_local) columns.push_back(labelled(95, [](int i) { return i % 88; }));
    const auto features = features_of<Exec>(columns, k_list);
    const auto pairs = ccc::all_pairs(features);
    const Computed whole = compute<Exec>(pairs, {}, options);
    check_results(whole, expected_all_pairs(columns, k_list));

    std::vector<ccc::PairIndex> swapped;
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      swapped.push_back({pairs[i].y, pairs[i].x});
      const Doubles null = ccc::null_distribution(Exec{}, pairs, i, options);
      const auto reaching =
          std::count_if(null.begin(), null.end(), [&](double value) { return value >= whole.values[i]; });
      CHECK(
          same_bits(whole.p_values[i], std::isnan(whole.values[i]) ? missing : static_cast<double>(1 + reaching) / 41));
      if (std::isnan(whole.values[i])) continue;

      // By hand: without the incomplete objects, in reverse, and with the categories renamed.
      Column x{{}, columns[pairs[i].x].is_categorical};
      Column y{{}, columns[pairs[i].y].is_categorical};
      for (int object = 94; object >= 0; --object) {
        const double a = columns[pairs[i].x].values[object];
        const double b = columns[pairs[i].y].values[object];
        if (std::isnan(a) || std::isnan(b)) continue;
        x.values.push_back(x.is_categorical ? -a : a);
        y.values.push_back(b);
      }
      CHECK(p_value_alone<Exec>(x, y, options, k_list) == whole.p_values[i]);
    }
    CHECK(same_bits(compute<Exec>(ccc::listed_pairs(features, swapped), {}, options).p_values, whole.p_values));
    for (const ccc::Policy& policy : every_policy<Exec>(fits_local)) {
      CHECK(same_bits(compute<Exec>(pairs, policy, options).p_values, whole.p_values));
    }
  }
}

TEST_ON_SPACES("batches, caches and counting paths never change a p-value") {
  const auto features = features_of<Exec>(Generator(20).numeric_mix(40, 60));
  const auto pairs = ccc::all_pairs(features);
  const ccc::PermutationOptions options{.permutations = 30};
  const Doubles expected = compute<Exec>(pairs, {}, options).p_values;
  for (const ccc::Policy& policy : every_policy<Exec>())
    CHECK(same_bits(compute<Exec>(pairs, policy, options).p_values, expected));
  const ccc::Policy tightest =
      tightest_policy<Exec>([&](const ccc::Policy& policy) { compute<Exec>(pairs, policy, options); });
  for (const std::size_t extra : {30'000, 100'000, 1'000'000}) {
    CHECK(
        same_bits(compute<Exec>(pairs, {.memory_budget = tightest.memory_budget + extra}, options).p_values, expected));
  }
  CHECK(same_bits(compute<Exec>(pairs.range(100, 110), tightest, options).p_values,
                  Doubles(expected.begin() + 100, expected.begin() + 110)));
}

TEST_ON_SPACES("q-values") {
  Doubles p{0.01, missing, 0.04, 0.03};
  ccc::q_values(Exec{}, view_of(p), view_of(p), 99);
  CHECK(same_bits(p, {0.03, missing, 0.04, 0.04}));
  CHECK_REJECTS(ccc::q_values(Exec{}, view_of(p), view_of(p), 6),
                "3 of the values are not p-values from 6 permutations");

  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(21).full_mix(40)));
  for (const std::int64_t permutations : {30, 1500}) {
    Doubles p_values = compute<Exec>(pairs, {}, {permutations}).p_values;
    const Doubles expected = oracle::benjamini_hochberg(p_values);
    const Kokkos::View<double*, Exec> q("test::q", pairs.size());
    ccc::q_values(Exec{}, on_space<Exec>(view_of(p_values)), q, permutations);
    const auto host = on_host(q);
    CHECK(same_bits(Doubles(host.data(), host.data() + host.size()), expected));
    ccc::PValueCounts counts = ccc::count_p_values(Exec{}, pairs.part(0, 2), {permutations});
    counts.merge(ccc::count_p_values(Exec{}, pairs.part(1, 2), {permutations}));
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(same_bits(counts.q_value(p_values[i]), expected[i]));
  }
}

TEST_ON_SPACES("a few q-values at many permutations take little memory") {
  constexpr std::int64_t permutations = 99'999'999;
  const Doubles p_values{0.5, 3e-8, missing, 1, 1e-8, 3e-8, 0.25};
  const Kokkos::View<double*, Exec> q("test::q", p_values.size());
  const auto run = [&](Doubles given, const ccc::Policy& policy) {
    ccc::q_values(Exec{}, on_space<Exec>(view_of(given)), q, permutations, policy);
    const auto host = on_host(q);
    return Doubles(host.data(), host.data() + host.size());
  };
  CHECK(same_bits(run(p_values, {.memory_budget = 1000, .host_memory_budget = 1000}),
                  oracle::benjamini_hochberg(p_values)));
  CHECK(same_bits(run(Doubles(7, missing), {}), Doubles(7, missing)));
  CHECK_THROWS_AS(run(p_values, {.memory_budget = 100}), ccc::OverBudget);
  CHECK_REJECTS(run({0.5, 0, 2, 1.5e-8, 1, 1, 1}, {}), "3 of the values are not p-values");
}
