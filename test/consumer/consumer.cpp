#include <ccc/ccc.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const std::vector<double> x{0, 1, 2, 3, 4, 5, 6, 7, 8};
  const std::vector<double> y{0, 1, 4, 9, 16, 25, 36, 49, 64};
  return ccc::coefficient(x, y) == 1 ? 0 : 1;
}
