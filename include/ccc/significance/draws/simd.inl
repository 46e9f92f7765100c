// A band's draws, one in each lane of a vector of 16-bit counts.

/// The shuffles are those of `count` draws.
CCC_SIMD_INLINE void fill_draw_table(const DrawTask& task, const Band& band, const std::uint32_t* shuffles, int count,
                                     const std::uint16_t* column_of, Vector* table) {
  const std::int32_t* row_cuts = task.table.row_cuts(band);
  const std::int64_t columns = band.columns;
  const std::int64_t pitch = task.pitch;
  Vector* above = table + (band.rows - 1) * columns;
  for (std::int64_t column = 0; column < columns; ++column)
    above[column] = broadcast(0x00010001U * task.table.column_cuts(band)[column]);
  // Rows go down from the totals, and the first is never counted.
  for (std::int32_t row = band.rows - 2; row > 0; --row, above -= columns) {
    Vector* own = above - columns;
    std::memset(own, 0, sizeof(Vector) * columns);
    auto* counts = reinterpret_cast<std::uint16_t*>(own + 1);
    for (const std::uint32_t *at = shuffles + row_cuts[row], *end = shuffles + row_cuts[row + 1]; at != end; ++at) {
      CCC_SIMD_UNROLL
      for (int lane = 0; lane < half_lanes; ++lane) {
        if (lane < count) ++counts[std::size_t{column_of[at[lane * pitch]]} * half_lanes + half_of_lane(lane)];
      }
    }
    Vector below = broadcast(0);
    for (std::int64_t column = 1; column < columns; ++column) own[column] = above[column] - (below += own[column]);
  }
  std::memset(table, 0, sizeof(Vector) * columns);
}

/// Of the draws [first, last).
CCC_SIMD_FUNCTION void draw_band(const DrawTask& task, const Band& band, std::int64_t first, std::int64_t last,
                                 char* scratch) {
  const NullTable& nulls = task.table;
  const std::int32_t cells = task.batch.most_cells < simd_max_cells ? task.batch.most_cells : simd_max_cells;
  const std::int32_t partitions = task.batch.most_partitions;
  auto* table = reinterpret_cast<Vector*>(scratch);
  const Finisher finish(table + band.entries(), cells, partitions);
  auto* margins = reinterpret_cast<Margin*>(table + band.entries() + finish_vectors(cells, partitions));
  auto* column_of = reinterpret_cast<std::uint16_t*>(margins + 4 * partitions);
  const std::int32_t* row_cuts = nulls.row_cuts(band);
  const std::int32_t* column_cuts = nulls.column_cuts(band);
  for (std::int32_t column = 0; column + 1 < band.columns; ++column)
    std::fill(column_of + column_cuts[column], column_of + column_cuts[column + 1], column);
  column_of[band.objects] = static_cast<std::uint16_t>(band.columns - 1);

  const Words objects{broadcast(band.objects), broadcast(band.objects)};
  std::int32_t rows[simd_max_cells + 1];
  std::int32_t columns[simd_max_cells + 1];
  std::int32_t by_cut[fixed_cells + 1];
  TableSide x{.outline = {}, .offsets = rows, .margins = margins};
  TableSide y{.outline = {}, .offsets = columns, .margins = margins + 2 * partitions};
  for (; first < last; first += half_lanes) {
    const int count = static_cast<int>(std::min<std::int64_t>(half_lanes, last - first));
    if (count == half_lanes) {
      fill_draw_table(task, band, task.shuffles + first * task.pitch, half_lanes, column_of, table);
    } else {
      fill_draw_table(task, band, task.shuffles + first * task.pitch, count, column_of, table);
    }
    for (std::int32_t index = band.first_null; index < band.last_null; ++index) {
      const auto [shuffled, fixed] = nulls.nulls[index];
      if (index == band.first_null || shuffled != nulls.nulls[index - 1].shuffled) {
        x.outline = nulls.outline(shuffled);
        for (std::int32_t i = 0; i <= x.outline.spans(); ++i) {
          const std::int32_t cut = nulls.starts(shuffled)[x.outline.cut_at(i)];
          rows[i] = band.columns * first_where(0, band.rows, [&](std::int32_t row) { return row_cuts[row] >= cut; });
        }
        write_margins(x.outline, nulls.together_of(shuffled), band.objects, margins);
      }
      y.outline = nulls.outline(fixed);
      for (std::int32_t j = 0; j <= y.outline.spans(); ++j)
        columns[j] = column_of[nulls.starts(fixed)[y.outline.cut_at(j)]];
      write_margins(y.outline, nulls.together_of(fixed), band.objects, margins + 2 * partitions);
      y.fixed_offsets =
          fixed_offsets_of(y.outline, columns, is_default_list(nulls.grid, nulls.records[fixed].partitions), by_cut);
      Winners winners;
      finish(table, x, y, objects, task.out.floors == nullptr ? 0 : task.out.floors[index], winners);
      double* values = task.out.values + index * task.out.stride + first;
      for (int lane = 0; lane < count; ++lane) values[lane] = winners.values[lane] > 0 ? winners.values[lane] : 0;
    }
  }
}
