// Streaming, budgets, progress and cancellation.
#include "support.hpp"
#include "tool_log.hpp"

#include <thread>

constexpr std::size_t grid_bytes = 1024;  // the one thing that no budget counts

TEST_ON_SPACES("streamed blocks are the dense result, under any budget") {
  const auto x = features_of<Exec>(Generator(29).full_mix(30));
  const auto y = features_of<Exec>(Generator(30).numeric_mix(50, 30));
  const ccc::PermutationOptions permutations{.permutations = 12};
  for (const auto& pairs : {ccc::all_pairs(y), ccc::cross_pairs(x, y).range(3, 600)}) {
    const Computed dense = compute<Exec>(pairs, {}, permutations);
    for (const ccc::StreamOptions& options : {ccc::StreamOptions{}, {.p_values = permutations, .details = true}}) {
      Computed streamed;
      int blocks = 0;
      const auto run = [&](const ccc::Policy& policy) {
        streamed = {};
        blocks = 0;
        const auto append = [&](const ccc::ResultBlock& block) {
          CHECK(block.first == std::ssize(streamed.values));
          streamed.values.insert(streamed.values.end(), block.coefficients.begin(), block.coefficients.end());
          streamed.p_values.insert(streamed.p_values.end(), block.p_values.begin(), block.p_values.end());
          streamed.details.insert(streamed.details.end(), block.details.begin(), block.details.end());
          ++blocks;
        };
        ccc::stream(Exec{}, pairs, append, options, policy);
        CHECK(same_bits(streamed.values, dense.values));
        CHECK(same_bits(streamed.p_values, options.details ? dense.p_values : Doubles{}));
        CHECK(streamed.details == (options.details ? dense.details : std::vector<ccc::PairDetails>{}));
      };
      run({});
      run({.memory_budget = tightest_policy<Exec>(run).memory_budget + (options.details ? 30'000 : 3000)});
      CHECK(blocks > 1);
    }
  }
}

TEST_ON_SPACES("a job stays within its budget and its estimate, and one byte less than its least is refused") {
  const Exec exec;
  Columns columns;
  for (Generator random(31); columns.size() < 120;)
    columns.push_back(random.uniform(100));  // which have the most scores
  for (const ccc::Selection& selection :
       {ccc::Selection{.top = 20}, {.neighbors = 2}, {.top = 5, .p_values = ccc::PermutationOptions{5}}}) {
    const ccc::Job job{.features = 120, .objects = 100, .selection = selection};
    const auto in_space = [](const ccc::MemoryBytes& bytes) {
      return ccc::detail::on_host<Exec> ? bytes.host : bytes.device;
    };
    const auto run = [&](const ccc::Policy& policy) {
      return ccc::select(exec, ccc::all_pairs(features_of<Exec>(columns, {}, policy)), selection, policy);
    };
    const std::size_t least = in_space(ccc::memory_needed(exec, job).least);
    for (const std::size_t budget : {std::size_t{0}, least + 50'000, 10 * least}) {
      const ccc::Policy policy{.memory_budget = budget};
      const std::size_t estimate = in_space(ccc::memory_needed(exec, job, policy).peak);
      ToolLog log;
      run(policy);
      const auto peak = static_cast<std::size_t>(log.peak[Exec::memory_space::name()]);
      CHECK(peak > least / 2);
      CHECK(peak <= estimate + grid_bytes);
      CHECK((budget == 0 || estimate <= budget));
    }
    const std::string phrase =
        std::to_string(least) + " bytes, and " + std::to_string(least - 1) + " are allowed: raise";
    CHECK_THROWS_WITH_AS(run({.memory_budget = least - 1}), doctest::Contains(phrase.c_str()), ccc::OverBudget);
    CHECK_THROWS_AS(ccc::memory_needed(exec, job, {.memory_budget = least - 1}), ccc::OverBudget);
  }
  CHECK_THROWS_AS(ccc::memory_needed(exec, {.features = 100'000'000, .objects = 1'000'000}), ccc::OverBudget);
}

TEST_ON_SPACES("a job with gaps and categories stays within its estimate, and runs in its least") {
  Columns columns = Generator(44).full_mix(300);
  columns.push_back(Generator(45).with_gaps(labelled(300, [](int i) { return i % 120; }), 0.01));
  const auto in_space = [](const ccc::MemoryBytes& bytes) {
    return ccc::detail::on_host<Exec> ? bytes.host : bytes.device;
  };
  for (const std::int64_t permutations : {0, 30}) {
    const ccc::Job job{.features = 14,
                       .objects = 300,
                       .categories = 120,
                       .has_missing = true,
                       .permutations = permutations,
                       .with_details = true};
    const std::size_t least = in_space(ccc::memory_needed(Exec{}, job).least);
    CHECK(least > in_space(ccc::memory_needed(Exec{}, {.features = 14, .objects = 300}).least));
    for (const std::size_t budget : {std::size_t{0}, least, 3 * least}) {
      const ccc::Policy policy{.memory_budget = budget};
      ToolLog log;
      check_results(compute<Exec>(ccc::all_pairs(features_of<Exec>(columns, {}, policy)), policy, {permutations}),
                    expected_all_pairs(columns));
      const std::size_t estimate = in_space(ccc::memory_needed(Exec{}, job, policy).peak);
      CHECK(static_cast<std::size_t>(log.peak[Exec::memory_space::name()]) <= estimate + grid_bytes);
      CHECK((budget == 0 || estimate <= budget));
    }
  }
}

TEST_ON_SPACES("categories count against the budget as soon as their number is known") {
  const HostMatrix labels = matrix_of(Columns(20, ramp(1000)));
  const auto code = [&](const ccc::Policy& policy) { return ccc::categorical(Exec{}, labels, {}, policy); };
  const auto join = [set = code({})](const ccc::Policy& policy) { return ccc::concatenate(Exec{}, {set}, {}, policy); };
  CHECK_THROWS_AS(code({.memory_budget = 170'000}), ccc::OverBudget);  // 5 bytes for a value, and 4 for a category
  CHECK_THROWS_AS(join({.memory_budget = 170'000}), ccc::OverBudget);
  ToolLog log;
  CHECK(code({.memory_budget = 185'000}).categories(19) == 1000);
  CHECK(join({.memory_budget = 185'000}).categories(19) == 1000);
  CHECK(log.peak[Exec::memory_space::name()] <= 185'000);
}

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)  // their compilers narrow long double
TEST_ON_SPACES("long doubles are ranked batch by batch, within the budget") {
  const Columns columns = Generator(33).full_mix(60);
  const Kokkos::View<long double**, Kokkos::LayoutLeft, Kokkos::HostSpace> wide("test::wide", columns.size(), 60);
  for (std::size_t i = 0; i < wide.size(); ++i) wide(i / 60, i % 60) = columns[i / 60].values[i % 60];
  const auto tightest = [](const auto& values) {
    return tightest_policy<Exec>([&](const ccc::Policy& tried) { ccc::partition(Exec{}, values, {}, tried); });
  };
  const ccc::Policy policy = tightest(wide);
  CHECK(policy.memory_budget == tightest(matrix_of(columns)).memory_budget + 60 * sizeof(long double));
  CHECK(same_bits(compute<Exec>(ccc::all_pairs(ccc::partition(Exec{}, wide, {}, policy))).values,
                  compute<Exec>(ccc::all_pairs(ccc::partition(Exec{}, matrix_of(columns)))).values));
}
#endif

TEST_ON_SPACES("a table with far more entries than objects takes no room") {
  const Columns columns{labelled(1000, [](int i) { return i / 2; }), labelled(1000, [](int i) { return i / 3; })};
  const auto pair = ccc::all_pairs(features_of<Exec>(columns));
  ToolLog log;
  check_results(compute<Exec>(pair), expected_all_pairs(columns));
  const std::int64_t peak = log.peak[Exec::memory_space::name()];
  CHECK((peak > 0 && peak < 20'000));  // the table would take 670,000 bytes
}

TEST_ON_SPACES("every long call reports rising progress, and cancels without a leak") {
  const Exec exec;
  const Columns columns = Generator(32).full_mix(40);
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
  const Computed before = compute<Exec>(pairs);
  const ccc::PermutationOptions permutations{.permutations = 20};
  const std::vector<std::function<void(const ccc::Policy&)>> calls{
      [&](const auto& policy) { features_of<Exec>(columns, {}, policy); },
      [&](const auto& policy) { compute<Exec>(pairs, policy); },
      [&](const auto& policy) { compute<Exec>(pairs, policy, permutations); },
      [&](const auto& policy) { ccc::null_distribution(exec, pairs, 0, permutations, policy); },
      [&](const auto& policy) {
        Doubles p_values(5, 1.0);
        ccc::q_values(exec, view_of(p_values), view_of(p_values), 20, policy);
      },
      [&](const auto& policy) { ccc::count_p_values(exec, pairs, permutations, policy); },
      [&](const auto& policy) {
        ccc::stream(
            exec, pairs, [](const ccc::ResultBlock&) {}, {}, policy);
      },
      [&](const auto& policy) { ccc::select(exec, pairs, {.fdr = 1, .p_values = permutations}, policy); },
      [&](const auto& policy) { ccc::merge(pairs, {ccc::select_part(exec, pairs, {})}, {}, policy); },
      [&](const auto& policy) { ccc::histogram(exec, pairs, 10, policy); }};
  ToolLog log;
  for (const auto& call : calls) {
    Doubles seen;
    call({.progress = [&](double fraction) { return seen.push_back(fraction), true; }});
    REQUIRE(seen.size() >= 2);
    CHECK((std::is_sorted(seen.begin(), seen.end()) && seen.front() < 1 && seen.back() == 1));
    CHECK_THROWS_AS(call({.progress = [](double) { return false; }}), ccc::Cancelled);
  }
  const auto failing_sink = [](const ccc::ResultBlock&) { throw std::domain_error("disk full"); };
  CHECK_THROWS_AS(ccc::stream(exec, pairs, failing_sink, {.p_values = permutations}, {.memory_budget = 20'000}),
                  std::domain_error);
  CHECK(!log.held.empty());
  for (const auto& [space, bytes] : log.held) CHECK(bytes == 0);
  CHECK(log.regions.size() == log.regions_ended);
  CHECK(same_bits(compute<Exec>(pairs).values, before.values));
}

TEST_ON_SPACES("a call can be cancelled at a later poll, and leaves nothing behind") {
  const auto pairs = ccc::all_pairs(features_of<Exec>(Generator(46).numeric_mix(60, 40)));
  const ccc::Selection selection{.top = 5, .p_values = ccc::PermutationOptions{5}};
  const std::vector<std::function<void(const ccc::Policy&)>> calls{
      [&](const auto& policy) { compute<Exec>(pairs, policy, {5}); },
      [&](const auto& policy) { ccc::select(Exec{}, pairs, selection, policy); }};
  for (const auto& call : calls) {
    for (const std::size_t last_poll : {2, 4}) {
      ccc::Policy policy = tightest_policy<Exec>(call);
      policy.memory_budget += 20'000;
      Doubles seen;
      policy.progress = [&](double fraction) {
        seen.push_back(fraction);
        return seen.size() < last_poll;
      };
      ToolLog log;
      // Reports are some moments apart, so each kernel waits for one.
      log.on_kernel = [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
      CHECK_THROWS_AS(call(policy), ccc::Cancelled);
      CHECK((seen.size() == last_poll && seen.back() > 0 && seen.back() < 1));
      for (const auto& [space, bytes] : log.held) CHECK(bytes == 0);
      CHECK(log.regions.size() == log.regions_ended);
    }
  }
}
