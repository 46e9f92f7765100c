// A p-value, and its count of the draws that reached the observed coefficient.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

namespace ccc::detail {

KOKKOS_INLINE_FUNCTION double p_value_of(double reaching, std::int64_t permutations) {
  return (1 + reaching) / static_cast<double>(permutations + 1);
}

/// The inverse of p_value_of.
KOKKOS_INLINE_FUNCTION std::int64_t reaching_of(double p_value, std::int64_t permutations) {
  return static_cast<std::int64_t>(rint(p_value * static_cast<double>(permutations + 1))) - 1;
}

}  // namespace ccc::detail
