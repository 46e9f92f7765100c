// The mask path's product on tensor cores.
#pragma once

#include <ccc/counting/cuda/squares.hpp>
#include <ccc/counting/masks/product.hpp>

namespace ccc::detail::tensor {

#ifdef KOKKOS_ENABLE_CUDA

/// A warp takes a square tile of masks, and the four warps of a team share theirs in the cache.
struct MultiplyMaskTiles {
  static constexpr int row_parts = masks::tile_masks / tile_rows;
  static constexpr int column_parts = masks::tile_masks / tile_columns;
  masks::Product product;
  std::int32_t row_teams;

  __device__ void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const auto lane = static_cast<std::int32_t>(threadIdx.x);
    const std::int32_t row = (team.league_rank() % row_teams * 2 + team.team_rank() % 2) * masks::tile_masks;
    const std::int32_t column = (team.league_rank() / row_teams * 2 + team.team_rank() / 2) * masks::tile_masks;
    if (row >= product.x.masks || column >= product.y.masks) return;
    // Four lanes share a step of one mask. The order of its objects is the same on both sides, and so does not matter.
    const auto* x = reinterpret_cast<const uint2*>(product.x.bits + row) + lane;
    const auto* y = reinterpret_cast<const uint2*>(product.y.bits + column) + lane;
    Counts sums[row_parts][column_parts] = {};
#pragma unroll 2
    for (std::int32_t step = 0; step < product.steps; ++step, x += 4 * product.x.stride, y += 4 * product.y.stride) {
      Fragment of_x[row_parts];
#pragma unroll
      for (int i = 0; i < row_parts; ++i) {
        const uint2 upper = __ldg(x + 2 * i * warp_lanes);
        const uint2 lower = __ldg(x + (2 * i + 1) * warp_lanes);
        of_x[i] = {{upper.x, lower.x, upper.y, lower.y}};
      }
#pragma unroll
      for (int j = 0; j < column_parts; ++j) {
        const uint2 own = __ldg(y + j * warp_lanes);
        const std::uint32_t of_y[2] = {own.x, own.y};
#pragma unroll
        for (int i = 0; i < row_parts; ++i) multiply_bits(of_x[i], of_y, sums[i][j], false);
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * row_parts; ++i) {
      auto* counts =
          reinterpret_cast<uint2*>(product.counts + std::int64_t{row + 8 * i + lane / 4} * product.y.masks + column) +
          lane % 4;
#pragma unroll
      for (int j = 0; j < column_parts; ++j) {
        const uint2 before = product.adds ? counts[4 * j] : uint2{};
        counts[4 * j] = {before.x + sums[i / 2][j][i % 2 * 2], before.y + sums[i / 2][j][i % 2 * 2 + 1]};
      }
    }
  }
};

#endif

struct MaskProduct {
  static constexpr Counting counting = Counting::tensor;

  template <class Exec>
  static PairCosts costs() {
    return tensor_mask_costs;
  }

  template <class Exec>
  static void multiply([[maybe_unused]] const Exec& exec, [[maybe_unused]] const masks::Product& product) {
#ifdef KOKKOS_ENABLE_CUDA
    const auto row_teams = static_cast<std::int32_t>(divide_up(product.x.masks, 2 * masks::tile_masks));
    const auto teams = static_cast<int>(row_teams * divide_up(product.y.masks, 2 * masks::tile_masks));
    using Teams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<4 * warp_lanes, 2>>;
    Kokkos::parallel_for("ccc::coefficients::tensor_masks", light_weight(Teams(exec, teams, 4, warp_lanes)),
                         MultiplyMaskTiles{.product = product, .row_teams = row_teams});
#endif
  }
};

}  // namespace ccc::detail::tensor
