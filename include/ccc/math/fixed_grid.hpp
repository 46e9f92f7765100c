// The grid of the default k list, as constants.
#pragma once

#include <ccc/runtime/kokkos.hpp>
#include <ccc/types/scratch.hpp>

#include <numeric>
#include <utility>

namespace ccc::detail {

/// Every k list within 2..10 shares the cells of the whole range, whose cuts kernels know at compile time.
using FixedScratch = LocalScratch<10>;
inline constexpr int fixed_cells = FixedScratch::cells;
inline constexpr int fixed_partitions = FixedScratch::max_k - 1;

template <class Tag>
inline constexpr bool has_fixed_grid = false;
template <int MaxK>
inline constexpr bool has_fixed_grid<LocalScratch<MaxK>> = MaxK <= FixedScratch::max_k;

/// Clusters in the partitions for 2..k - 1.
KOKKOS_INLINE_FUNCTION constexpr int fixed_clusters_before(int k) { return k * (k - 1) / 2 - 1; }
inline constexpr int fixed_clusters = fixed_clusters_before(FixedScratch::max_k + 1);

/// Cells of the fixed grid below the fraction i / k.
constexpr int fixed_cut(int k, int i) {
  int cells = 0;
  for (int denominator = 1; denominator <= FixedScratch::max_k; ++denominator) {
    for (int numerator = 1; numerator * k <= i * denominator; ++numerator) {
      cells += std::gcd(numerator, denominator) == 1 ? 1 : 0;
    }
  }
  return cells;
}

constexpr bool has_fixed_cut(int k, int cut) {
  for (int i = 1; i <= k; ++i) {
    if (fixed_cut(k, i) == cut) return true;
  }
  return false;
}

template <int K, int Cut>
inline constexpr bool is_fixed_cut = has_fixed_cut(K, Cut);

constexpr int k_of_fixed_cluster(int index) {
  int k = 2;
  while (fixed_clusters_before(k + 1) <= index) ++k;
  return k;
}

/// A cluster of the fixed grid: the cells [low, high).
template <int Index>
struct FixedCluster {
  static constexpr int index = Index;
  static constexpr int k = k_of_fixed_cluster(Index);
  static constexpr int low = fixed_cut(k, Index - fixed_clusters_before(k));
  static constexpr int high = fixed_cut(k, Index - fixed_clusters_before(k) + 1);
};

template <class Visit, int... Index>
KOKKOS_FORCEINLINE_FUNCTION void visit_fixed_clusters(const Visit& visit, std::integer_sequence<int, Index...>) {
  (visit(FixedCluster<Index>{}), ...);
}

/// For the partitions k = 2..MaxK.
template <int MaxK, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_fixed_cluster(const Visit& visit) {
  visit_fixed_clusters(visit, std::make_integer_sequence<int, fixed_clusters_before(MaxK + 1)>{});
}

template <class Visit, int... Index>
KOKKOS_FORCEINLINE_FUNCTION void visit_indices(const Visit& visit, std::integer_sequence<int, Index...>) {
  (visit(Index), ...);
}

/// A loop whose indices are constants on every compiler, so that arrays stay in registers.
template <int Count, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void unrolled(const Visit& visit) {
  visit_indices(visit, std::make_integer_sequence<int, Count>{});
}

}  // namespace ccc::detail
