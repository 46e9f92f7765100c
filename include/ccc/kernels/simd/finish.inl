// From a tile's table to its coefficients. Included once for each instruction set, after count.inl.

/// The best ARI so far in each lane.
struct LaneBests {
  double values[lanes];
  std::int64_t candidates[lanes];
};

/// Two vectors of counts in which two neighbouring clusters of x share each 32-bit word.
struct __attribute__((may_alias)) Strip {
  Vector even, odd;
};

CCC_SIMD_INLINE Strip empty_strip() { return {broadcast(0), broadcast(0)}; }

/// Three rows of the table, which bound two clusters of x.
struct ClusterRows {
  const Vector *low, *middle, *high;
};

CCC_SIMD_INLINE Strip strip_at(const ClusterRows& rows, std::int64_t index) {
  const Vector low_halves = broadcast(0xffffU);
  const Vector lower = rows.middle[index] - rows.low[index];
  const Vector upper = rows.high[index] - rows.middle[index];
  return {blend(low_halves, lower, upper << 16), blend(low_halves, lower >> 16, upper)};
}

CCC_SIMD_INLINE void end_cluster(const Strip& below, Strip& before, Strip& sum) {
  sum = {add_squared_halves(sum.even, below.even - before.even), add_squared_halves(sum.odd, below.odd - before.odd)};
  before = below;
}

template <int Cut, int... Partition>
CCC_SIMD_INLINE void pass_fixed_cut(const Strip& below, Strip* before, Strip* sums,
                                    std::integer_sequence<int, Partition...>) {
  ((is_fixed_cut<Partition + 2, Cut> ? end_cluster(below, before[Partition], sums[Partition]) : void()), ...);
}

/// With the default k list the cuts are constants, and the strips never leave registers.
template <int... Cell>
CCC_SIMD_INLINE void add_fixed_squares(const ClusterRows& rows, Strip* sums, std::integer_sequence<int, Cell...>) {
  constexpr auto partitions = std::make_integer_sequence<int, fixed_partitions>{};
  for (int part = 0; part < 2; ++part) {
    Strip before[fixed_partitions];
    Strip own[fixed_partitions];
    CCC_SIMD_UNROLL
    for (int i = 0; i < fixed_partitions; ++i) {
      before[i] = empty_strip();
      own[i] = sums[2 * i + part];
    }
    (pass_fixed_cut<Cell + 1>(strip_at(rows, 2 * (Cell + 1) + part), before, own, partitions), ...);
    CCC_SIMD_UNROLL
    for (int i = 0; i < fixed_partitions; ++i) sums[2 * i + part] = own[i];
  }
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

/// Sums the squared counts for one partition of x against each partition of y.
CCC_SIMD_INLINE void sum_squares(const TileTask& task, const Vector* table, const Feature& x, std::int32_t x_partition,
                                 std::uint32_t* sums) {
  auto* squares = reinterpret_cast<Strip*>(sums);
  const std::int64_t row = task.layout.columns() * 2;
  const std::int32_t clusters = x.grid.k(x_partition);
  const std::int32_t* cuts = x.grid.cuts(x_partition);
  const bool is_fixed = x.partitions == fixed_partitions && x.grid.k(fixed_partitions - 1) == FixedScratch::max_k;
  for (std::int32_t i = 0; i < 2 * x.partitions; ++i) squares[i] = empty_strip();
  for (std::int32_t cluster = 0; cluster < clusters; cluster += 2) {
    const ClusterRows rows{table + cuts[cluster] * row, table + cuts[cluster + 1] * row,
                           table + cuts[std::min(cluster + 2, clusters)] * row};
    if (is_fixed) {
      add_fixed_squares(rows, squares, std::make_integer_sequence<int, fixed_cells>{});
    } else {
      add_squares(rows, x.grid, x.partitions, reinterpret_cast<Strip*>(vectors_at(task, task.layout.strips)), squares);
    }
  }
}

/// The same for 32-bit counts, where counting the objects outweighs it.
CCC_SIMD_INLINE void sum_squares(const TileTask& task, const Vector* rows, const Feature& x, std::int32_t x_partition,
                                 std::uint64_t* sums) {
  Vector* strips = vectors_at(task, task.layout.strips);
  const std::int64_t row = task.layout.columns() * 4;
  std::fill_n(sums, std::int64_t{lanes} * x.partitions, 0);
  for (std::int32_t cluster = 0; cluster < x.clusters(x_partition); ++cluster) {
    const Vector* low = rows + x.cut(x_partition, cluster) * row;
    const Vector* high = rows + x.cut(x_partition, cluster + 1) * row;
    for (std::int64_t i = 0; i < row; ++i) strips[i] = high[i] - low[i];
    for (std::int32_t y_partition = 0; y_partition < x.partitions; ++y_partition) {
      std::uint64_t* sum = sums + std::int64_t{lanes} * y_partition;
      const std::int32_t* y_cuts = x.grid.cuts(y_partition);
      for (std::int32_t column = 0; column < x.clusters(y_partition); ++column) {
        const auto* before = reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * y_cuts[column];
        const auto* below = reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * y_cuts[column + 1];
        for (int lane = 0; lane < lanes; ++lane) {
          const std::uint64_t count = below[lane] - before[lane];
          sum[lane] += count * count;
        }
      }
    }
  }
}

template <class Sum>
CCC_SIMD_INLINE void offer_candidates(const Sum* squares, std::int32_t objects, std::int64_t in_x,
                                      const std::int64_t* in_y, std::int64_t candidate, LaneBests& bests) {
  const double all = to_double(choose_two(objects));
  for (int lane = 0; lane < lanes; ++lane) {
    double ari = 0;
    if constexpr (sizeof(Sum) == 4) {
      // Through 32 bits, which every instruction set converts to double in vectors.
      const double both = 0.5 * static_cast<std::int32_t>(squares[lane] - objects);
      ari = ari_fraction_in<double>(all, both, to_double(in_x), static_cast<std::int32_t>(in_y[lane])).value();
    } else {
      ari = ari_fraction(objects, together_from_squares(squares[lane], objects), in_x, in_y[lane]).value();
    }
    const double best = bests.values[lane];
    const std::int64_t takes = -std::int64_t{ari > best};
    bests.candidates[lane] = (candidate & takes) | (bests.candidates[lane] & ~takes);
    bests.values[lane] = ari > best ? ari : best;
  }
}

/// `Sum` has twice the bits of the table's counts.
template <class Sum>
CCC_SIMD_FUNCTION void finish_row(const TileTask& task, const Vector* table, std::int32_t x_feature,
                                  const std::int64_t* slots) {
  const Output out = task.job.out;
  const Feature x = task.job.x[x_feature];
  const std::int64_t* x_together = task.job.x.together_of(x_feature);
  const auto* y_together = reinterpret_cast<const std::int64_t*>(task.scratch + task.layout.together);
  auto* squares = reinterpret_cast<Sum*>(task.scratch + task.layout.squares);
  LaneBests bests{};
  std::fill_n(bests.values, lanes, AriFraction{}.value());
  for (std::int32_t x_partition = 0; x_partition < x.partitions; ++x_partition) {
    sum_squares(task, table, x, x_partition, squares);
    for (std::int64_t y_partition = 0; y_partition < x.partitions; ++y_partition) {
      offer_candidates(squares + y_partition * lanes, x.present, x_together[x_partition],
                       y_together + y_partition * lanes, std::int64_t{x_partition} << 32 | y_partition, bests);
    }
  }
  for (int lane = 0; lane < lanes; ++lane) {
    if (slots[lane] == unwanted) continue;
    const std::int64_t winner = bests.candidates[lane];
    out.store(
        slots[lane], bests.values[lane],
        {x.present, x.grid.k(static_cast<std::int32_t>(winner >> 32)), x.grid.k(static_cast<std::int32_t>(winner))});
  }
}
