// The scratch of the SIMD path. A tile is one vector's worth of y features: one byte, or lane, for each.
#pragma once

#include <ccc/detail/pair_job.hpp>

namespace ccc::detail::simd {

/// Byte offsets into one thread's scratch.
struct TileLayout {
  TileLayout(std::int64_t lanes, std::int32_t objects, std::int64_t cells, std::int64_t partitions)
      : octets(divide_up(cells, 8)),
        count_bytes(objects <= max_objects_exact_in_double ? 2 : 4),
        table(lanes * octets * (std::int64_t{objects} + 1)),
        strips(table + lanes * count_bytes * (cells + 1) * columns()),
        totals(strips + lanes * 4 * columns()),
        squares(totals + lanes * count_bytes * columns()),
        together(squares + lanes * 8 * partitions),
        cell_bytes(together + lanes * 8 * partitions),
        bytes(divide_up(cell_bytes + (cells > max_byte_cells ? lanes * pitch_for(objects) : 0), 64) * 64) {}

  /// Of the table: a column of zeros, then one for each bit of a thermometer code.
  [[nodiscard]] std::int64_t columns() const { return 8 * octets + 1; }

  std::int64_t octets;       ///< Vectors in an object's thermometer code, whose bit t says "my cell is at most t".
  std::int64_t count_bytes;  ///< Of a count in the table.
  // The codes come first, by object, and end with an empty one that pads short runs.
  std::int64_t table;       ///< Objects below each (cut of x, cut of y), by lane.
  std::int64_t strips;      ///< Differences of the table's rows.
  std::int64_t totals;      ///< The table's last row, which does not depend on x.
  std::int64_t squares;     ///< By partition of y and lane.
  std::int64_t together;    ///< Likewise.
  std::int64_t cell_bytes;  ///< By lane and object, for a window of cells, where they outgrow a byte.
  std::int64_t bytes;
};

/// Computes the rows [first_row, last_row) against the tile that begins at `first_column`.
struct TileTask {
  const PairJob& job;
  const TileLayout& layout;
  char* scratch;
  std::int32_t first_column;
  std::int32_t first_row;
  std::int32_t last_row;
  std::int32_t& packed_column;  ///< The tile that this scratch holds.
};

}  // namespace ccc::detail::simd
