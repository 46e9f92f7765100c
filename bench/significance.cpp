// P-values. An item is a permutation of a null where nulls dominate, and otherwise a pair.
#include "support.hpp"
#include "table.hpp"

namespace {

/// No permutations gives the coefficients alone, for comparison.
void measure_p_values(benchmark::State& state, const ccc::Features<>& features, std::int64_t permutations,
                      std::int64_t items_per_pair, const ccc::Policy& policy = {}, bool with_q_values = false) {
  const std::int64_t pairs = ccc::pair_count(features.size());
  const Kokkos::View<double*> values("bench::values", pairs);
  const Kokkos::View<double*> p("bench::p", pairs);
  measure(state, pairs * items_per_pair, [&] {
    if (permutations == 0) return ccc::coefficients(Exec{}, features, values, policy);
    ccc::p_values(Exec{}, features, values, p, {permutations}, policy);
    if (with_q_values) ccc::q_values(Exec{}, p, p, permutations);
  });
}

void add_p_values(const std::string& group, const Data& data, std::int64_t permutations, bool by_permutation) {
  add_benchmark(group + "/" + data.name() + "/B:" + std::to_string(permutations), [=](benchmark::State& state) {
    measure_p_values(state, data.partitioned(), permutations, by_permutation ? permutations : 1, {},
                     group == "q_values");
  });
}

}  // namespace

void add_significance_benchmarks(const std::string& table_path) {
  for (const std::int64_t permutations : {0, 10'000}) add_p_values("shared_null", {5000, 1000}, permutations, false);
  for (const std::int64_t permutations : {1000, 100'000}) add_p_values("one_null", {2, 1000}, permutations, true);
  add_p_values("distinct_nulls", {200, 1000, "distinct"}, 100, true);
  add_p_values("gap_nulls", {200, 1000, "gaps"}, 1000, false);
  if (on_gpu) add_p_values("q_values", {20'000, 1000}, 1'000'000, false);
  for (const std::string path : {"automatic", "local", "global"}) {
    const auto policy = policy_named(path);
    if (table_path.empty() || !policy) continue;
    add_benchmark("table/B:1000/" + path, [=](benchmark::State& state) {
      measure_p_values(state, ccc::partition(Exec{}, read_table(table_path)), 1000, 1, *policy);
    });
  }
}
