// The pairs of one warp's tile: where their masks lie, their best ARI so far, and where that goes.
#pragma once

#include <ccc/counting/cuda/best_ari.hpp>
#include <ccc/counting/cuda/squares.hpp>
#include <ccc/counting/pair_batch.hpp>

#ifdef KOKKOS_ENABLE_CUDA

namespace ccc::detail::tensor {

class WarpTile {
 public:
  __device__ WarpTile(const PairBatch& batch, const Panel& panel, std::int32_t row_tile, std::int32_t column_tile)
      : batch_(batch),
        panel_(panel),
        row_tile_(row_tile),
        column_tile_(column_tile),
        x_together_{batch.x.together_of(x_of(0)), batch.x.together_of(x_of(2))},
        y_together_{batch.y.together_of(y_of(0)), batch.y.together_of(y_of(1))} {}

  __device__ bool is_wanted() const { return __any_sync(~0U, (slot(0) & slot(1) & slot(2) & slot(3)) != unwanted); }

  __device__ const Fragment* x_bits() const { return panel_.x_bits + row_tile_ * panel_.x_tile_fragments() + lane(); }
  __device__ const Fragment* y_bits() const {
    return panel_.y_bits + column_tile_ * panel_.y_tile_fragments() + lane();
  }

  /// Takes the ARI of k_x against k_y, which are the masks' own k or their halves.
  __device__ void offer(const Partitions& partitions, const Squares& squares, const Masks& x, bool x_half,
                        const Masks& y, bool y_half) {
    const std::int32_t k_x = x.k >> x_half;
    const std::int32_t k_y = y.k >> y_half;
    const auto together = [&](const std::int64_t* of, std::int32_t k) {
      const std::int64_t* own = of + __popcll(partitions.listed & (Partitions::bit(k) - 1));
      return static_cast<double>(static_cast<std::uint32_t>(__ldg(own)));
    };
    const std::int32_t objects = batch_.present;
    const double all = objects * (objects - 1) / 2;
    const double in_x[2] = {together(x_together_[0], k_x), together(x_together_[1], k_x)};
    const double in_y[2] = {together(y_together_[0], k_y), together(y_together_[1], k_y)};
#pragma unroll
    for (int pair = 0; pair < lane_pairs; ++pair) {
      const auto in_both = static_cast<double>((squares.of(pair, x_half, y_half) - objects) / 2);
      best_[pair].offer(ari_fraction(all, in_both, in_x[pair / 2], in_y[pair % 2]), k_x, k_y);
    }
  }

  __device__ void store() const {
#pragma unroll
    for (int pair = 0; pair < lane_pairs; ++pair) {
      const std::int64_t place = slot(pair);
      if (place != unwanted) batch_.out.store(place, best_[pair].value(), best_[pair].details(batch_.present));
    }
  }

 private:
  __device__ static std::int32_t lane() { return static_cast<std::int32_t>(threadIdx.x); }
  __device__ std::int32_t row(int pair) const {
    return panel_.first_row + row_tile_ * tile_rows + lane() / 4 + pair / 2 * 8;
  }
  __device__ std::int32_t column(int pair) const {
    return panel_.first_column + column_tile_ * tile_columns + lane() % 4 * 2 + pair % 2;
  }
  __device__ std::int32_t x_of(int pair) const { return batch_.rows[smaller(row(pair), batch_.rows.size - 1)]; }
  __device__ std::int32_t y_of(int pair) const {
    return batch_.columns[smaller(column(pair), batch_.columns.size - 1)];
  }
  __device__ std::int64_t slot(int pair) const { return batch_.slot(row(pair), column(pair)); }

  const PairBatch& batch_;
  const Panel& panel_;
  std::int32_t row_tile_;
  std::int32_t column_tile_;
  const std::int64_t* x_together_[2];
  const std::int64_t* y_together_[2];
  BestAri best_[lane_pairs];
};

}  // namespace ccc::detail::tensor

#endif
