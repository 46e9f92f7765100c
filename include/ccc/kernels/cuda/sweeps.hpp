// Two orders in which a warp visits all pairs of partitions of its tile.
#pragma once

#include <ccc/kernels/cuda/warp_tile.hpp>

#ifdef KOKKOS_ENABLE_CUDA

namespace ccc::detail::tensor {

/// Calls visit(masks) for each partition that has some. A twin takes `fragments` of them.
template <class Visit>
__device__ void each_masked(const Partitions& partitions, const Fragment* bits, std::int32_t fragments,
                            const Visit& visit) {
#pragma unroll 1
  for (std::uint64_t left = partitions.masked; left != 0; left &= left - 1) {
    const std::int32_t k = __ffsll(static_cast<long long>(left));
    visit(Masks{bits, k, (partitions.halved & Partitions::bit(k)) != 0});
    bits += twins_of(k) * fragments;
  }
}

/// For any k list. Registers hold the counts of a twin of x against a few twins of y, while the steps pass.
struct GeneralSweep {
  static constexpr int resident_warps = 12;
  static constexpr int team_rows = 2;
  static constexpr int team_columns = 2;
  static constexpr int widest = 5;

  __device__ static void run(WarpTile& tile, const Panel& panel) {
    each_masked(panel.partitions, tile.y_bits(), panel.steps * warp_lanes, [&](const Masks& y) {
      each_masked(panel.partitions, tile.x_bits(), 2 * panel.steps * warp_lanes, [&](const Masks& x) {
        Squares squares;
        for (std::int32_t twin = 0; twin < twins_of(y.k);) twin += count<widest>(squares, x, y, twin, panel.steps);
#pragma unroll 1
        for (int x_half = 0; x_half <= x.is_halved; ++x_half) {
#pragma unroll 1
          for (int y_half = 0; y_half <= y.is_halved; ++y_half) {
            tile.offer(panel.partitions, squares, x, x_half, y, y_half);
          }
        }
      });
    });
  }

  /// Adds as many twins of y as are left from `first` on and fit the registers, and returns how many.
  template <int Width>
  __device__ static std::int32_t count(Squares& squares, const Masks& x, const Masks& y, std::int32_t first,
                                       std::int32_t steps) {
    if constexpr (Width > 1) {
      const std::int32_t left = twins_of(y.k) - first;
      // One twin alone would leave the tensor cores waiting for loads.
      if (left < Width || (Width > 2 && left == Width + 1)) return count<Width - 1>(squares, x, y, first, steps);
    }
    const Fragment* x_bits = x.bits;
    Twin ahead = Twin::at(x_bits);
#pragma unroll 1
    for (std::int32_t twin = 0; twin < twins_of(x.k); ++twin) {
      const Fragment* y_bits = y.bits + first * warp_lanes;
      Block blocks[Width];
      const auto count_step = [&](bool is_first) {
        const Twin now = ahead;
        ahead = Twin::at(x_bits += 2 * warp_lanes);
#pragma unroll
        for (int i = 0; i < Width; ++i) blocks[i].count(now, load(y_bits + i * warp_lanes), is_first);
        y_bits += twins_of(y.k) * warp_lanes;
      };
      count_step(true);
#pragma unroll 1
      for (std::int32_t step = 1; step < steps; ++step) count_step(false);
      squares.add(blocks, x.is_halved, y.is_halved);
    }
    return Width;
  }
};

/// For k = 2..10 and few steps. Registers hold all steps of a twin of x, which is thus loaded once, while the twins
/// of y pass in code without a branch.
struct DefaultSweep {
  static constexpr int resident_warps = 12;
  static constexpr int team_rows = 4;
  static constexpr int team_columns = 1;
  static constexpr int max_steps = 4;
  static constexpr int masked_partitions = 6;

  __device__ static constexpr std::int32_t masked_k(int i) { return i == 0 ? 2 : 5 + i; }
  __device__ static constexpr bool is_halved(std::int32_t k) { return k > 2 && k % 2 == 0; }

  __device__ static void run(WarpTile& tile, const Panel& panel) {
    each_masked(panel.partitions, tile.x_bits(), 2 * panel.steps * warp_lanes, [&](const Masks& x) {
      Squares squares[masked_partitions];
      if (x.is_halved) {
        count<max_steps, true>(squares, x, tile.y_bits(), panel.steps);
      } else {
        count<max_steps, false>(squares, x, tile.y_bits(), panel.steps);
      }
#pragma unroll 1
      for (int x_half = 0; x_half <= x.is_halved; ++x_half) {
#pragma unroll
        for (int i = 0; i < masked_partitions; ++i) {
          const Masks y{nullptr, masked_k(i), is_halved(masked_k(i))};
          tile.offer({.listed = default_list}, squares[i], x, x_half, y, false);
          if (y.is_halved) tile.offer({.listed = default_list}, squares[i], x, x_half, y, true);
        }
      }
    });
  }

  template <int Steps, bool XIsHalved>
  __device__ static void count(Squares (&squares)[masked_partitions], const Masks& x, const Fragment* y_tile,
                               std::int32_t steps) {
    if constexpr (Steps > 1) {
      if (steps < Steps) return count<Steps - 1, XIsHalved>(squares, x, y_tile, steps);
    }
    const Fragment* x_bits = x.bits;
#pragma unroll 1
    for (std::int32_t x_twin = 0; x_twin < twins_of(x.k); ++x_twin) {
      Twin held[Steps];
#pragma unroll
      for (int step = 0; step < Steps; ++step, x_bits += 2 * warp_lanes) held[step] = Twin::at(x_bits);
#pragma unroll
      for (int i = 0; i < 2 * Steps; ++i) asm volatile("prefetch.global.L1 [%0];" ::"l"(x_bits + i * warp_lanes));
      const Fragment* y_bits = y_tile;
      asm volatile("" : "+l"(y_bits));  // or the loads of y would be hoisted out of the loop, and spill
#pragma unroll
      for (int i = 0; i < masked_partitions; ++i) {
        const std::int32_t k = masked_k(i);
#pragma unroll
        for (int twin = 0; twin < twins_of(k); ++twin) {
          Block block[1] = {};
#pragma unroll
          for (int step = 0; step < Steps; ++step) {
            block[0].count(held[step], load(y_bits + (step * twins_of(k) + twin) * warp_lanes), step == 0,
                           2 * twin + 1 < k);
          }
          squares[i].add(block, XIsHalved, is_halved(k));
        }
        y_bits += twins_of(k) * Steps * warp_lanes;
      }
    }
  }
};

}  // namespace ccc::detail::tensor

#endif
