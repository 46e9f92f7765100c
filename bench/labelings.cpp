// Contingency tables and ARIs of batches. An item is one object of one pair.
#include "support.hpp"

namespace {

auto random_labels(std::int64_t pairs, std::int64_t objects, int k, unsigned seed) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> labels("bench::labels", pairs, objects);
  std::mt19937 engine(seed);
  std::generate_n(labels.data(), labels.size(), [&] { return static_cast<int>(engine() % k); });
  return Kokkos::create_mirror_view_and_copy(Exec::memory_space{}, labels);
}

}  // namespace

void add_labeling_benchmarks() {
  for (const std::int64_t objects : {1000, 1'000'000}) {
    for (const int k : {10, 100}) {
      const std::int64_t pairs = 2'000'000 / objects;
      const std::string shape = std::to_string(pairs) + "x" + std::to_string(objects) + "/k:" + std::to_string(k);
      add_benchmark("contingency/" + shape, [=](benchmark::State& state) {
        const auto a = random_labels(pairs, objects, k, 1);
        const auto b = random_labels(pairs, objects, k, 2);
        const Kokkos::View<int***, Kokkos::LayoutRight> tables("bench::tables", pairs, k, k);
        measure(state, pairs * objects, [&] { ccc::contingency_tables(Exec{}, a, b, tables); });
      });
      for (const std::string scratch : {"local", "global"}) {
        const auto policy = policy_named(scratch);
        if (!policy || (scratch == "local" && k > 80)) continue;
        add_benchmark(std::string("ari/").append(shape).append("/").append(scratch), [=](benchmark::State& state) {
          const auto a = random_labels(pairs, objects, k, 1);
          const auto b = random_labels(pairs, objects, k, 2);
          const Kokkos::View<double*> indices("bench::indices", pairs);
          measure(state, pairs * objects, [&] { ccc::adjusted_rand_indices(Exec{}, a, b, indices, *policy); });
        });
      }
    }
  }
}
