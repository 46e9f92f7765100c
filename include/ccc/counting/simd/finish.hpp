// The finish that the SIMD paths for pairs, gaps and nulls share.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/simd/instruction_sets.hpp>
#include <ccc/features/outline.hpp>

#include <cstring>
#include <utility>

namespace ccc::detail::simd {

/// Counts are squared as signed 16-bit numbers.
inline constexpr std::int32_t max_short_objects = 32'767;
inline constexpr std::int64_t margin_vectors = 3;

constexpr std::int64_t finish_vectors(std::int64_t cells, std::int64_t partitions) {
  return 2 * (cells + 1 + partitions * partitions);
}

/// Whether the partitions are the nine of the default k list. A null of few objects may use k = 2..10 on the grid of a
/// longer list.
inline bool is_default_list(const Grid& grid, std::int32_t partitions) {
  return partitions == fixed_partitions && grid.k(fixed_partitions - 1) == FixedScratch::max_k &&
         grid.cells == fixed_cells;
}

/// The column of each cut of the fixed grid, in `by_cut`. Null where ties leave too little of that grid for its
/// unrolled code to pay.
inline const std::int32_t* fixed_offsets_of(const Outline& y, const std::int32_t* offsets, bool is_default,
                                            std::int32_t* by_cut) {
  if (!is_default || y.clusters() < simd_fixed_clusters) return nullptr;
  for (std::int32_t cut = 0; cut <= fixed_cells; ++cut) by_cut[cut] = offsets[y.boundary_at(cut)];
  return by_cut;
}

/// `candidates` are those of a Finisher.
inline void store_lanes(const Output out, const Grid& grid, std::int32_t objects, int count, const std::int64_t* slots,
                        const double* values, const std::uint32_t* candidates) {
  for (int lane = 0; lane < count; ++lane) {
    if (slots[lane] == unwanted) continue;
    PairDetails details{.objects = objects};
    if (out.details != nullptr)
      details = {.objects = objects, .k_x = grid.k(candidates[lane] >> 16), .k_y = grid.k(candidates[lane] & 0xffff)};
    out.store(slots[lane], values[lane], details);
  }
}

}  // namespace ccc::detail::simd

#define CCC_SIMD_BODY "ccc/counting/simd/finish.inl"
#include <ccc/counting/simd/each_instruction_set.inl>
