// From cluster masks to the sums of squared table entries, on tensor cores.
//
// One AND-and-popcount product of "is in this cluster of x" with "is in this cluster of y" counts 256 objects
// for a tile of 16 x 8 pairs. A warp takes a tile, and each of its lanes four pairs.
#pragma once

#include <ccc/counting/cuda/panel.hpp>

#ifdef KOKKOS_ENABLE_CUDA

namespace ccc::detail::tensor {

inline constexpr int lane_pairs = 4;
using Counts = std::uint32_t[lane_pairs];

/// The masks of one partition in a tile, from this lane's place on.
struct Masks {
  const Fragment* bits;
  std::int32_t k;
  bool is_halved;
};

__device__ inline Fragment load(const Fragment* fragment) {
  const uint4 words = __ldg(reinterpret_cast<const uint4*>(fragment));
  return {{words.x, words.y, words.z, words.w}};
}

/// One step of two clusters of x. Two of y share one fragment.
struct Twin {
  Fragment even, odd;

  __device__ static Twin at(const Fragment* bits) { return {load(bits), load(bits + warp_lanes)}; }
};

__device__ inline void multiply_bits(const Fragment& x, const std::uint32_t* y, Counts& counts, bool is_first) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%10,%11,%12,%13};"
      : "=r"(counts[0]), "=r"(counts[1]), "=r"(counts[2]), "=r"(counts[3])
      : "r"(x.words[0]), "r"(x.words[1]), "r"(x.words[2]), "r"(x.words[3]), "r"(y[0]), "r"(y[1]),
        "r"(is_first ? 0 : counts[0]), "r"(is_first ? 0 : counts[1]), "r"(is_first ? 0 : counts[2]),
        "r"(is_first ? 0 : counts[3]));
#else
  Kokkos::abort("ccc: tensor counting needs a build for compute capability 8.0 or later");
#endif
}

/// Where twins meet, they count a block [a b; c d] of the table.
struct Block {
  Counts a, b, c, d;

  __device__ void count(const Twin& x, const Fragment& y, bool is_first, bool y_has_odd = true) {
    multiply_bits(x.even, y.words, a, is_first);
    multiply_bits(x.odd, y.words, c, is_first);
    if (!y_has_odd) return;
    multiply_bits(x.even, y.words + 2, b, is_first);
    multiply_bits(x.odd, y.words + 2, d, is_first);
  }
};

/// Sums of squared table entries for two partitions and their halves. Halving adds the products within each block.
template <int Pairs>
class SquaresOf {
  using Counts = std::uint32_t[Pairs];

 public:
  template <class Entries>
  __device__ void add(const Entries& block, bool x_is_halved, bool y_is_halved, bool y_has_odd = true) {
    const auto& [a, b, c, d] = block;
    add_products(entries_, a, a);
    add_products(entries_, c, c);
    if (x_is_halved) add_products(columns_, a, c);
    if (!y_has_odd) return;
    add_products(entries_, b, b);
    add_products(entries_, d, d);
    if (x_is_halved) add_products(columns_, b, d);
    if (!y_is_halved) return;
    add_products(rows_, a, b);
    add_products(rows_, c, d);
    if (!x_is_halved) return;
    add_products(diagonals_, a, d);
    add_products(diagonals_, b, c);
  }

  __device__ std::uint32_t of(int pair, bool x_half, bool y_half) const {
    return entries_[pair] +
           2 * ((x_half ? columns_[pair] : 0) + (y_half ? rows_[pair] : 0) + (x_half && y_half ? diagonals_[pair] : 0));
  }

 private:
  /// In assembly, or the compiler regroups the sum and spends additions on that.
  __device__ static void add_products(Counts& sums, const Counts& left, const Counts& right) {
#pragma unroll
    for (int i = 0; i < Pairs; ++i) {
      asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(sums[i]) : "r"(left[i]), "r"(right[i]));
    }
  }

  Counts entries_{};
  Counts columns_{};
  Counts rows_{};
  Counts diagonals_{};
};

using Squares = SquaresOf<lane_pairs>;

}  // namespace ccc::detail::tensor

#endif
