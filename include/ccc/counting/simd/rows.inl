// A task's rows, each counted and then finished.
#include <ccc/counting/simd/count.inl>
#include <ccc/counting/simd/long_rows.inl>

CCC_SIMD_INLINE void finish_short_row(const TileTask& task, const RowSlots& row_slots, std::int32_t row, const Row& x) {
  const PairBatch& batch = task.batch;
  Vector* table = vectors_at(task, task.layout.table);
  for (std::int32_t boundary = 1; boundary <= x.outline.spans(); ++boundary) {
    Vector* totals = table + x.rows[boundary] + 2 * (task.tile.bits + 1);
    totals[0] = totals[1] = broadcast(0x00010001U * x.positions[boundary]);
  }
  write_margins(x.outline, x.together, batch.present, margins_at(task, -1));
  const TableSide x_side{.outline = x.outline, .offsets = x.rows, .margins = margins_at(task, -1)};
  const Finisher finish(vectors_at(task, task.layout.finish), x.feature.cells, batch.partitions);
  const Words objects{broadcast(batch.present), broadcast(batch.present)};
  const double floor = batch.out.details == nullptr ? 0 : below_every_ari;
  for (std::int64_t half = 0; half < 2 * std::ssize(task.tile.bundles); ++half) {
    const Bundle& bundle = task.tile.bundles[half / 2];
    std::int64_t slots[half_lanes];
    if (!row_slots.find(row, bundle.first_column + half % 2 * half_lanes, half_lanes, slots)) continue;
    const TableSide y_side{.outline = bundle.outline(),
                           .offsets = bundle.columns.data(),
                           .margins = margins_at(task, half),
                           .fixed_offsets = bundle.fixed_columns.empty() ? nullptr : bundle.fixed_columns.data()};
    Winners winners;
    finish(table + half % 2, x_side, y_side, objects, floor, winners);
    store_lanes(batch.out, batch.x.grid, batch.present, half_lanes, slots, winners.values, winners.candidates);
  }
}

CCC_SIMD_FUNCTION void compute_short_rows(const TileTask& task) {
  const PairBatch& batch = task.batch;
  const RowSlots slots(task, lanes);
  Row x(task);
  for (std::int32_t row = task.first_row; row < task.last_row; ++row) {
    if (!slots.may_want(row)) continue;
    pack_tile(task);
    // Rows come from far memory, and waiting for their orders cost a third of the counting.
    __builtin_prefetch(batch.x.infos + batch.rows[std::min(row + 2, task.last_row - 1)]);
    const Feature next = batch.x[batch.rows[std::min(row + 1, task.last_row - 1)]];
    __builtin_prefetch(next.starts);
    __builtin_prefetch(next.starts + 16);
    x.move_to(row);
    SpanLists lists = x.lists();
    lists.next_order = {next.order, next.order + std::min(next.index_of(next.present), simd_prefetched_objects)};
    count_row(task, x, lists);
    finish_short_row(task, slots, row, x);
  }
}

inline void compute_tile(const TileTask& task) {
  task.layout.is_long ? compute_long_rows(task) : compute_short_rows(task);
}
