// Uses every call of the API once, to measure what that costs to compile.
#include <ccc/ccc.hpp>

void use_whole_api(const Kokkos::View<double**>& values, const Kokkos::View<int**>& labels,
                   const Kokkos::View<double*>& out, const Kokkos::View<int***>& tables, const std::vector<double>& x,
                   const std::vector<int>& a) {
  const Kokkos::DefaultExecutionSpace exec;
  ccc::coefficient(x, x);
  ccc::p_value(x, x, {99});
  ccc::explain(x, x);
  ccc::adjusted_rand_index(a, a);
  ccc::adjusted_rand_indices(exec, labels, labels, out);
  ccc::contingency_table(a, a);
  ccc::contingency_tables(exec, labels, labels, tables);

  const auto features = ccc::concatenate(exec, {ccc::partition(exec, values), ccc::categorical(exec, labels)});
  const auto pairs = ccc::all_pairs(features);
  ccc::cluster_labels(exec, features, 2, labels);
  ccc::coefficients(exec, features, features, values);
  ccc::p_values(exec, ccc::listed_pairs(features, {{0, 1}}), out, out, {99});
  ccc::q_values(exec, out, out, 99);
  ccc::null_distribution(exec, pairs, 0, {99});
  ccc::stream(exec, pairs, [](const ccc::ResultBlock&) {});
  ccc::select(exec, pairs, {});
  ccc::merge(pairs, {ccc::select_part(exec, pairs.part(0, 1), {})}, {});
  ccc::count_p_values(exec, pairs, {99});
  const auto sparse = ccc::partition(exec, ccc::sparse_by_feature(1, 3, a, a, x), {.keeps_values = true});
  ccc::grouped(exec, sparse, a);
  ccc::prepare(exec, {sparse}, {.depths = {{ccc::measure_depth(exec, sparse)}}});
  ccc::evidence(exec, ccc::all_pairs(ccc::adjusted(exec, sparse, {})), out, out);

  ccc::correlations(exec, pairs, ccc::Correlation::pearson);
  ccc::shapes(exec, pairs, out, out, Kokkos::View<ccc::PairShape*>());
  ccc::histogram(exec, pairs);
  ccc::memory_needed(exec, {});
}
