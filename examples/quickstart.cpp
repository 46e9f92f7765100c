#include <ccc/ccc.hpp>

#include <cstdio>

int main() {
  const Kokkos::ScopeGuard kokkos;
  std::vector<double> x(100), y(100);
  for (int i = 0; i < 100; ++i) x[i] = i, y[i] = (i - 49.5) * (i - 49.5);  // Pearson's r is 0
  const auto [r, p] = ccc::p_value(x, y, {.permutations = 999});
  std::printf("ccc = %.4f, p = %g\n", r, p);

  const Kokkos::View<double**, Kokkos::HostSpace> values("values", 1000, 200);  // feature, object
  for (int f = 0; f < 1000; ++f) {
    for (int i = 0; i < 200; ++i) values(f, i) = std::sin(f * i);
  }
  const Kokkos::DefaultExecutionSpace exec;  // OpenMP, CUDA or HIP
  const auto genes = ccc::partition(exec, values);
  const Kokkos::View<float*> condensed("condensed", ccc::pair_count(genes.size()));
  ccc::coefficients(exec, genes, condensed);
  std::printf("%zu pairs\n", condensed.size());
}
