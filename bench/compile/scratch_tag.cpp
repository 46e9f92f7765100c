// Partitioning and one call with a scratch tag, to measure what that costs to compile.
#include <ccc/ccc.hpp>

void use_scratch_tag(const Kokkos::View<double**>& values, const Kokkos::View<float*>& condensed) {
  const Kokkos::DefaultExecutionSpace exec;
  ccc::coefficients(exec, ccc::partition(exec, values), condensed, ccc::scratch_for<10>{});
}
