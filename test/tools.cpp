// What profiling tools see.
#include "support.hpp"
#include "tool_log.hpp"

TEST_ON_SPACES("every kernel, copy, allocation and phase has a ccc:: label") {
  const Exec exec;
  const HostMatrix values = matrix_of(Generator(33).full_mix(100));
  const auto use_everything = [&] {
    const auto features = ccc::partition(exec, values, {.categorical = {5, 9}});
    const auto pairs = ccc::all_pairs(ccc::concatenate(exec, {features, features}));
    for (const ccc::Policy& policy : every_policy<Exec>()) compute<Exec>(pairs, policy);
    Doubles p = compute<Exec>(pairs, {}, {9}).p_values;
    ccc::q_values(exec, view_of(p), view_of(p), 9);
    ccc::select(exec, pairs, {.fdr = 1, .neighbors = 2, .p_values = ccc::PermutationOptions{9}});
    ccc::histogram(exec, pairs);
    const auto sparse = sparse_features_of<Exec>(Generator(39).numeric_mix(5, 100), {.keeps_values = true});
    std::vector<std::int32_t> halves(50, 0);
    halves.resize(100, 1);
    ccc::select(exec, ccc::all_pairs(ccc::grouped(exec, sparse, halves)),
                {.fdr = 0.5, .p_values = ccc::PermutationOptions{9}});
    for (const auto method : {ccc::AdjustBy::ranks, ccc::AdjustBy::tables}) {
      const ccc::Adjustment adjustment{.covariates = {{"order", ramp(100).values}}, .method = method};
      ccc::select(exec, ccc::all_pairs(ccc::adjusted(exec, sparse, adjustment)), {.fdr = 0.5, .max_pearson = 0.9});
      const auto compared =
          ccc::all_pairs(ccc::adjusted(exec, ccc::grouped(exec, sparse, halves, ccc::Combine::range), adjustment));
      ccc::select(exec, ccc::differences(compared, ccc::shuffle_groups(exec, compared, {.shuffles = 2})), {.top = 1});
    }
    ccc::contingency_table(exec, std::vector{1, 2, 3}, std::vector{1, 1, 2});
  };
  use_everything();  // Kokkos allocates its own scratch at first use
  const ToolLog log;
  use_everything();
  for (const auto* labels : {&log.kernels, &log.regions, &log.allocations, &log.copies}) {
    CHECK((!labels->empty() || (labels == &log.copies && ccc::detail::on_host<Exec>)));
    for (const std::string& label : *labels) CHECK_MESSAGE(ToolLog::is_ours(label), label);
  }
}

TEST_ON_SPACES("each policy and size reaches the kernel that it names") {
  const auto kernels_for = [](const Columns& columns, const std::vector<int>& k_list, const ccc::Policy& policy) {
    const auto pairs = ccc::all_pairs(features_of<Exec>(columns, k_list));
    const ToolLog log;
    compute<Exec>(pairs, policy);
    std::set<std::string> names;
    for (const std::string& label : log.kernels) {
      if (label.starts_with("ccc::coefficients::") && !label.ends_with("finish_masks")) names.insert(label.substr(19));
    }
    return std::accumulate(names.begin(), names.end(), std::string());
  };
  Generator random(34);
  Columns many;
  Columns tied;
  Columns long_ones;
  while (many.size() < 700) many.push_back(random.uniform(100));
  while (tied.size() < 700) tied.push_back(random.tied(2000, 2));
  const Columns columns(many.begin(), many.begin() + 100);
  const ccc::Policy portable{.counting = ccc::Counting::portable};
  constexpr bool has_all = ccc::detail::has_all_kernels<Exec>;
  const std::string fixed = has_all ? "fixed_10" : "local_16";
  const std::string gaps = has_all ? "gaps" : "local_16";
  const ccc::Counting usual = ccc::default_counting(Exec{});
  CHECK(kernels_for(tied, {}, portable) == "masks");
  if (usual == ccc::Counting::tensor) {
    const bool has_groups = kernels_for(many, {}, {}) == "tensor_groups";  // only a build for sm_90a has them
    CHECK((has_groups || kernels_for(many, {}, {}) == "tensor_warps"));
    CHECK(kernels_for(many, k_up_to(17), {}) == "tensor_any_k");
    CHECK(kernels_for(columns, {}, {}) == fixed);  // too few tiles to fill the device
    while (long_ones.size() < 700) long_ones.push_back(random.uniform(2000));
    CHECK(kernels_for(long_ones, {}, {}) == (has_groups ? "tensor_long_groups" : "tensor_any_k"));
  } else {
    CHECK(kernels_for(many, {}, {}) == (usual == ccc::Counting::portable ? fixed : std::string(ccc::name(usual))));
  }
  const auto gapped = [&](int objects) {
    Columns made;
    while (made.size() < 9) made.push_back(random.with_gaps(random.uniform(objects), 0.2));
    return made;
  };
  CHECK(kernels_for(gapped(1000), {}, portable) == (ccc::detail::on_host<Exec> ? gaps : "gaps_local"));
  CHECK(kernels_for(gapped(3000), {}, portable) == gaps);
  CHECK(kernels_for(gapped(100), {}, {.scratch = ccc::Scratch::global}) == "global");
  CHECK(kernels_for(columns, {}, portable) == fixed);
  // k = 10 alone still has the default list's table of 32 by 32 cells, which dwarfs 100 objects. So a build without
  // the fixed kernel takes the global one, which can count without a table.
  CHECK(kernels_for(columns, {10}, portable) == (has_all ? "fixed_10" : "global"));
  CHECK(kernels_for(columns, {16}, portable) == "local_16");
  CHECK(kernels_for(columns, {17}, portable) == "global");
  CHECK(kernels_for(columns, {10}, {.scratch = ccc::Scratch::local}) == fixed);
  CHECK(kernels_for(columns, {10}, {.scratch = ccc::Scratch::global}) == "global");
  CHECK(kernels_for({ramp(9), numeric(9, [](int) { return 1; })}, {}, {}) == "undefined");
  for (const ccc::Policy& policy : every_policy<Exec>()) {
    if (policy.counting == ccc::Counting::automatic || policy.counting == ccc::Counting::portable) continue;
    const std::string name(ccc::name(policy.counting));
    CHECK(kernels_for({ramp(9), ramp(9)}, {}, policy).starts_with(name));
    if (policy.scratch != ccc::Scratch::automatic) continue;
    const bool is_tensor = policy.counting == ccc::Counting::tensor;
    CHECK(kernels_for({ramp(300'000), ramp(300'000)}, {}, policy) == (is_tensor ? "tensor_masks" : name));
    if (!is_tensor && policy.counting != ccc::Counting::masks)
      CHECK(kernels_for(gapped(100), {}, policy) == name + "_gaps");
  }
}

TEST_ON_SPACES("launches do not grow with the pairs") {
  const auto launches = [](int genes) {
    Generator random(35);
    Columns columns;
    for (int i = 0; i < genes; ++i) columns.push_back(random.uniform(50));
    const auto pairs =
        ccc::cross_pairs(features_of<Exec>(columns), features_of<Exec>({Generator(36).with_gaps(ramp(50), 0.2)}));
    const ToolLog log;
    compute<Exec>(pairs, {}, {100});
    return log.kernels.size();
  };
  CHECK(launches(10'000) == launches(1000));
}

#if KOKKOS_VERSION >= 40000  // earlier ones make no second instance of a host space
template <class Exec>
Exec second_instance(const Exec& exec) {
  return Kokkos::Experimental::partition_space(exec, std::vector<int>{1}).front();
}

#ifdef KOKKOS_ENABLE_OPENMP
inline Kokkos::OpenMP second_instance(const Kokkos::OpenMP& /*exec*/) { return Kokkos::OpenMP(1); }
#endif

TEST_CASE_TEMPLATE("work runs on the instance that is passed", Exec, Kokkos::DefaultExecutionSpace) {
  const Exec own = second_instance(Exec{});
  REQUIRE(own != Exec{});
  const Columns columns = Generator(37).full_mix(100);
  const Computed expected = compute<Exec>(ccc::all_pairs(features_of<Exec>(columns)), {}, {20});
  const HostMatrix values = matrix_of(columns);
  Doubles coefficients(expected.values.size());
  Doubles p(expected.values.size());
  const ToolLog log;
  const auto pairs = ccc::all_pairs(ccc::partition(own, values, {.categorical = {5, 9, 10}}));
  ccc::p_values(own, pairs, view_of(coefficients), view_of(p), {20});
  const ccc::SelectedPair best = ccc::select(own, pairs, {.top = 1}).pairs.at(0);
  CHECK((same_bits(coefficients, expected.values) && same_bits(p, expected.p_values)));
  CHECK(best.coefficient == expected.values[best.index]);
  CHECK(log.instances.contains(Kokkos::Tools::Experimental::device_id(own)));
  if constexpr (!ccc::detail::on_host<Exec>) {  // tools see one id for all instances of OpenMP
    CHECK(!log.instances.contains(Kokkos::Tools::Experimental::device_id(Exec{})));
  }
}
#endif
