// The order of a selection, and what a pair must beat to stay in it.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/selection.hpp>

namespace ccc::detail {

/// A pair's place in the order. The default one is behind every pair.
struct Standing {
  double evidence = -1;  ///< 0 for all pairs, where they go by their coefficients.
  double coefficient = -1;
  std::int64_t index = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool beats(const Standing& other) const {
    if (evidence != other.evidence) return evidence > other.evidence;
    return coefficient != other.coefficient ? coefficient > other.coefficient : index < other.index;
  }
};

struct IsStronger {
  bool by_evidence;

  [[nodiscard]] KOKKOS_FUNCTION Standing standing(double evidence, double coefficient, std::int64_t index) const {
    return {.evidence = by_evidence ? evidence : 0, .coefficient = coefficient, .index = index};
  }
  [[nodiscard]] KOKKOS_FUNCTION Standing standing(const SelectedPair& pair) const {
    return standing(pair.evidence, pair.coefficient, pair.index);
  }
  bool operator()(const SelectedPair& a, const SelectedPair& b) const { return standing(a).beats(standing(b)); }
};

struct Cutoffs {
  IsStronger order{};
  double least = 0;  ///< Of the coefficient.
  double greatest = 1;
  double least_evidence = 0;
  Standing top{};
  const Standing* neighbors = nullptr;  ///< By feature, if neighbours are wanted.
  bool is_symmetric = false;            ///< A pair also counts for the neighbours of its y.

  /// What the pair must beat.
  [[nodiscard]] KOKKOS_FUNCTION Standing bar(std::int64_t x, std::int64_t y) const {
    if (neighbors == nullptr) return top;
    return is_symmetric && neighbors[x].beats(neighbors[y]) ? neighbors[y] : neighbors[x];
  }
};

}  // namespace ccc::detail
