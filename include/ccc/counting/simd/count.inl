// From cells to a prefix-summed table for a whole tile at once. Included once for each instruction set.
//
// An object's thermometer code has a bit for each cut of y, so adding up codes bit by bit gives counts
// that are already summed along y. Carry-save adders do that at under two operations for each vector.
#include <ccc/counting/simd/vectors.inl>

/// Counts widen to 32 bits by interleaving twice, which deals the words of each 16 bytes out to four vectors.
/// Placing the lanes so undoes that.
constexpr int lane_at_byte(int byte) { return byte % 16 / 4 * (lanes / 4) + byte / 16 * 4 + byte % 4; }

CCC_SIMD_INLINE Vector* vectors_at(const TileTask& task, std::int64_t offset) {
  return reinterpret_cast<Vector*>(task.scratch + offset);
}

CCC_SIMD_INLINE std::int32_t feature_of_lane(const TileTask& task, int lane) {
  return task.batch.columns[std::min(task.first_column + lane, task.batch.columns.size - 1)];
}

/// Writes the octets [first_octet, last_octet) of every code, from cell bytes that count from the first of them.
CCC_SIMD_FUNCTION void write_octets(const TileTask& task, const std::uint8_t* const* cells_by_byte,
                                    std::int64_t objects, std::int64_t first_octet, std::int64_t last_octet) {
  const std::int64_t octets = task.layout.octets;
  Vector* codes = vectors_at(task, 0);
  for (std::int64_t first = 0; first < objects; first += 4) {
    alignas(Vector) std::uint32_t words[lanes];
    for (int byte = 0; byte < lanes; ++byte) {
      std::memcpy(&words[byte % 4 * (lanes / 4) + byte / 4], cells_by_byte[byte] + first, 4);
    }
    const auto* quarters = reinterpret_cast<const Vector*>(words);
    for (std::int64_t object = first; object < std::min(first + 4, objects); ++object) {
      const auto shift = static_cast<int>(8 * (object - first));
      Vector placed = broadcast(0);
      for (int i = 0; i < 4; ++i) placed |= (quarters[i] >> shift & 0xffU) << 8 * i;
      const auto cells = (Bytes)placed;
      auto cut = (Bytes)broadcast(0);
      for (std::int64_t octet = first_octet; octet < last_octet; ++octet) {
        Vector code = broadcast(0);
        CCC_SIMD_UNROLL
        for (int bit = 0; bit < 8; ++bit, cut += 1) code |= (Vector)(cells <= cut) & 0x01010101U << bit;
        codes[object * octets + octet] = code;
      }
    }
  }
}

/// For `count` objects from `first` on, which must be all of them where cells outgrow a byte.
CCC_SIMD_FUNCTION void write_codes(const TileTask& task, std::int32_t first, std::int32_t count) {
  const FeatureTable& table = task.batch.y;
  const std::int64_t octets = task.layout.octets;
  const std::uint8_t* cells_by_byte[lanes];
  if (table.grid.cells <= max_byte_cells) {
    for (int byte = 0; byte < lanes; ++byte) {
      cells_by_byte[byte] = table.cells_of(feature_of_lane(task, lane_at_byte(byte))) + first;
    }
    return write_octets(task, cells_by_byte, count, 0, octets);
  }
  constexpr std::int64_t window = 31;  // octets whose cuts a byte can tell apart
  for (std::int64_t octet = 0; octet < octets; octet += window) {
    for (int byte = 0; byte < lanes; ++byte) {
      const Feature y = table[feature_of_lane(task, lane_at_byte(byte))];
      auto* cells = reinterpret_cast<std::uint8_t*>(task.scratch + task.layout.cell_bytes) +
                    std::int64_t{byte} * pitch_for(table.objects);
      for (std::int32_t cell = 0; cell < y.cells; ++cell) {
        const auto in_window = static_cast<std::uint8_t>(std::clamp<std::int64_t>(cell - 8 * octet, 0, 255));
        for (std::int32_t i = y.starts[cell]; i < y.starts[cell + 1]; ++i) cells[y.object_at(i)] = in_window;
      }
      cells_by_byte[byte] = cells;
    }
    write_octets(task, cells_by_byte, count, octet, std::min(octet + window, octets));
  }
}

/// Writes all that depends on the tile alone, unless the scratch holds it.
CCC_SIMD_FUNCTION void pack_tile(const TileTask& task) {
  if (std::exchange(task.packed_column, task.first_column) == task.first_column) return;
  const FeatureTable& table = task.batch.y;
  const TileLayout& layout = task.layout;
  const std::int64_t columns = layout.columns();
  // Counting never writes the table's first row or column, nor its last row.
  std::memset(task.scratch + layout.table - lanes * layout.octets, 0, lanes * layout.octets + layout.table_bytes);
  auto* last_row = reinterpret_cast<std::uint16_t*>(task.scratch + layout.strips) - columns * lanes;
  auto* totals = reinterpret_cast<std::int32_t*>(task.scratch + layout.totals);
  char* together = task.scratch + layout.together;
  for (int byte = 0; byte < lanes; ++byte) {
    const int lane = lane_at_byte(byte);
    const std::int32_t index = feature_of_lane(task, lane);
    const Feature y = table[index];
    const int place = byte % 16 / 8 * (lanes / 2) + byte / 16 * 8 + byte % 8;  // after widening once
    for (std::int32_t column = 0; column < columns; ++column) {
      const std::int32_t total = y.starts[std::min(column, y.cells)];
      totals[column * lanes + lane] = total;
      if (!layout.is_long) last_row[column * lanes + place] = static_cast<std::uint16_t>(total);
    }
    for (std::int64_t partition = 0; partition < table.partitions; ++partition) {
      const std::int64_t pairs = table.together_of(index)[partition];
      if (layout.is_long) {
        reinterpret_cast<std::int64_t*>(together)[partition * lanes + lane] = pairs;
      } else {
        reinterpret_cast<double*>(together)[partition * lanes + lane] = to_double(pairs);
      }
    }
  }
  if (layout.spans == 1) write_codes(task, 0, table.objects);
}

/// A number from 0 to 15 at every bit position.
struct BitPlanes {
  Vector ones, twos, fours, eights;
};

CCC_SIMD_INLINE Vector code_at(const char* codes, std::uint32_t offset) {
  return *reinterpret_cast<const Vector*>(codes + offset);
}

CCC_SIMD_INLINE BitPlanes add_seven(const char* codes, const std::uint32_t* at) {
  const Vector a = code_at(codes, at[0]), b = code_at(codes, at[1]), c = code_at(codes, at[2]);
  const Vector d = code_at(codes, at[3]), e = code_at(codes, at[4]), f = code_at(codes, at[5]);
  const Vector g = code_at(codes, at[6]);
  const Vector left = parity(a, b, c), right = parity(d, e, f);
  const Vector left_carry = majority(a, b, c), right_carry = majority(d, e, f), carry = majority(left, right, g);
  return {parity(left, right, g), parity(left_carry, right_carry, carry), majority(left_carry, right_carry, carry),
          broadcast(0)};
}

CCC_SIMD_INLINE BitPlanes add_fifteen(const char* codes, const std::uint32_t* at) {
  const BitPlanes a = add_seven(codes, at), b = add_seven(codes, at + 7);
  const Vector last = code_at(codes, at[14]);
  const Vector two = majority(a.ones, b.ones, last);
  const Vector four = majority(a.twos, b.twos, two);
  return {parity(a.ones, b.ones, last), parity(a.twos, b.twos, two), parity(a.fours, b.fours, four),
          majority(a.fours, b.fours, four)};
}

/// Adds the number at bit b of each byte to that byte of counts[b], by a 4 x 4 transposition of bits.
CCC_SIMD_INLINE void add_to_bytes(const BitPlanes& planes, Vector* counts) {
  const Vector singles = broadcast(0x55555555U), doubles = broadcast(0x33333333U);
  const Vector even_low = blend(singles, planes.ones, planes.twos << 1);
  const Vector odd_low = blend(singles, planes.ones >> 1, planes.twos);
  const Vector even_high = blend(singles, planes.fours, planes.eights << 1);
  const Vector odd_high = blend(singles, planes.fours >> 1, planes.eights);
  const Vector nibbles[4] = {blend(doubles, even_low, even_high << 2), blend(doubles, odd_low, odd_high << 2),
                             blend(doubles, even_low >> 2, even_high), blend(doubles, odd_low >> 2, odd_high)};
  CCC_SIMD_UNROLL
  for (int bit = 0; bit < 4; ++bit) {
    counts[bit] += nibbles[bit] & 0x0f0f0f0fU;
    counts[bit + 4] += nibbles[bit] >> 4 & 0x0f0f0f0fU;
  }
}

/// Sets the row `to` to the row `from`, plus or minus the objects of one cell of x.
template <bool Adds>
CCC_SIMD_INLINE void step_over_cell(const TileTask& task, const CellLists& x, std::int32_t cell, const Vector* from,
                                    Vector* to) {
  constexpr int most = 255;  // what a byte counts, and a multiple of 15
  const auto octets = static_cast<std::uint32_t>(task.layout.octets);
  const std::uint32_t code_bytes = octets * lanes;
  const std::uint32_t empty_code = static_cast<std::uint32_t>(task.layout.span_objects) * code_bytes;
  const std::int32_t last = x.ends[cell];
  std::int32_t first = x.starts[cell];
  do {
    const std::int32_t count = std::min(last - first, most);
    std::uint32_t offsets[most + 16];
    for (std::int32_t i = 0; i < count; ++i) offsets[i] = (x.objects[first + i] & ~new_value_bit) * code_bytes;
    for (std::int32_t i = 0; i < 16; ++i) offsets[count + i] = empty_code;
    // Codes that have outgrown the L2 cache are all asked for first, so that their waits overlap.
    for (std::int32_t i = 0; Adds && task.layout.is_long && i < count; ++i) {
      for (std::uint32_t line = 0; line < code_bytes; line += 64)
        __builtin_prefetch(task.scratch + offsets[i] + line, 0, 2);
    }
    for (std::int64_t octet = 0; octet < octets; ++octet) {
      const char* codes = task.scratch + octet * lanes;
      Vector counts[8];
      for (Vector& count_at_bit : counts) count_at_bit = broadcast(0);
      std::int32_t done = 0;
      for (; done + 7 < count; done += 15) add_to_bytes(add_fifteen(codes, offsets + done), counts);
      if (done < count) add_to_bytes(add_seven(codes, offsets + done), counts);
      CCC_SIMD_UNROLL
      for (int bit = 0; bit < 8; ++bit) {
        const std::int64_t at = (1 + 8 * octet + bit) * 2;
        const auto [low, high] = widen_bytes(counts[bit]);
        to[at] = Adds ? from[at] + low : from[at] - low;
        to[at + 1] = Adds ? from[at + 1] + high : from[at + 1] - high;
      }
    }
    from = to;
    first += count;
  } while (first < last);
}

/// Fills the table from both ends towards the largest cell, which is never counted. Zero-heavy features have most of
/// their objects there. For a long feature the last row is zero, and the rows past that cell count the objects above.
CCC_SIMD_FUNCTION void count_row(const TileTask& task, const CellLists& x, const OccupiedCells& cells) {
  Vector* rows = vectors_at(task, task.layout.table);
  const std::int64_t width = task.layout.columns() * 2;
  for (std::int32_t i = 0; i < cells.size() - 1; ++i) {
    const bool is_below = i < cells.largest_place();
    const std::int32_t place = is_below ? i : cells.size() - 1 + cells.largest_place() - i;
    Vector* from = rows + cells.row_before(is_below ? place : place + 1) * width;
    if (is_below || task.layout.is_long) {
      step_over_cell<true>(task, x, cells[place], from, is_below ? from + width : from - width);
    } else {
      step_over_cell<false>(task, x, cells[place], from, from - width);
    }
  }
}
