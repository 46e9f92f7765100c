// Two orders in which a warp visits all pairs of partitions of its tile.
#pragma once

#include <ccc/counting/cuda/warp_tile.hpp>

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
  static constexpr const char* label = "ccc::coefficients::tensor_any_k";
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
      const auto add = [&](bool x_is_halved, bool y_is_halved) {
#pragma unroll
        for (const Block& block : blocks) squares.add(block, x_is_halved, y_is_halved);
      };
      if (x.is_halved) {  // one branch for all blocks
        y.is_halved ? add(true, true) : add(true, false);
      } else {
        y.is_halved ? add(false, true) : add(false, false);
      }
    }
    return Width;
  }
};

/// For k = 2..10 and few steps. Registers hold all steps of a twin of x, which is thus loaded once, while the twins
/// of y pass in code without a branch.
template <int Steps>
struct DefaultSweep {
  static constexpr const char* label = "ccc::coefficients::tensor_warps";
  static constexpr int resident_warps = 12;
  static constexpr int team_rows = 4;
  static constexpr int team_columns = 1;

  __device__ static void run(WarpTile& tile, const Panel& panel) {
    each_masked(panel.partitions, tile.x_bits(), 2 * Steps * warp_lanes, [&](const Masks& x) {
      meet(tile, x, Masked<2>{}, Masked<6>{}, Masked<7>{}, Masked<8>{}, Masked<9>{}, Masked<10>{});
    });
  }

 private:
  /// A partition of y that has masks, and its sums against one of x.
  template <int K>
  struct Masked {
    static constexpr bool is_halved = K > 2 && K % 2 == 0;
    Squares squares;

    /// Moves `y_bits` on to the next partition.
    __device__ void count(const Twin (&x)[Steps], bool x_is_halved, const Fragment*& y_bits) {
#pragma unroll
      for (int twin = 0; twin < twins_of(K); ++twin) {
        const bool has_odd = 2 * twin + 1 < K;
        Block block{};
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
          block.count(x[step], load(y_bits + (step * twins_of(K) + twin) * warp_lanes), step == 0, has_odd);
        }
        squares.add(block, x_is_halved, is_halved, has_odd);
      }
      y_bits += twins_of(K) * Steps * warp_lanes;
    }

    __device__ void offer(WarpTile& tile, const Masks& x, bool x_half) const {
      const Masks y{nullptr, K, is_halved};
      tile.offer({.listed = default_list}, squares, x, x_half, y, false);
      if (is_halved) tile.offer({.listed = default_list}, squares, x, x_half, y, true);
    }
  };

  template <class... Y>
  __device__ static void meet(WarpTile& tile, const Masks& x, Y... y) {
    if (x.is_halved) {
      count<true>(x, tile.y_bits(), y...);
    } else {
      count<false>(x, tile.y_bits(), y...);
    }
#pragma unroll 1
    for (int x_half = 0; x_half <= x.is_halved; ++x_half) (y.offer(tile, x, x_half), ...);
  }

  template <bool XIsHalved, class... Y>
  __device__ static void count(const Masks& x, const Fragment* y_tile, Y&... y) {
    const Fragment* x_bits = x.bits;
#pragma unroll 1
    for (std::int32_t twin = 0; twin < twins_of(x.k); ++twin) {
      Twin held[Steps];
#pragma unroll
      for (int step = 0; step < Steps; ++step, x_bits += 2 * warp_lanes) held[step] = Twin::at(x_bits);
      // Unless the address of y seems to change, the assembler hoists its loads out of the loop, and spills them.
      std::int32_t zero = 0;
      asm("shr.u32 %0, %1, 16;" : "=r"(zero) : "r"(twin));
      const Fragment* y_bits = y_tile + zero;
      (y.count(held, XIsHalved, y_bits), ...);
    }
  }
};

}  // namespace ccc::detail::tensor

#endif
