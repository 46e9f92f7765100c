// Products of bit masks and of 8-bit scores on tensor cores. A step of either is 32 bytes, in the same fragments.
#pragma once

#include <ccc/counting/cuda/squares.hpp>
#include <ccc/counting/masks/product.hpp>
#include <ccc/counting/product/operand.hpp>

namespace ccc::detail::tensor {

#ifdef KOKKOS_ENABLE_CUDA

/// Where the steps of some vectors lie, in units of eight bytes.
struct Steps {
  const void* data;
  std::int64_t tile_stride;  ///< From a vector to the sixteenth after it.
  std::int64_t step_stride;
  std::int32_t vectors;
};

__device__ inline void multiply_bytes(const Fragment& x, const std::uint32_t* y, Counts& sums) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(x.words[0]), "r"(x.words[1]), "r"(x.words[2]), "r"(x.words[3]), "r"(y[0]), "r"(y[1]));
#endif
}

/// A warp takes a square of results, and the four warps of a team share their vectors in the cache. Masks give
/// integers, and scores give doubles.
template <class Result>
struct MultiplyTiles {
  static constexpr int row_parts = product_square / tile_rows;
  static constexpr int column_parts = product_square / tile_columns;
  struct alignas(2 * sizeof(Result)) Neighbours {
    Result left, right;
  };

  Steps x;
  Steps y;
  std::int32_t steps;
  Result* out;
  std::int64_t stride;
  bool adds;

  [[nodiscard]] __host__ __device__ static int teams_for(const Steps& side) {
    return static_cast<int>(divide_up(side.vectors, 2 * product_square));
  }

  __device__ void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const auto lane = static_cast<std::int32_t>(threadIdx.x);
    const std::int32_t row = (team.league_rank() % teams_for(x) * 2 + team.team_rank() % 2) * product_square;
    const std::int32_t column = (team.league_rank() / teams_for(x) * 2 + team.team_rank() / 2) * product_square;
    if (row >= x.vectors || column >= y.vectors) return;

    // Four lanes share a step of one vector. The order of its objects is the same on both sides, and so does not
    // matter.
    const auto* xs = static_cast<const uint2*>(x.data) + row / tile_vectors * x.tile_stride + lane;
    const auto* ys = static_cast<const uint2*>(y.data) + column / tile_vectors * y.tile_stride + lane;
    Counts sums[row_parts][column_parts] = {};
#pragma unroll 2
    for (std::int32_t step = 0; step < steps; ++step, xs += x.step_stride, ys += y.step_stride) {
      // Each lane asks for a line of a later step.
      const uint2* ahead = (lane < 16 ? xs + lane / 4 * x.tile_stride + 8 * x.step_stride
                                      : ys + (lane / 4 - 4) * y.tile_stride + 8 * y.step_stride);
      if (step + 8 < steps) asm volatile("prefetch.global.L2 [%0];" ::"l"(ahead - lane + lane % 4 * 16));
      Fragment of_x[row_parts];
#pragma unroll
      for (int i = 0; i < row_parts; ++i) {
        const uint2 upper = __ldg(xs + i * x.tile_stride);
        const uint2 lower = __ldg(xs + i * x.tile_stride + warp_lanes);
        of_x[i] = {{upper.x, lower.x, upper.y, lower.y}};
      }
#pragma unroll
      for (int j = 0; j < column_parts; ++j) {
        const uint2 own = __ldg(ys + j / 2 * y.tile_stride + j % 2 * warp_lanes);
        const std::uint32_t of_y[2] = {own.x, own.y};
#pragma unroll
        for (int i = 0; i < row_parts; ++i) {
          if constexpr (std::is_integral_v<Result>) {
            multiply_bits(of_x[i], of_y, sums[i][j], false);
          } else {
            multiply_bytes(of_x[i], of_y, sums[i][j]);
          }
        }
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * row_parts; ++i) {
      auto* own = reinterpret_cast<Neighbours*>(out + (row + 8 * i + lane / 4) * stride + column) + lane % 4;
#pragma unroll
      for (int j = 0; j < column_parts; ++j) {
        const Neighbours before = adds ? own[4 * j] : Neighbours{};
        own[4 * j] = {before.left + static_cast<std::int32_t>(sums[i / 2][j][i % 2 * 2]),
                      before.right + static_cast<std::int32_t>(sums[i / 2][j][i % 2 * 2 + 1])};
      }
    }
  }

  template <class Exec>
  void run(const char* label, const Exec& exec) const {
    using Teams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<4 * warp_lanes, 2>>;
    if (const int teams = teams_for(x) * teams_for(y); teams > 0)
      Kokkos::parallel_for(label, light_weight(Teams(exec, teams, 4, warp_lanes)), *this);
  }
};

#endif

template <class Exec>
void multiply_bytes([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Product<FourBytes>& product) {
#ifdef KOKKOS_ENABLE_CUDA
  const auto side = [](const detail::Operand<FourBytes>& own) {
    return Steps{own.words, std::int64_t{own.length} * tile_vectors / 2, product_step * tile_vectors / 2, own.vectors};
  };
  MultiplyTiles<double>{side(product.x), side(product.y), product.x.length / product_step,
                        product.out,     product.stride,  product.adds}
      .run("ccc::product::tensor", exec);
#endif
}

struct MaskProduct {
  static constexpr Counting counting = Counting::tensor;

  template <class Exec>
  static PairCosts costs() {
    return tensor_mask_costs;
  }

  template <class Exec>
  static void multiply([[maybe_unused]] const Exec& exec, [[maybe_unused]] const masks::Product& product) {
#ifdef KOKKOS_ENABLE_CUDA
    const auto side = [](const masks::Operand& own) {
      return Steps{own.bits, 4 * tile_vectors, 4 * own.stride, own.masks};
    };
    MultiplyTiles<std::int32_t>{side(product.x), side(product.y), product.steps,
                                product.counts,  product.stride,  product.adds}
        .run("ccc::coefficients::tensor_masks", exec);
#endif
  }
};

}  // namespace ccc::detail::tensor
