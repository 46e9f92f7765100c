// A policy changes time and memory, never a result. This runs one job under each that the machine has.
#include <ccc/coefficient.hpp>

#include <cstdio>
#include <random>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double**, Kokkos::HostSpace> values("values", 300, 1000);
  std::generate_n(values.data(), values.size(), std::mt19937(1));
  const auto features = ccc::partition(exec, values);

  const auto run = [&](std::string_view name, const auto& policy) {
    std::vector<double> results(ccc::pair_count(features.size()));
    const Kokkos::Timer timer;
    ccc::coefficients(exec, features, Kokkos::View<double*, Kokkos::HostSpace>(results.data(), results.size()), policy);
    std::printf("%-16s %8.2f ms\n", std::string(name).c_str(), 1e3 * timer.seconds());
    return results;
  };
  const std::vector<double> expected = run("automatic", ccc::Policy{});
  bool agree = run("local scratch", ccc::Policy{.scratch = ccc::Scratch::local}) == expected;
  agree &= run("global scratch", ccc::Policy{.scratch = ccc::Scratch::global}) == expected;
  agree &= run("scratch_for<10>", ccc::scratch_for<10>{}) == expected;  // chosen at compile time
  agree &= run("4 MB budget", ccc::Policy{.memory_budget = 4'000'000}) == expected;
  for (const auto counting :
       {ccc::Counting::simd128, ccc::Counting::avx2, ccc::Counting::avx512, ccc::Counting::tensor}) {
    if (ccc::is_available(exec, counting))
      agree &= run(ccc::name(counting), ccc::Policy{.counting = counting}) == expected;
  }
  std::puts(agree ? "All results are identical." : "The results differ.");
  return agree ? 0 : 1;
}
