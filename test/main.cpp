#include <doctest/doctest.h>

#include <Kokkos_Core.hpp>

#include <string>

/// Defined in errors.cpp. It has to run before Kokkos starts.
std::string error_without_kokkos();

int main(int argc, char** argv) {
  error_without_kokkos();
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return doctest::Context(argc, argv).run();
}
