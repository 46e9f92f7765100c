// The scratch of the SIMD path. A tile is one vector's worth of y features: one byte, or lane, for each.
#pragma once

#include <ccc/counting/pair_batch.hpp>

namespace ccc::detail::simd {

/// Byte offsets into one thread's scratch. Counting is in 16 bits. Long features are counted in spans whose codes
/// stay in the cache, for a band of rows at a time, and each row adds up its spans in a table of 32 bits.
struct TileLayout {
  TileLayout(std::int64_t lanes, std::int32_t objects, std::int64_t cells, std::int64_t partitions,
             std::int64_t most_bytes)
      : octets(divide_up(cells, 8)),
        is_long(objects > max_objects_exact_in_double),
        spans(is_long ? spans_for(objects, lanes * octets, cells) : 1),
        span_objects(pitch_for(divide_up(objects, spans))),
        table_bytes(lanes * 2 * (cells + 1) * columns()),
        table(lanes * octets * (span_objects + 1)),
        strips(table + table_bytes),
        totals(strips + lanes * 4 * columns()),
        squares(totals + lanes * 4 * columns()),
        together(squares + lanes * 8 * partitions),
        cell_bytes(together + lanes * 8 * partitions),
        lists(cell_bytes + (cells > max_byte_cells ? lanes * span_objects : 0)),
        sums(lists +
             (spans > 1 ? 64 * (divide_up(std::min<std::int64_t>(objects, cells * span_objects), 16) + cells) : 0)),
        band(spans > 1 ? std::clamp<std::int64_t>((most_bytes - sums) / (2 * table_bytes), 1, simd_band_rows) : 1),
        bytes(divide_up(sums + (is_long ? band * 2 * table_bytes : 0), 64) * 64) {}

  /// A span is long enough to repay adding a table of this many cells, and short enough for 16 bits. A lone one may
  /// be larger, since its objects need no listing.
  static std::int64_t spans_for(std::int64_t objects, std::int64_t code_bytes, std::int64_t cells) {
    const auto longest = [&](std::int64_t most_code_bytes) {
      return std::min<std::int64_t>(std::max(most_code_bytes / code_bytes, 256 * cells), 65'504);
    };
    return objects <= longest(2 * simd_span_bytes) ? 1 : divide_up(objects, longest(simd_span_bytes));
  }

  /// Of the table: a column of zeros, then one for each bit of a thermometer code.
  [[nodiscard]] std::int64_t columns() const { return 8 * octets + 1; }

  std::int64_t octets;  ///< Vectors in an object's thermometer code, whose bit t says "my cell is at most t".
  bool is_long;
  std::int64_t spans;
  std::int64_t span_objects;
  std::int64_t table_bytes;
  // The codes come first, by object, and end with an empty one that pads short runs.
  std::int64_t table;       ///< Objects below each (cut of x, cut of y), by lane.
  std::int64_t strips;      ///< Differences of the table's rows.
  std::int64_t totals;      ///< The last row of a table of 32 bits, which does not depend on x.
  std::int64_t squares;     ///< By partition of y and lane.
  std::int64_t together;    ///< Likewise: doubles, or integers for long features.
  std::int64_t cell_bytes;  ///< By lane and object, for a window of cells, where they outgrow a byte.
  std::int64_t lists;       ///< A span's objects, by cell of x.
  std::int64_t sums;        ///< The tables of 32 bits.
  std::int64_t band;        ///< How many of those there are.
  std::int64_t bytes;
};

/// The objects of cell c are objects[starts[c]] up to objects[ends[c]].
struct CellLists {
  const std::uint32_t* objects;
  const std::int32_t* starts;
  const std::int32_t* ends;
};

inline CellLists lists_of(const Feature& feature) { return {feature.order, feature.starts, feature.starts + 1}; }

/// Lists the objects of a span by cell, but for the largest cell, and numbers them from the span's first.
class SpanLists {
 public:
  CellLists list(const Feature& x, std::int32_t largest, std::int32_t first, std::int32_t count,
                 std::uint32_t* objects) {
    constexpr std::int32_t gap = 16;  // or lists of one size would share their cache sets
    for (std::int32_t cell = 0, start = 0; cell < x.cells; ++cell) {
      starts_[cell] = ends_[cell] = start;
      start += std::min(x.starts[cell + 1] - x.starts[cell], count) + gap;
    }
    const std::uint8_t* cells = x.cell_of + first;
    constexpr std::int32_t run = 512;
    for (std::int32_t start = 0; start < count; start += run) {
      // Sifted first, since appending to one list over and over waits for each store.
      std::int32_t kept[run];
      std::int64_t size = 0;
      for (std::int32_t i = start, end = std::min(start + run, count); i < end; ++i) {
        kept[size] = i;
        size += cells[i] != largest ? 1 : 0;
      }
      for (std::int64_t i = 0; i < size; ++i) objects[ends_[cells[kept[i]]]++] = kept[i];
    }
    return {objects, starts_, ends_};
  }

 private:
  std::int32_t starts_[max_byte_cells];
  std::int32_t ends_[max_byte_cells];
};

/// Computes the rows [first_row, last_row) against the tile that begins at `first_column`.
struct TileTask {
  const PairBatch& batch;
  const TileLayout& layout;
  char* scratch;
  std::int32_t first_column;
  std::int32_t first_row;
  std::int32_t last_row;
  std::int32_t& packed_column;  ///< The tile that this scratch holds.
};

}  // namespace ccc::detail::simd
