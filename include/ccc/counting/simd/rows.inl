// A task's rows, each counted and then finished. Included once for each instruction set.
#include <ccc/counting/simd/finish.inl>

/// The output slots of a row against the tile.
class RowSlots {
 public:
  CCC_SIMD_TARGET explicit RowSlots(const TileTask& task)
      : batch_(task.batch), used_lanes_(std::min(int{lanes}, task.batch.columns.size - task.first_column)) {
    for (int lane = 0; lane < lanes; ++lane) y_features_[lane] = feature_of_lane(task, lane);
    std::fill_n(slots_, lanes, unwanted);
  }

  /// Returns whether any is wanted.
  CCC_SIMD_INLINE bool find(std::int32_t x_feature) {
    bool is_wanted = false;
    for (int lane = 0; lane < used_lanes_; ++lane) {
      slots_[lane] = batch_.slot(x_feature, y_features_[lane]);
      is_wanted |= slots_[lane] != unwanted;
    }
    return is_wanted;
  }

  [[nodiscard]] const std::int64_t* data() const { return slots_; }

 private:
  PairBatch batch_;
  int used_lanes_;
  std::int32_t y_features_[lanes];
  std::int64_t slots_[lanes];
};

CCC_SIMD_FUNCTION void compute_short_rows(const TileTask& task) {
  const PairBatch& batch = task.batch;
  RowSlots slots(task);
  for (std::int32_t row = task.first_row; row < task.last_row; ++row) {
    if (!slots.find(batch.rows[row])) continue;
    pack_tile(task);
    // Rows come from far memory, and waiting for their orders cost a third of the counting.
    const Feature next = batch.x[batch.rows[std::min(row + 1, task.last_row - 1)]];
    __builtin_prefetch(next.starts);
    __builtin_prefetch(next.starts + 16);
    for (std::int32_t i = 0; i < std::min(next.present, 2048); i += 16) __builtin_prefetch(next.order + i, 0, 2);
    const Feature x = batch.x[batch.rows[row]];
    const OccupiedCells cells(x);
    count_row(task, lists_of(x), cells);
    finish_row<std::uint32_t, double>(task, vectors_at(task, task.layout.table), batch.rows[row], cells, slots.data());
  }
}

/// Adds the table of one span to `table`. The rows past the largest cell go down from the totals.
CCC_SIMD_FUNCTION void add_span(const TileTask& task, const OccupiedCells& cells, bool is_first, Vector* table) {
  const std::int64_t width = task.layout.columns() * 2;
  for (std::int32_t place = 0; place <= cells.size(); ++place) {
    const Vector* counts = vectors_at(task, task.layout.table) + cells.row_before(place) * width;
    Vector* sums = table + cells.row_before(place) * width * 2;
    const Vector* before = is_first ? vectors_at(task, task.layout.totals) : sums;
    const bool is_below = place <= cells.largest_place();
    const Vector kept = broadcast(is_first && is_below ? 0 : ~0U);
    const Vector negates = broadcast(is_below ? 0 : ~0U);
    for (std::int64_t i = 0; i < width; ++i) {
      const auto [low, high] = widen_halves(counts[i]);
      sums[2 * i] = (before[2 * i] & kept) + ((low ^ negates) - negates);
      sums[2 * i + 1] = (before[2 * i + 1] & kept) + ((high ^ negates) - negates);
    }
  }
}

CCC_SIMD_FUNCTION void compute_long_rows(const TileTask& task) {
  const PairBatch& batch = task.batch;
  const TileLayout& layout = task.layout;
  const auto sums_of = [&](std::int64_t place) { return layout.sums + place * 2 * layout.table_bytes; };
  auto* listed = reinterpret_cast<std::uint32_t*>(task.scratch + layout.lists);
  RowSlots slots(task);
  SpanLists span_lists;
  for (std::int32_t row = task.first_row; row < task.last_row;) {
    std::int32_t band[simd_band_rows];
    int size = 0;
    for (; row < task.last_row && size < layout.band; ++row) {
      if (slots.find(batch.rows[row])) band[size++] = batch.rows[row];
    }
    if (size == 0) return;
    pack_tile(task);
    for (std::int32_t first = 0, count = 0; first < batch.x.objects; first += count) {
      count = static_cast<std::int32_t>(std::min<std::int64_t>(layout.span_objects, batch.x.objects - first));
      if (layout.spans > 1) write_codes(task, first, count);
      for (int place = 0; place < size; ++place) {
        const Feature x = batch.x[band[place]];
        const OccupiedCells cells(x);
        const std::int32_t largest = cells.largest_cell();
        count_row(task, layout.spans > 1 ? span_lists.list(x, largest, first, count, listed) : lists_of(x), cells);
        add_span(task, cells, first == 0, vectors_at(task, sums_of(place)));
      }
    }
    for (int place = 0; place < size; ++place) {
      slots.find(band[place]);
      finish_row<std::uint64_t, std::int64_t>(task, vectors_at(task, sums_of(place)), band[place],
                                              OccupiedCells(batch.x[band[place]]), slots.data());
    }
  }
}

inline void compute_tile(const TileTask& task) {
  if (task.layout.is_long) {
    compute_long_rows(task);
  } else {
    compute_short_rows(task);
  }
}
