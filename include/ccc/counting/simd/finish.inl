// From a tile's table to its coefficients. Included once for each instruction set.
#include <ccc/counting/simd/squares.inl>

/// The best ARI so far in each lane.
struct LaneBests {
  double values[lanes];
  std::int64_t candidates[lanes];
};

/// With a mask, since g++ makes a slow conditional store of a choice.
CCC_SIMD_INLINE void offer(LaneBests& bests, int lane, double ari, std::int64_t candidate) {
  const double best = bests.values[lane];
  const std::int64_t takes = -std::int64_t{ari > best};
  bests.candidates[lane] = (candidate & takes) | (bests.candidates[lane] & ~takes);
  bests.values[lane] = ari > best ? ari : best;
}

CCC_SIMD_INLINE void offer_lanes(LaneBests& bests, const std::uint32_t* squares, std::int32_t objects,
                                 std::int64_t in_x, const double* in_y, std::int64_t candidate) {
  const double all = to_double(choose_two(objects));
  for (int lane = 0; lane < lanes; ++lane) {
    // Through 32 bits, which every instruction set converts to double in vectors.
    const double in_both = static_cast<std::int32_t>(squares[lane] - objects) >> 1;
    offer(bests, lane, ari_fraction(all, in_both, to_double(in_x), in_y[lane]).value(), candidate);
  }
}

CCC_SIMD_INLINE void offer_lanes(LaneBests& bests, const std::uint64_t* squares, std::int32_t objects,
                                 std::int64_t in_x, const std::int64_t* in_y, std::int64_t candidate) {
  for (int lane = 0; lane < lanes; ++lane) {
    const std::int64_t in_both = together_from_squares(static_cast<std::int64_t>(squares[lane]), objects);
    offer(bests, lane, ari(objects, in_both, in_x, in_y[lane]), candidate);
  }
}

/// `Sum` has twice the bits of the table's counts, and `Together` is the type in which pack_tile stored y's pairs.
template <class Sum, class Together>
CCC_SIMD_FUNCTION void finish_row(const TileTask& task, const Vector* table, std::int32_t x_feature,
                                  const OccupiedCells& cells, const std::int64_t* slots) {
  const Output out = task.batch.out;
  const Feature x = task.batch.x[x_feature];
  const std::int64_t* x_together = task.batch.x.together_of(x_feature);
  const auto* y_together = reinterpret_cast<const Together*>(task.scratch + task.layout.together);
  auto* squares = reinterpret_cast<Sum*>(task.scratch + task.layout.squares);
  LaneBests bests{};
  std::fill_n(bests.values, lanes, below_every_ari);
  ClusterBounds bounds;
  for (std::int32_t x_partition = 0; x_partition < x.partitions; ++x_partition) {
    if (!bounds.move_to(cells, x.grid, x_partition)) continue;
    sum_squares(task, table, bounds, squares);
    for (std::int64_t y_partition = 0; y_partition < x.partitions; ++y_partition) {
      offer_lanes(bests, squares + y_partition * lanes, x.present, x_together[x_partition],
                  y_together + y_partition * lanes, std::int64_t{x_partition} << 32 | y_partition);
    }
  }
  for (int lane = 0; lane < lanes; ++lane) {
    if (slots[lane] == unwanted) continue;
    const std::int64_t winner = bests.candidates[lane];
    out.store(slots[lane], bests.values[lane],
              {.objects = x.present,
               .k_x = x.grid.k(static_cast<std::int32_t>(winner >> 32)),
               .k_y = x.grid.k(static_cast<std::int32_t>(winner))});
  }
}
