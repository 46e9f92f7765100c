#include <Kokkos_Core.hpp>

int main() { const Kokkos::ScopeGuard kokkos; }
