// Sequential p-values, and how an FDR level stops them.
#include "selections.hpp"

#include <fstream>

namespace {

ccc::PermutationOptions sequential(std::int64_t cap, std::int64_t exceedances = 15) {
  return {.permutations = ccc::auto_permutations, .seed = 9, .exceedances = exceedances, .max_permutations = cap};
}

ccc::Draws draws_by_definition(const Doubles& null, double observed, std::int64_t closing) {
  ccc::Draws counted;
  while (counted.draws < std::ssize(null) && counted.exceedances < closing)
    counted.exceedances += null[counted.draws++] >= observed ? 1 : 0;
  return counted;
}

/// A third of the features follow the one before, more or less closely.
Columns planted_mix(int features, int objects) {
  Generator random(60);
  Columns columns;
  for (int i = 0; i < features; ++i) {
    const double noise = 3 * random.unit();
    const auto follows = [&](int j) { return std::round(4 * (columns.back().values[j] + noise * random.unit())); };
    columns.push_back(i % 3 == 2   ? numeric(objects, follows)
                      : i % 3 == 1 ? random.zero_heavy(objects, 0.3)
                      : i % 2 == 0 ? random.with_gaps(random.uniform(objects), 0.1)
                                   : random.categories(objects, 3));
  }
  return columns;
}

std::vector<std::int64_t> passing(const ccc::Selected& selected) {
  std::vector<std::int64_t> indices;
  for (const ccc::SelectedPair& pair : selected.pairs) indices.push_back(pair.index);
  std::sort(indices.begin(), indices.end());
  return indices;
}

}  // namespace

TEST_ON_SPACES("a fixed number of permutations gives the p-values of the first release") {
  std::ifstream file(CCC_SOURCE_DIR "/test/data/released_exceedances.txt");
  Generator random(61);
  for (const int objects : {25, 300}) {
    for (const std::vector<int>& k_list : {std::vector<int>{}, {2, 5, 14}, {3, 20}}) {
      const auto pairs = ccc::all_pairs(features_of<Exec>(random.full_mix(objects), k_list));
      Doubles released;
      for (int count = 0; std::ssize(released) < pairs.size() && file >> count;)
        released.push_back(count < 0 ? missing : (count + 1) / 200.0);
      for (const ccc::Policy& policy : every_policy<Exec>(false))
        CHECK(same_bits(compute<Exec>(pairs, policy, {.permutations = 199, .seed = 4}).p_values, released));
    }
  }
}

TEST_ON_SPACES("sequential p-values are those of the definition") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(62).full_mix(60)));
  for (const ccc::PermutationOptions& options : {sequential(300), sequential(77, 3), sequential(10)}) {
    const Computed computed = compute<Exec>(pairs, {}, options);
    std::vector<ccc::Draws> streamed;
    const auto append = [&](const ccc::ResultBlock& block) {
      streamed.insert(streamed.end(), block.draws.begin(), block.draws.end());
    };
    ccc::stream(Exec{}, pairs, append, {.p_values = options});
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      if (std::isnan(computed.values[i])) {
        CHECK(std::isnan(computed.p_values[i]));
        continue;
      }
      const Doubles null = ccc::null_distribution(Exec{}, pairs, i, {options.max_permutations, options.seed});
      const auto [draws, exceedances] = draws_by_definition(null, computed.values[i], options.exceedances);
      const int open = exceedances < options.exceedances ? 1 : 0;
      CHECK(computed.p_values[i] == static_cast<double>(exceedances + open) / static_cast<double>(draws + open));
      CHECK(streamed.at(i) == ccc::Draws{draws, exceedances});
    }
    for (const ccc::Policy& policy : every_policy<Exec>())
      CHECK(same_bits(compute<Exec>(pairs, policy, options).p_values, computed.p_values));
  }
}

TEST_ON_SPACES("sequential p-values have their known answers") {
  CHECK(ccc::p_value(Exec{}, ramp(100).values, ramp(100).values, sequential(999)).p_value == 0.001);
  const Doubles alternating = numeric(100, [](int i) { return i % 2; }).values;
  const ccc::TestResult none = ccc::p_value(Exec{}, ramp(100).values, alternating, sequential(999), {.k = 2});
  CHECK((none.coefficient == 0 && none.p_value == 1));
  CHECK_REJECTS(ccc::p_value(Exec{}, alternating, alternating, sequential(0)), "permutations must be from 1");
  CHECK_REJECTS(ccc::p_value(Exec{}, alternating, alternating, sequential(9, 0)), "exceedances must be from 1");
}

TEST_CASE("each checkpoint is at most a quarter past the one before") {
  std::vector<std::int64_t> checkpoints{0};
  while (checkpoints.back() < ccc::max_permutations)
    checkpoints.push_back(ccc::detail::next_checkpoint(checkpoints.back()));
  CHECK(std::vector(checkpoints.begin(), checkpoints.begin() + 10) ==
        std::vector<std::int64_t>{0, 16, 32, 48, 64, 80, 96, 112, 128, 160});
  for (std::size_t i = 5; i < checkpoints.size(); ++i) CHECK(4 * checkpoints[i] <= 5 * checkpoints[i - 1]);
}

TEST_ON_SPACES("stopping early passes the pairs that would pass at the cap") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(planted_mix(30, 80)));
  const ccc::PermutationOptions options = sequential(6000, 5);
  const Computed capped = compute<Exec>(pairs, {}, options);
  const Doubles q = oracle::benjamini_hochberg(capped.p_values);
  for (const double level : {0.1, 0.5}) {
    std::vector<std::int64_t> expected;
    for (std::int64_t i = 0; i < pairs.size(); ++i) {
      if (q[i] <= level) expected.push_back(i);
    }
    std::int64_t told = 0;
    const ccc::Selected selected = ccc::select(Exec{}, pairs, {.fdr = level, .p_values = options},
                                               {.on_draws = [&](std::int64_t draws, std::int64_t) { told = draws; }});
    REQUIRE(expected.size() > 3);
    CHECK(passing(selected) == expected);
    CHECK((told > 0 && told < 6000));
    for (const ccc::SelectedPair& pair : selected.pairs) {
      const Doubles null = ccc::null_distribution(Exec{}, pairs, pair.index, {told, options.seed});
      const ccc::Draws drawn = draws_by_definition(null, pair.coefficient, 5);
      CHECK(pair.draws == drawn);
      CHECK(pair.p_value == 5 / static_cast<double>(drawn.draws + 5 - drawn.exceedances));
      CHECK((pair.p_value >= capped.p_values[pair.index] && pair.q_value <= level));
    }
  }
}

TEST_CASE("a sample of the p-values changes no sequential selection") {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(63).numeric_mix(370, 20)));
  const ccc::Selection selection{.fdr = 0.3, .p_values = sequential(50'000, 4)};
  const ccc::Selected sampled = ccc::select(Exec{}, pairs, selection);
  REQUIRE(sampled.pairs.size() > 50);
  check_same_selection(sampled, ccc::merge(pairs, {ccc::select_part(Exec{}, pairs, selection)}, selection));
}

TEST_ON_SPACES("no budget and no split into parts changes a sequential selection") {
  const auto x = features_of<Exec>(planted_mix(36, 50));
  std::vector<ccc::PairIndex> list(70);
  for (int i = 0; i < 70; ++i) list[i] = {i / 2, i / 2 + 1 - i % 2 * (i / 4 + 1)};
  for (const auto& pairs :
       {ccc::all_pairs(x), ccc::cross_pairs(x, features_of<Exec>(planted_mix(8, 50))), ccc::listed_pairs(x, list)}) {
    for (const ccc::Selection& selection : {ccc::Selection{.fdr = 0.2, .p_values = sequential(2000, 4)},
                                            {.min = 0.1, .fdr = 0.2, .top = 4, .p_values = sequential(2000, 4)},
                                            {.fdr = 0.01, .p_values = sequential(100, 4)},
                                            {.neighbors = 1, .p_values = sequential(100, 4)}}) {
      const ccc::Selected whole = ccc::select(Exec{}, pairs, selection);
      const auto run = [&](const ccc::Policy& policy) { return ccc::select(Exec{}, pairs, selection, policy); };
      const std::size_t least = tightest_policy<Exec>(run).memory_budget;
      // In the least room, a GPU spends minutes on launches of one draw each.
      for (const std::size_t more : {ccc::detail::on_host<Exec> ? 300'000 : 2'000'000, 1'000'000})
        check_same_selection(run({.memory_budget = least + more}), whole);
      for (const int count : {2, 5}) check_same_selection(select_by_parts<Exec>(pairs, selection, count), whole);

      const std::vector parts{ccc::select_part(Exec{}, pairs.range(0, 30), selection),
                              ccc::select_part(Exec{}, pairs.range(30, pairs.size()), selection)};
      check_same_selection(ccc::merge(pairs, parts, selection), whole);
    }
  }
}
