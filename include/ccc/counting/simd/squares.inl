// From a tile's table to the sums of its squared counts. Included once for each instruction set.
#include <ccc/counting/simd/count.inl>

/// Counts in which two neighbouring clusters of x share each 32-bit word.
using Strip = VectorPair;

CCC_SIMD_INLINE Strip empty_strip() { return {broadcast(0), broadcast(0)}; }

/// Three rows of the table, which bound two clusters of x.
struct ClusterRows {
  ClusterRows(const Vector* table, std::int64_t width, const ClusterBounds& x, std::int32_t cluster)
      : first(table + x.row_before(cluster) * width),
        middle(table + x.row_before(cluster + 1) * width),
        last(table + x.row_before(cluster + 2) * width) {}

  const Vector *first, *middle, *last;
};

CCC_SIMD_INLINE Strip strip_at(const ClusterRows& rows, std::int64_t index) {
  return interleave_halves(rows.middle[index] - rows.first[index], rows.last[index] - rows.middle[index]);
}

CCC_SIMD_INLINE void end_cluster(const Strip& below, Strip& before, Strip& sum) {
  sum = {add_squared_halves(sum.low, below.low - before.low), add_squared_halves(sum.high, below.high - before.high)};
  before = below;
}

template <int Cut, int... K>
CCC_SIMD_INLINE void pass_fixed_cut(const ClusterRows& rows, Strip* before, Strip* sums) {
  if constexpr ((is_fixed_cut<K, Cut> || ...)) {
    const Strip below = strip_at(rows, std::int64_t{2} * Cut);
    ((is_fixed_cut<K, Cut> ? end_cluster(below, before[K - 2], sums[K - 2]) : void()), ...);
  }
}

/// For half the lanes, and some partitions of the default k list. The cuts are constants, and all stays in registers.
template <int... K, int... Cell>
CCC_SIMD_INLINE void sum_fixed_squares(const Vector* table, const ClusterBounds& x, Strip* sums,
                                       std::integer_sequence<int, Cell...>) {
  Strip own[fixed_partitions];
  ((own[K - 2] = empty_strip()), ...);
  for (std::int32_t cluster = 0; cluster < x.clusters(); cluster += 2) {
    const ClusterRows rows(table, std::int64_t{2} * (fixed_cells + 1), x, cluster);
    Strip before[fixed_partitions];
    ((before[K - 2] = empty_strip()), ...);
    (pass_fixed_cut<Cell + 1, K...>(rows, before, own), ...);
  }
  ((sums[std::int64_t{2} * (K - 2)] = own[K - 2]), ...);
}

CCC_SIMD_INLINE void add_squares(const ClusterRows& rows, const Grid grid, std::int32_t partitions, Strip* strips,
                                 Strip* sums) {
  for (std::int64_t i = 2; i < 2 * (std::int64_t{grid.cells} + 1); ++i) strips[i] = strip_at(rows, i);
  for (std::int32_t partition = 0; partition < partitions; ++partition, sums += 2) {
    const std::int32_t* cuts = grid.cuts(partition);
    Strip own[2] = {sums[0], sums[1]};
    Strip before[2] = {empty_strip(), empty_strip()};
    for (std::int32_t cluster = 1, clusters = grid.k(partition); cluster <= clusters; ++cluster) {
      const Strip* below = strips + std::int64_t{2} * cuts[cluster];
      end_cluster(below[0], before[0], own[0]);
      end_cluster(below[1], before[1], own[1]);
    }
    sums[0] = own[0];
    sums[1] = own[1];
  }
}

/// For one partition of x, by partition of y and lane.
CCC_SIMD_INLINE void sum_squares(const TileTask& task, const Vector* table, const ClusterBounds& x,
                                 std::uint32_t* sums) {
  const FeatureTable& y = task.batch.y;
  auto* squares = reinterpret_cast<Strip*>(sums);
  // The cells count too: a null of few objects may use k = 2..10 on the grid of a longer list.
  if (y.partitions == fixed_partitions && y.grid.k(fixed_partitions - 1) == FixedScratch::max_k &&
      y.grid.cells == fixed_cells) {
    constexpr auto cells = std::make_integer_sequence<int, fixed_cells>{};
    for (int half = 0; half < 2; ++half) {
      // Sixteen registers hold three partitions, and those that share cuts go together.
      sum_fixed_squares<2, 4, 8>(table + half, x, squares + half, cells);
      sum_fixed_squares<3, 6, 9>(table + half, x, squares + half, cells);
      sum_fixed_squares<5, 7, 10>(table + half, x, squares + half, cells);
    }
    return;
  }
  auto* strips = reinterpret_cast<Strip*>(vectors_at(task, task.layout.strips));
  for (std::int32_t i = 0; i < 2 * y.partitions; ++i) squares[i] = empty_strip();
  for (std::int32_t cluster = 0; cluster < x.clusters(); cluster += 2) {
    add_squares({table, task.layout.columns() * 2, x, cluster}, y.grid, y.partitions, strips, squares);
  }
}

/// The same for 32-bit counts, where counting the objects outweighs it.
CCC_SIMD_INLINE void sum_squares(const TileTask& task, const Vector* table, const ClusterBounds& x,
                                 std::uint64_t* sums) {
  const FeatureTable& y = task.batch.y;
  Vector* strips = vectors_at(task, task.layout.strips);
  const std::int64_t width = task.layout.columns() * 4;
  std::fill_n(sums, std::int64_t{lanes} * y.partitions, 0);
  for (std::int32_t cluster = 0; cluster < x.clusters(); ++cluster) {
    const Vector* low = table + x.row_before(cluster) * width;
    const Vector* high = table + x.row_before(cluster + 1) * width;
    for (std::int64_t i = 0; i < width; ++i) strips[i] = high[i] - low[i];
    for (std::int32_t partition = 0; partition < y.partitions; ++partition) {
      std::uint64_t* sum = sums + std::int64_t{lanes} * partition;
      const std::int32_t* cuts = y.grid.cuts(partition);
      for (std::int32_t column = 0; column < y.grid.k(partition); ++column) {
        const auto* before = reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * cuts[column];
        const auto* below = reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * cuts[column + 1];
        for (int lane = 0; lane < lanes; ++lane) {
          const std::uint64_t count = below[lane] - before[lane];
          sum[lane] += count * count;
        }
      }
    }
  }
}
