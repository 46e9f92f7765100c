// A feature of x as the SIMD path walks it.
#pragma once

#include <ccc/counting/simd/tile.hpp>

namespace ccc::detail::simd {

/// The objects of span s are objects[starts[s]] up to objects[ends[s]].
struct SpanLists {
  const std::uint32_t* objects;
  const std::int32_t* starts;
  const std::int32_t* ends;
  std::span<const std::uint32_t> next_order{};  ///< Of the row to come, to be fetched meanwhile.
};

/// One span is never walked, since its counts follow from the totals: that of a sparse feature's zeros, or the largest.
class Row {
 public:
  explicit Row(const TileTask& task)
      : task_(task),
        words_(outline_words(task.layout.cells, task.layout.partitions,
                             task.batch.x.grid.clusters(task.batch.partitions))) {}

  void move_to(std::int32_t row) {
    const PairBatch& batch = task_.batch;
    feature = feature_in(batch, batch.x, batch.rows[row]);
    together = batch.x.together_of(batch.rows[row]);
    outline = write_outline(feature, batch.rows.host_info(row).ties.repeats, words_.data());
    const std::int32_t spans = outline.spans();
    const auto width = static_cast<std::int32_t>(2 * task_.layout.columns());
    skipped = 0;
    for (std::int32_t boundary = 0; boundary <= spans; ++boundary) {
      positions[boundary] = feature.starts[outline.cut_at(boundary)];
      indices_[boundary] = feature.index_of(positions[boundary]);
      rows[boundary] = width * (boundary == spans ? feature.cells : boundary);
      if (boundary > 0 && size(boundary - 1) > size(skipped)) skipped = boundary - 1;
    }
    if (feature.sparse.zeros > 0) skipped = outline.boundary_at(feature.zero_cell());
  }

  [[nodiscard]] SpanLists lists() const { return {.objects = feature.order, .starts = indices_, .ends = indices_ + 1}; }

  /// Of the objects [first, first + count), numbered from the first of them.
  SpanLists list(std::int32_t first, std::int32_t count, std::uint32_t* scratch) {
    std::uint8_t span_of[256];
    for (std::int32_t cell = 0; cell < feature.cells; ++cell)
      span_of[cell] = static_cast<std::uint8_t>(outline.boundary_at(cell));
    span_of[missing_cell] = static_cast<std::uint8_t>(skipped);
    // Sifted first, since appending to one list over and over waits for each store.
    const bool is_mixed = outline.spans() > 2;
    std::int32_t size = 0;
    feature.each_cell(first, first + count, [&, left_out = skipped](std::int32_t object, std::uint8_t cell) {
      scratch[size] = (object - first) | (is_mixed ? span_of[cell] << 16 : 0);
      size += span_of[cell] != left_out ? 1 : 0;
    });
    if (!is_mixed) {
      indices_[1 - skipped] = 0;
      ends_[1 - skipped] = size;
      return {.objects = scratch, .starts = indices_, .ends = ends_};
    }
    constexpr std::int32_t gap = 16;  // or lists of one size would share their cache sets
    for (std::int32_t span = 0, start = 0; span < outline.spans(); ++span) {
      indices_[span] = ends_[span] = start;
      start += (span == skipped ? 0 : std::min(this->size(span), size)) + gap;
    }
    std::uint32_t* objects = scratch + count + 1;
    for (std::int32_t i = 0; i < size; ++i) objects[ends_[scratch[i] >> 16]++] = scratch[i] & 0xffff;
    return {.objects = objects, .starts = indices_, .ends = ends_};
  }

  Feature feature{};
  const std::int64_t* together = nullptr;
  Outline outline{};
  std::int32_t skipped = 0;
  std::int32_t positions[simd_max_cells + 1];  ///< By boundary.
  std::int32_t rows[simd_max_cells + 1];  ///< Likewise: in vectors of the table, whose last row is always the same.

 private:
  [[nodiscard]] std::int32_t size(std::int32_t span) const { return positions[span + 1] - positions[span]; }

  const TileTask& task_;
  std::vector<std::int32_t> words_;
  std::int32_t indices_[simd_max_cells + 1];
  std::int32_t ends_[max_byte_cells];
};

/// The output slots of a row against a tile.
class RowSlots {
 public:
  RowSlots(const TileTask& task, int lanes)
      : batch_(task.batch),
        first_(task.tile.bundles.front().first_column),
        last_(std::min(task.tile.bundles.back().first_column + lanes, task.batch.columns.size)) {
    starts_.reserve(last_ - first_);
    for (std::int32_t column = first_; column < last_; ++column) {
      starts_.push_back(batch_.slots.row_start(batch_.columns[column]));
      greatest_ = std::max(greatest_, batch_.columns[column]);
    }
  }

  [[nodiscard]] bool may_want(std::int32_t row) const {
    if (batch_.slots.is_folded) return !batch_.is_triangle || row + 1 < last_;
    return !batch_.slots.order.is_triangle || batch_.rows[row] < greatest_;
  }

  /// Of the `count` columns from `first` on. Returns whether any is wanted.
  bool find(std::int32_t row, std::int32_t first, std::int32_t count, std::int64_t* slots) const {
    const Slots own = batch_.slots;
    const std::int32_t x = batch_.rows[row];
    const std::int64_t start = own.row_start(x);
    const std::int32_t from = batch_.is_triangle ? std::clamp(row + 1 - first, 0, count) : 0;
    const std::int32_t to = std::clamp(last_ - first, from, count);
    std::int64_t all = unwanted;
    std::fill(slots, slots + from, unwanted);
    for (std::int32_t i = from; i < to; ++i)
      all &= slots[i] = own.of(x, batch_.columns[first + i], start, starts_[first - first_ + i]);
    std::fill(slots + to, slots + count, unwanted);
    return all != unwanted;
  }

 private:
  const PairBatch& batch_;
  std::int32_t first_;
  std::int32_t last_;
  std::int32_t greatest_ = 0;
  std::vector<std::int64_t> starts_;
};

}  // namespace ccc::detail::simd
