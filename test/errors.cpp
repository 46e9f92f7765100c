#include "support.hpp"

std::string error_without_kokkos() {
  static const std::string message = []() -> std::string {
    try {
      return std::to_string(ccc::coefficient(Doubles{1, 2, 3}, Doubles{1, 2, 3}));
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  }();
  return message;
}

TEST_CASE("a call before Kokkos starts is an error") {
  CHECK(error_without_kokkos().find("Kokkos is not initialised") != std::string::npos);
}

TEST_ON_SPACES("bad values and options name their cause") {
  const Exec exec;
  const Doubles x = ramp(10).values;
  CHECK_REJECTS(ccc::coefficient(exec, x, ramp(11).values), "x has 10 objects and y has 11");
  CHECK_REJECTS(ccc::coefficient(exec, Doubles{1, 2}, Doubles{1, 2}), "too few objects: 2");
  CHECK_REJECTS(ccc::coefficient(exec, Doubles{}, Doubles{}), "too few objects: 0");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.k = 1}), "k must be at least 2, not 1");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.k = {3, -1}}), "k must be at least 2, not -1");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.k = {10, 11}}), "the smallest k is 10");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.k = std::vector<int>{}}), "the k list is empty");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.categorical = {2}}), "categorical feature 2");
  CHECK_REJECTS(ccc::partition(exec, x, {.missing_label = 0}), "missing_label is for integer values");
  CHECK_REJECTS(ccc::coefficient(exec, x, x, {.missing_label = 0}), "missing_label is for integer values");
  CHECK_REJECTS(ccc::memory_needed(exec, {.features = 2, .objects = 9, .categories = -5}), "categories, not -5");
  CHECK_REJECTS(ccc::ClusterCounts({2'000'000}).resolve(3'000'000), "past the limit of 1000000");
  CHECK_REJECTS(ccc::ClusterCounts(10'000).resolve(3'000'000), "the k list sums to");
  CHECK_REJECTS(ccc::partition(exec, HostMatrix(nullptr, 0, ccc::max_objects + 1)), "objects are past the limit");
  for (const std::int64_t permutations : {std::int64_t{-5}, ccc::max_permutations + 1}) {
    CHECK_REJECTS(ccc::p_value(exec, x, x, {permutations}), "permutations must be from 1 to 1000000000");
  }

  Columns columns{ramp(10), ramp(10), ramp(10)};
  columns[2].values[4] = columns[2].values[8] = missing;
  CHECK_REJECTS(ccc::partition(exec, matrix_of(columns), {.missing = ccc::Missing::error}),
                "feature 2 has a missing value at object 4");
  CHECK_REJECTS(ccc::coefficient(exec, x, columns[2].values, {.missing = ccc::Missing::error}),
                "feature 1 has a missing value at object 4");
}

TEST_ON_SPACES("bad pairs, outputs and policies are refused before anything is written") {
  const Exec exec;
  const auto genes = features_of<Exec>({ramp(100), ramp(100), ramp(100)});
  const auto pairs = ccc::all_pairs(genes);
  Doubles four(4, -7);
  Doubles three(3, -7);
  CHECK_REJECTS(ccc::coefficients(exec, genes, view_of(four)), "4 places, but there are 3 pairs");
  CHECK_REJECTS(ccc::p_values(exec, genes, view_of(three), view_of(four), {9}), "the p-values have 4 places");
  CHECK_REJECTS(ccc::coefficients(exec, genes, genes, HostMatrix("test::out", 3, 2)),
                "3 x 2, but the feature sets need 3 x 3");
  CHECK_REJECTS(ccc::cross_pairs(genes, features_of<Exec>({ramp(99)})), "numbers of objects: 100 and 99");
  CHECK_REJECTS(ccc::cross_pairs(genes, features_of<Exec>({ramp(100)}, {4})), "different k lists");
  CHECK_REJECTS(ccc::listed_pairs(genes, {{0, 1}, {0, 3}}), "listed pair 1 is (0, 3)");
  CHECK_REJECTS(pairs.range(2, 4), "[2, 4) is not within the 3 pairs");
  CHECK_REJECTS(pairs.part(2, 2), "no part 2 of 2");
  CHECK_REJECTS(ccc::concatenate(exec, {genes}, {0, 1, 1}), "each of 0..2 once");
  const auto listed_k = features_of<Exec>({ramp(100)}, k_up_to(10));
  CHECK_REJECTS(ccc::concatenate(exec, {genes, listed_k}), "the other an explicit one");
  CHECK_REJECTS(ccc::concatenate(exec, {ccc::categorical(exec, ramp(100).values), listed_k, genes}),
                "the other an explicit one");
  CHECK_REJECTS(ccc::p_values(exec, genes, view_of(three), view_of(three), {9}), "must not share memory");
  const auto three_from = [&](int first) { return Kokkos::subview(view_of(four), std::pair(first, first + 3)); };
  CHECK_REJECTS(ccc::p_values(exec, genes, three_from(1), three_from(0), {9}), "must not share memory");
  CHECK_REJECTS(ccc::q_values(exec, three_from(0), three_from(1), 9), "one View, or share no memory");
  CHECK_REJECTS(ccc::select(exec, pairs, {.fdr = -1e-9}), "not -1e-09");
  CHECK_REJECTS(ccc::select(exec, pairs, {.top = 0}), "top must be at least 1");
  CHECK_REJECTS(ccc::null_distribution(exec, pairs, 0, {}), "permutations must be from 1");
  CHECK_REJECTS(ccc::histogram(exec, pairs, 0), "bins, not 0");

  const ccc::Policy local{.scratch = ccc::Scratch::local};
  CHECK_REJECTS(ccc::coefficients(exec, features_of<Exec>({ramp(99), ramp(99), ramp(99)}, {17}), view_of(three), local),
                "k up to 16, not 17");
  CHECK_REJECTS(ccc::coefficient(exec, ramp(81).values, ramp(81).values, {.categorical = {0}}, local),
                "80 categories, not 81");
  const auto foreign = ccc::detail::on_host<Exec> ? ccc::Counting::tensor : ccc::Counting::avx2;
  CHECK_REJECTS(ccc::coefficients(exec, genes, view_of(three), {.counting = foreign}), "is not available on");
  CHECK(three == Doubles(3, -7));
}
