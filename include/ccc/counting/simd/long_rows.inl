// Rows of features whose counts outgrow 16 bits. Counting their objects outweighs finishing them.

/// Vectors in a row of a table of 32 bits.
CCC_SIMD_INLINE std::int64_t long_width(const TileTask& task) { return std::int64_t{4} * (task.tile.bits + 2); }

/// Adds the table of one stretch to `table`. The rows past the skipped span go down from the totals.
CCC_SIMD_FUNCTION void add_stretch(const TileTask& task, const Row& x, bool is_first, Vector* table) {
  const std::int64_t width = long_width(task);
  for (std::int32_t boundary = 0; boundary <= x.outline.spans(); ++boundary) {
    const bool is_border = boundary == 0 || boundary == x.outline.spans();
    if (is_border && !is_first) continue;
    const Vector* counts = vectors_at(task, task.layout.table) + x.rows[boundary];
    Vector* sums = table + boundary * width;
    const Vector* before = is_first ? vectors_at(task, task.layout.totals) : sums;
    const bool is_below = boundary <= x.skipped;
    const Vector kept = broadcast(is_first && is_below ? 0 : ~0U);
    const Vector negates = broadcast(is_below ? 0 : ~0U);
    for (std::int64_t i = 0; i < width / 2 - 2; ++i) {
      const auto [low, high] = widen_halves(counts[i]);
      sums[2 * i] = (before[2 * i] & kept) + ((low ^ negates) - negates);
      sums[2 * i + 1] = (before[2 * i + 1] & kept) + ((high ^ negates) - negates);
    }
    for (std::int64_t i = width - 4; i < width; ++i) sums[i] = broadcast(x.positions[boundary]);
  }
}

/// For one partition of x, by partition of y and lane.
CCC_SIMD_INLINE void sum_long_squares(const TileTask& task, const Vector* table, const Outline::Partition& x,
                                      const Bundle& bundle, std::uint64_t* sums) {
  const Outline y = bundle.outline();
  Vector* strips = vectors_at(task, task.layout.finish);
  std::fill_n(sums, std::int64_t{lanes} * y.partitions(), 0);
  for (std::int32_t cluster = 0; cluster < x.clusters(); ++cluster) {
    const Vector* low = table + x.bounds()[cluster] * long_width(task);
    const Vector* high = table + x.bounds()[cluster + 1] * long_width(task);
    for (std::int32_t boundary = 0; boundary <= y.spans(); ++boundary) {
      for (std::int64_t i = 0, column = 2 * bundle.columns[boundary]; i < 4; ++i)
        strips[4 * boundary + i] = high[column + i] - low[column + i];
    }
    Outline::Partition of_y = y.first();
    for (std::int64_t i = 0; i < y.partitions(); ++i, of_y = of_y.next()) {
      for (std::int32_t column = 0; column < of_y.clusters(); ++column) {
        const auto* before =
            reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * of_y.bounds()[column];
        const auto* below =
            reinterpret_cast<const std::uint32_t*>(strips) + std::int64_t{lanes} * of_y.bounds()[column + 1];
        for (int lane = 0; lane < lanes; ++lane) {
          const std::uint64_t count = below[lane] - before[lane];
          sums[i * lanes + lane] += count * count;
        }
      }
    }
  }
}

CCC_SIMD_FUNCTION void finish_long_row(const TileTask& task, const Vector* table, const Row& x, const Bundle& bundle,
                                       const std::int64_t* slots) {
  const PairBatch& batch = task.batch;
  auto* squares = reinterpret_cast<std::uint64_t*>(vectors_at(task, task.layout.finish) + 4 * (task.layout.cells + 1));
  const std::int64_t* y_together[lanes];
  for (int lane = 0; lane < lanes; ++lane) y_together[lane] = batch.y.together_of(feature_of_lane(task, bundle, lane));
  double values[lanes];
  std::uint32_t candidates[lanes] = {};
  std::fill_n(values, lanes, below_every_ari);
  Outline::Partition of_x = x.outline.first();
  for (std::int32_t left = x.outline.partitions(); left > 0; --left, of_x = of_x.next()) {
    sum_long_squares(task, table, of_x, bundle, squares);
    Outline::Partition of_y = bundle.outline().first();
    for (std::int64_t i = 0; i < bundle.outline().partitions(); ++i, of_y = of_y.next()) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (slots[lane] == unwanted) continue;  // a lane past the last column has no counts
        const std::int64_t in_both =
            together_from_squares(static_cast<std::int64_t>(squares[i * lanes + lane]), batch.present);
        const double value = ari(batch.present, in_both, x.together[of_x.index()], y_together[lane][of_y.index()]);
        candidates[lane] = value > values[lane] ? of_x.index() << 16 | of_y.index() : candidates[lane];
        values[lane] = std::max(values[lane], value);
      }
    }
  }
  store_lanes(batch.out, batch.x.grid, batch.present, lanes, slots, values, candidates);
}

CCC_SIMD_FUNCTION void compute_long_rows(const TileTask& task) {
  const TileLayout& layout = task.layout;
  const std::int32_t objects = task.batch.x.objects;
  const RowSlots row_slots(task, lanes);
  Row x(task);
  std::vector<std::pair<std::int32_t, std::int64_t>> band;
  for (std::int32_t row = task.first_row; row < task.last_row;) {
    band.clear();
    for (std::int64_t used = layout.sums; row < task.last_row && (band.empty() || layout.stretches > 1); ++row) {
      if (!row_slots.may_want(row)) continue;
      const std::int64_t bytes = (task.batch.rows.host_info(row).ties.cuts + 2) * long_width(task) * lanes;
      if (used + bytes > layout.bytes) break;
      band.emplace_back(row, std::exchange(used, used + bytes));
    }
    if (band.empty()) return;
    pack_tile(task);
    for (std::int32_t first = 0, count = 0; first < objects; first += count) {
      count = static_cast<std::int32_t>(std::min<std::int64_t>(layout.stretch_objects, objects - first));
      if (layout.stretches > 1) write_codes(task, first, count);
      for (const auto& [own, table] : band) {
        x.move_to(own);
        count_row(task, x,
                  layout.stretches > 1
                      ? x.list(first, count, reinterpret_cast<std::uint32_t*>(task.scratch + layout.lists))
                      : x.lists());
        add_stretch(task, x, first == 0, vectors_at(task, table));
      }
    }
    for (const auto& [own, table] : band) {
      x.move_to(own);
      for (const Bundle& bundle : task.tile.bundles) {
        std::int64_t slots[lanes];
        if (row_slots.find(own, bundle.first_column, lanes, slots))
          finish_long_row(task, vectors_at(task, table), x, bundle, slots);
      }
    }
  }
}
