#include "support.hpp"

namespace {

template <class Exec, class Features>
oracle::Labels labels_at(const Features& features, int k, int feature = 0) {
  const Kokkos::View<int**, Exec> labels("test::labels", features.size(), features.objects());
  ccc::cluster_labels(Exec{}, features, k, labels);
  const auto host = on_host(labels);
  oracle::Labels row;
  for (int i = 0; i < features.objects(); ++i) row.push_back(host(feature, i));
  return row;
}

template <class Exec, class T>
oracle::Labels ranks_of(const std::vector<T>& values, const ccc::Options& options = {}) {
  return labels_at<Exec>(ccc::categorical(Exec{}, values, options), 2);
}

}  // namespace

TEST_ON_SPACES("labels follow the floating-point rule at every k") {
  Generator random(11);
  const std::vector<int> k_list = k_up_to(45);
  for (const int objects : {46, 126, 210, 1260}) {
    const Columns columns{ramp(objects), random.tied(objects, objects / 2), random.zero_heavy(objects, 0.6)};
    const auto features = features_of<Exec>(columns, k_list);
    for (const int k : k_list) {
      for (int i = 0; i < 3; ++i)
        CHECK(labels_at<Exec>(features, k, i) == oracle::quantile_labels(columns[i].values, k));
    }
  }
}

TEST_ON_SPACES("one long feature is sorted by many threads, over several batches") {
  Generator random(12);
  const Column column =
      numeric(600'001, [&](int) { return std::ldexp(random.below(4000) - 2000, random.below(60) - 30); });
  CHECK(labels_at<Exec>(features_of<Exec>({column}), 7) == oracle::quantile_labels(column.values, 7));
}

TEST_ON_SPACES("values are ranked in their own type") {
  using Limits = std::numeric_limits<double>;
  CHECK(ranks_of<Exec>(Doubles{Limits::infinity(), -0.0, Limits::denorm_min(), 0.0, -Limits::infinity(), missing,
                               -Limits::denorm_min(), 1 + Limits::epsilon(), 1}) ==
        oracle::Labels{6, 2, 3, 2, 0, -1, 1, 5, 4});
  CHECK(ranks_of<Exec>(std::vector<float>{1e-45F, -2, 0}) == oracle::Labels{2, 0, 1});
  CHECK(ranks_of<Exec>(std::vector<std::int8_t>{127, -128, 0}) == oracle::Labels{2, 0, 1});
  CHECK(ranks_of<Exec>(std::vector<std::uint64_t>{UINT64_MAX, 0, UINT64_MAX - 1}) == oracle::Labels{2, 0, 1});
  const std::vector<std::int64_t> extremes{INT64_MAX, INT64_MIN, -1, INT64_MAX - 1};
  CHECK(ranks_of<Exec>(extremes) == oracle::Labels{3, 0, 1, 2});
  CHECK(ranks_of<Exec>(extremes, {.missing_label = -1}) == oracle::Labels{2, 0, -1, 1});
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)  // their compilers narrow long double
  const long double step = std::numeric_limits<long double>::epsilon();
  CHECK(ranks_of<Exec>(std::vector<long double>{1 + step, 1, missing, 1 + 2 * step}) == oracle::Labels{1, 0, -1, 2});
#endif
  std::vector<std::int64_t> huge(100);
  std::iota(huge.begin(), huge.end(), std::int64_t{1} << 60);
  CHECK(ccc::coefficient(Exec{}, huge, ramp(100).values) == 1);
  huge[7] = -1;
  CHECK(ccc::explain(Exec{}, ramp(100).values, huge, {.missing_label = -1}).details.objects == 99);
  CHECK(ccc::partition(Exec{}, std::array{true, false, true}).is_categorical(0));
}

TEST_ON_SPACES("inputs of any layout, on the space or on the host") {
  const Columns columns = Generator(13).numeric_mix(6, 50);
  const auto expected = expected_all_pairs(columns);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> left("test::left", 6, 50);
  const Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::HostSpace> cube("test::cube", 6, 50, 2);
  for (int i = 0; i < 6 * 50; ++i) left(i / 50, i % 50) = cube(i / 50, i % 50, 1) = columns[i / 50].values[i % 50];
  const auto check_input = [&](const auto& view) {
    check_results(compute<Exec>(ccc::all_pairs(ccc::partition(Exec{}, view))), expected);
  };
  check_input(left);
  check_input(on_space<Exec>(left));
  check_input(on_space<Exec>(matrix_of(columns)));
  check_input(Kokkos::subview(on_space<Exec>(cube), Kokkos::ALL, Kokkos::ALL, 1));
  const auto rows = on_space<Exec>(left);
  CHECK(ccc::coefficient(Exec{}, Kokkos::subview(rows, 0, Kokkos::ALL), Kokkos::subview(rows, 1, Kokkos::ALL)) ==
        expected[0].value);
}

TEST_ON_SPACES("sets of different kinds concatenate in any order") {
  Generator random(14);
  const Columns columns{random.uniform(60), random.categories(60, 4), random.with_gaps(random.tied(60, 9), 0.2),
                        random.with_gaps(random.categories(60, 7), 0.1)};
  const auto groups = ccc::categorical(Exec{}, matrix_of({columns[3], columns[1]}));
  const auto genes = features_of<Exec>({columns[0], columns[2]});
  const auto joined = ccc::concatenate(Exec{}, {groups, genes}, {3, 1, 0, 2});
  check_results(compute<Exec>(ccc::all_pairs(joined)), expected_all_pairs(columns));
  CHECK((joined.categories(1) == 4 && joined.missing(1) == 0 && joined.missing(2) > 0 && !joined.is_constant(0)));
  const ccc::PermutationOptions permutations{.permutations = 50};
  CHECK(compute<Exec>(ccc::cross_pairs(groups, genes), {}, permutations).p_values ==
        compute<Exec>(ccc::listed_pairs(joined, {{3, 0}, {3, 2}, {1, 0}, {1, 2}}), {}, permutations).p_values);
}

TEST_ON_SPACES("explain gives the winning labels and cut values") {
  Doubles x = ramp(101).values;
  const Doubles y = numeric(101, [](int i) { return (i - 49.5) * (i - 49.5); }).values;
  x[100] = missing;
  auto result = ccc::explain(Exec{}, x, y);
  CHECK(result.coefficient == 0.5925925925925926);
  CHECK(result.details == ccc::PairDetails{100, 10, 5});
  CHECK(result.x.cuts == Doubles{9, 19, 29, 39, 49, 59, 69, 79, 89});
  CHECK(result.y.cuts == Doubles{90.25, 380.25, 870.25, 1560.25});
  CHECK((result.x.labels[100] == -1 && result.y.labels[100] == -1));
  CHECK(oracle::ari({result.x.labels.begin(), result.x.labels.end() - 1},
                    {result.y.labels.begin(), result.y.labels.end() - 1}) == result.coefficient);

  result = ccc::explain(Exec{}, Doubles{1, 2, 3, 4}, Doubles{9, 9, 5, 5}, {.categorical = {1}});
  CHECK((result.y.labels == std::vector{1, 1, 0, 0} && result.y.cuts.empty() && result.x.cuts == Doubles{2}));
  CHECK(ccc::explain(Exec{}, Doubles{1, 2, 3}, Doubles{1, 1, 1}).x.labels == std::vector{-1, -1, -1});
}

TEST_CASE("k lists") {
  CHECK(ccc::ClusterCounts().resolve(3) == std::vector{2});
  CHECK(ccc::ClusterCounts().resolve(90).back() == 9);
  CHECK(ccc::ClusterCounts().resolve(91).back() == 10);
  CHECK(ccc::ClusterCounts(2'000'000'000).resolve(5) == std::vector{2, 3, 4});
  CHECK(ccc::ClusterCounts({9, 2, 9, 10}).resolve(10) == std::vector{2, 9});
  CHECK(ccc::detail::HostGrid(16, 100).cells() == ccc::LocalScratch<16>::cells);
  CHECK(ccc::detail::HostGrid(32, 100).cells() == 325);
}
