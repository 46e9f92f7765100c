#include "support.hpp"

namespace {

using LabelMatrix = Kokkos::View<std::int64_t**, Kokkos::LayoutRight, Kokkos::HostSpace>;

LabelMatrix random_labelings(Generator& random, int rows, int objects, int labels, std::int64_t spacing) {
  LabelMatrix matrix("test::labels", rows, objects);
  std::generate_n(matrix.data(), matrix.size(), [&] { return random.below(labels) * spacing; });
  return matrix;
}

oracle::Labels row_of(const LabelMatrix& matrix, int row) {
  return {&matrix(row, 0), &matrix(row, 0) + matrix.extent(1)};
}

}  // namespace

TEST_ON_SPACES("batches of ARIs, with negative and sparse labels") {
  Generator random(15);
  for (const auto& [objects, labels] : {std::pair{1, 1}, {2, 2}, {50, 3}, {333, 60}, {333, 300}, {80'000, 5}}) {
    const LabelMatrix a = random_labelings(random, 3, objects, labels, -1'000'000'007);
    const LabelMatrix b = random_labelings(random, 3, objects, labels, 3);
    for (const auto scratch : {ccc::Scratch::automatic, ccc::Scratch::global}) {
      Doubles paired(3);
      const HostMatrix crossed("test::crossed", 3, 3);
      ccc::adjusted_rand_indices(Exec{}, on_space<Exec>(a), b, view_of(paired), {.scratch = scratch});
      ccc::adjusted_rand_indices(Exec{}, a, b, crossed, {.scratch = scratch});
      for (int i = 0; i < 9; ++i)
        CHECK(same_bits(crossed(i / 3, i % 3), oracle::ari(row_of(a, i / 3), row_of(b, i % 3))));
      CHECK(paired == Doubles{crossed(0, 0), crossed(1, 1), crossed(2, 2)});
    }
  }
}

TEST_ON_SPACES("contingency tables") {
  const auto table = ccc::contingency_table(Exec{}, std::vector{7, -3, 7, 7, 100}, std::vector{1, 0, 0, 1, 1});
  CHECK((table.rows == 3 && table.columns == 2 && table(1, 1) == 2));
  CHECK(table.counts == std::vector<std::int64_t>{1, 0, 1, 2, 0, 1});

  Generator random(16);
  const LabelMatrix a = random_labelings(random, 4, 9000, 3, 1);
  const LabelMatrix b = random_labelings(random, 4, 9000, 5, 1);
  const Kokkos::View<int***, Exec> tables("test::tables", 4, 3, 5);
  Kokkos::deep_copy(tables, -7);
  ccc::contingency_tables(Exec{}, on_space<Exec>(a), on_space<Exec>(b), tables);
  const auto counts = on_host(tables);
  for (int i = 0; i < 4 * 9000; ++i) --counts(i % 4, a(i % 4, i / 4), b(i % 4, i / 4));
  CHECK(std::count(counts.data(), counts.data() + 60, 0) == 60);

  b(2, 17) = -1;
  CHECK_REJECTS(ccc::contingency_tables(Exec{}, on_space<Exec>(a), on_space<Exec>(b), tables),
                "labeling 2 of b has a label outside 0..4 at object 17");
}

TEST_CASE("128-bit integers round to the nearest double") {
  using ccc::detail::Int128;
  for (int shift = 0; shift < 70; ++shift) {
    const Int128 halfway = ((Int128{1} << 53) + 1) << shift;
    for (const Int128 value : {halfway, halfway + 1, halfway - 1, -halfway - 1, halfway + (Int128{2} << shift)}) {
      CHECK(ccc::detail::to_double(value) == static_cast<double>(value));
    }
  }
}

#ifdef KOKKOS_ENABLE_CUDA
struct TakeQuotients {
  const ccc::detail::AriFraction* fractions;
  double* quotients;

  __device__ void operator()(std::int64_t i) const { quotients[i] = ccc::detail::tensor::quotient(fractions[i]); }
};

TEST_CASE_TEMPLATE("the tensor path's quotient is the division, to the bit", Exec, Kokkos::Cuda) {
  Generator random(17);
  std::vector<ccc::detail::AriFraction> fractions;
  Doubles expected;
  for (int trial = 0; trial < 1'000'000; ++trial) {
    // Denominators just below a power of two have the reciprocals that are hardest to round.
    const double power = std::ldexp(1, 3 + random.below(51));
    const double denominator = trial % 2 == 0 ? std::ceil(random.unit() * power) : power - 1 - random.below(4);
    const double numerator = trial % 3 == 0 ? random.below(9) : std::floor((2 * random.unit() - 1) * denominator);
    fractions.push_back({numerator, denominator});
    expected.push_back(numerator / denominator);
  }
  const auto on_device = on_space<Exec>(view_of(fractions));
  const Kokkos::View<double*, Exec> quotients("test::quotients", fractions.size());
  ccc::detail::launch("test::divide", Exec{}, std::ssize(fractions), TakeQuotients{on_device.data(), quotients.data()});
  const auto actual = on_host(quotients);
  CHECK(same_bits(Doubles(actual.data(), actual.data() + actual.size()), expected));
}
#endif
