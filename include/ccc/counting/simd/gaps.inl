// Pairs with gaps: each is counted by itself into its lane of a table, and all lanes are finished at once.

/// The table is prefix-summed in place.
CCC_SIMD_INLINE void sum_gap_table(Vector* table) {
  for (std::int64_t row = 1; row <= fixed_cells; ++row) {
    Vector* own = table + row * gap_stride;
    Vector sum = broadcast(0);
    for (std::int64_t column = 1; column <= fixed_cells; ++column) {
      sum += own[column];
      own[column] = sum + own[column - gap_stride];
    }
  }
}

CCC_SIMD_INLINE void write_gap_margins(const Refit* refits, const Words& objects, Margin* margins) {
  for (int i = 0; i < 2; ++i, refits += word_lanes) {
    for (std::int32_t partition = 0; partition < fixed_partitions; ++partition) {
      alignas(Vector) std::uint32_t together[word_lanes];
      alignas(Vector) std::uint32_t is_left_out[word_lanes];
      for (int lane = 0; lane < word_lanes; ++lane) {
        together[lane] = refits[lane].together[partition];
        is_left_out[lane] = partition < refits[lane].partitions ? 0 : ~0U;
      }
      margins[2 * partition + i] = margin_of(*reinterpret_cast<Vector*>(together), i == 0 ? objects.low : objects.high,
                                             *reinterpret_cast<Vector*>(is_left_out));
    }
  }
}

/// The batch's items [first, last).
CCC_SIMD_FUNCTION void compute_gaps(GapTask& task, std::int64_t first, std::int64_t last) {
  const PairBatch& batch = task.batch;
  auto* table = reinterpret_cast<Vector*>(task.scratch);
  auto* margins = reinterpret_cast<Margin*>(table + gap_entries + finish_vectors(fixed_cells, fixed_partitions));
  const Finisher finish(table + gap_entries, fixed_cells, fixed_partitions);
  const TableSide x_side{.outline = task.outline, .offsets = task.rows, .margins = margins};
  const TableSide y_side{.outline = task.outline,
                         .offsets = task.columns,
                         .margins = margins + 2 * fixed_partitions,
                         .fixed_offsets = task.fixed_columns};
  Refit refits[2][half_lanes] = {};
  while (first < last) {
    std::memset(table, 0, sizeof(Vector) * gap_entries);
    std::int64_t slots[half_lanes];
    alignas(Vector) std::uint32_t objects[half_lanes] = {};
    int used = 0;
    for (; first < last && used < half_lanes; ++first) {
      const PairItem pair = batch[first];
      if (pair.slot == unwanted) continue;
      if (task.counter.count<half_lanes>(batch.x[pair.x], batch.x.infos[pair.x].has_ties, batch.y[pair.y],
                                         batch.y.infos[pair.y].has_ties, refits[0][used], refits[1][used],
                                         reinterpret_cast<std::uint16_t*>(table) + half_of_lane(used))) {
        objects[used] = refits[0][used].objects;
        slots[used++] = pair.slot;
      } else {
        batch.out.store(pair.slot, not_a_number, {.objects = refits[0][used].objects});
      }
    }
    if (used == 0) return;
    for (int lane = used; lane < half_lanes; ++lane) refits[0][lane].partitions = 0;
    sum_gap_table(table);
    const Words& counted = *reinterpret_cast<const Words*>(objects);
    for (int side = 0; side < 2; ++side)
      write_gap_margins(refits[side], counted, margins + 2 * fixed_partitions * side);
    Winners winners;
    finish(table, x_side, y_side, counted, batch.out.details == nullptr ? 0 : below_every_ari, winners);
    for (int lane = 0; lane < used; ++lane) {
      store_lanes(batch.out, batch.x.grid, static_cast<std::int32_t>(objects[lane]), 1, slots + lane,
                  winners.values + lane, winners.candidates + lane);
    }
  }
}
