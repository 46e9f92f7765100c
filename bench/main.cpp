// Google Benchmark's flags apply, and --table=FILE adds cases for a TSV with features in rows.
#include "support.hpp"

#include <iostream>

namespace {

bool gives_known_answers(const ccc::Policy& policy) {
  const HostMatrix values("bench::known", 3, 100);
  for (int i = 0; i < 100; ++i) {
    values(0, i) = i;
    values(1, i) = (i - 49.5) * (i - 49.5);
    values(2, i) = std::max(0, i - 79);
  }
  const Kokkos::View<double*, Kokkos::HostSpace> r("bench::r", 3);
  const Kokkos::View<double*, Kokkos::HostSpace> p("bench::p", 3);
  ccc::p_values(Exec{}, ccc::partition(Exec{}, values), r, p, {.permutations = 99}, policy);
  return r(0) == 0.5925925925925926 && r(1) == 0.2037533512064343 && p(0) == 0.01;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  std::string table_path;
  if (argc == 2 && std::string_view(argv[1]).starts_with("--table=")) table_path = argv[--argc] + 8;
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  for (const char* name : {"automatic", "local", "global", "simd128", "avx2", "avx512", "tensor"}) {
    if (const auto policy = policy_named(name); policy && !gives_known_answers(*policy)) {
      std::cerr << "This build gives wrong answers on the " << name << " path, so it is not timed.\n";
      return 1;
    }
  }
  benchmark::AddCustomContext("back_end", Exec::name());
  benchmark::AddCustomContext("concurrency", std::to_string(Exec{}.concurrency()));
  benchmark::AddCustomContext("counting", std::string(ccc::name(ccc::default_counting(Exec{}))));
  benchmark::AddCustomContext("kokkos", std::to_string(KOKKOS_VERSION / 10000) + "." +
                                            std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                                            std::to_string(KOKKOS_VERSION % 100));
#ifdef __CUDACC_VER_MAJOR__
  benchmark::AddCustomContext("compiler", "nvcc-" + std::to_string(__CUDACC_VER_MAJOR__) + "." +
                                              std::to_string(__CUDACC_VER_MINOR__) + "+" CCC_COMPILER);
#else
  benchmark::AddCustomContext("compiler", CCC_COMPILER);
#endif
  benchmark::AddCustomContext("hardware_counters", HardwareCounters::instance().status());

  add_labeling_benchmarks();
  add_coefficient_benchmarks();
  add_product_benchmarks();
  add_significance_benchmarks(table_path);
  add_whole_jobs(table_path);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
