// From cells to a prefix-summed table for a whole tile at once. Included once for each instruction set.
//
// An object's thermometer code has a bit for each cut of y, so adding up codes bit by bit gives counts
// that are already summed along y. Carry-save adders do that at under two operations for each vector.

/// Counts of this width fill `parts<Count>` vectors for each vector of bytes.
template <class Count>
inline constexpr int parts = sizeof(Count);

/// Widening splits a vector by position within its 32-bit words. Placing lanes so undoes that.
template <class Count>
constexpr int byte_of_quarter(int quarter) {
  return sizeof(Count) == 2 ? quarter % 2 * 2 + quarter / 2 : quarter;
}

/// Also stands in for empty braces, which crash nvcc's front end on vector types.
CCC_SIMD_INLINE Vector broadcast(std::uint32_t word) {
  const Vector zero = {0};
  return zero + word;
}

CCC_SIMD_INLINE Vector* vectors_at(const TileTask& task, std::int64_t offset) {
  return reinterpret_cast<Vector*>(task.scratch + offset);
}

CCC_SIMD_INLINE std::int32_t feature_of_lane(const TileTask& task, int lane) {
  return task.job.columns[std::min(task.first_column + lane, task.job.columns.size - 1)];
}

/// Writes the octets [first_octet, last_octet) of every code, from cell bytes that count from the first of them.
template <class Count>
CCC_SIMD_TARGET void write_octets(const TileTask& task, const std::uint8_t* const* cells_by_lane,
                                  std::int64_t first_octet, std::int64_t last_octet) {
  typedef std::uint8_t ByteVector __attribute__((vector_size(lanes)));  // NOLINT(modernize-use-using)
  const std::int64_t objects = task.job.y.objects;
  const std::int64_t octets = task.layout.octets;
  Vector* codes = vectors_at(task, 0);
  for (std::int64_t first = 0; first < objects; first += 4) {
    alignas(Vector) std::uint32_t words[lanes];
    for (int lane = 0; lane < lanes; ++lane) std::memcpy(&words[lane], cells_by_lane[lane] + first, 4);
    const auto* quarters = reinterpret_cast<const Vector*>(words);
    for (std::int64_t object = first; object < std::min(first + 4, objects); ++object) {
      const auto shift = static_cast<int>(8 * (object - first));
      Vector placed = broadcast(0);
      for (int i = 0; i < 4; ++i) placed |= (quarters[i] >> shift & 0xffU) << 8 * byte_of_quarter<Count>(i);
      const auto cells = (ByteVector)placed;
      auto cut = (ByteVector)broadcast(0);
      for (std::int64_t octet = first_octet; octet < last_octet; ++octet) {
        Vector code = broadcast(0);
        CCC_SIMD_UNROLL
        for (int bit = 0; bit < 8; ++bit, cut += 1) code |= (Vector)(cells <= cut) & 0x01010101U << bit;
        codes[object * octets + octet] = code;
      }
    }
  }
}

template <class Count>
CCC_SIMD_TARGET void write_codes(const TileTask& task) {
  const FeatureTable& table = task.job.y;
  const std::int64_t octets = task.layout.octets;
  std::memset(vectors_at(task, 0) + table.objects * octets, 0, sizeof(Vector) * octets);
  const std::uint8_t* cells_by_lane[lanes];
  if (table.grid.cells <= max_byte_cells) {
    for (int lane = 0; lane < lanes; ++lane) cells_by_lane[lane] = table.cells_of(feature_of_lane(task, lane));
    return write_octets<Count>(task, cells_by_lane, 0, octets);
  }
  constexpr std::int64_t window = 31;  // octets whose cuts a byte can tell apart
  for (std::int64_t octet = 0; octet < octets; octet += window) {
    for (int lane = 0; lane < lanes; ++lane) {
      const Feature y = table[feature_of_lane(task, lane)];
      auto* cells = reinterpret_cast<std::uint8_t*>(task.scratch + task.layout.cell_bytes) +
                    std::int64_t{lane} * pitch_for(table.objects);
      for (std::int32_t cell = 0; cell < y.cells; ++cell) {
        const auto byte = static_cast<std::uint8_t>(std::clamp<std::int64_t>(cell - 8 * octet, 0, 255));
        for (std::int32_t i = y.starts[cell]; i < y.starts[cell + 1]; ++i) cells[y.object_at(i)] = byte;
      }
      cells_by_lane[lane] = cells;
    }
    write_octets<Count>(task, cells_by_lane, octet, std::min(octet + window, octets));
  }
}

template <class Count>
CCC_SIMD_TARGET void pack_tile(const TileTask& task) {
  const FeatureTable& table = task.job.y;
  const std::int64_t columns = task.layout.columns();
  auto* totals = reinterpret_cast<Count*>(task.scratch + task.layout.totals);
  auto* together = reinterpret_cast<std::int64_t*>(task.scratch + task.layout.together);
  for (int lane = 0; lane < lanes; ++lane) {
    const std::int32_t index = feature_of_lane(task, lane);
    const Feature y = table[index];
    const int byte = lane % (lanes / 4) * 4 + byte_of_quarter<Count>(lane / (lanes / 4));
    const int place = byte % parts<Count> * (lanes / parts<Count>)+byte / parts<Count>;
    for (std::int32_t column = 0; column < columns; ++column) {
      totals[column * lanes + place] = static_cast<Count>(y.starts[std::min(column, y.cells)]);
    }
    for (std::int64_t partition = 0; partition < table.partitions; ++partition) {
      together[partition * lanes + lane] = table.together_of(index)[partition];
    }
  }
  write_codes<Count>(task);
  // Counting never writes the table's first row or column, and leaves its last row to these totals.
  Vector* rows = vectors_at(task, task.layout.table);
  const std::int64_t row_vectors = columns * parts<Count>;
  std::memset(rows, 0, sizeof(Vector) * row_vectors);
  for (std::int64_t row = 1; row < table.grid.cells; ++row) {
    std::memset(rows + row * row_vectors, 0, sizeof(Vector) * parts<Count>);
  }
  std::memcpy(rows + table.grid.cells * row_vectors, totals, sizeof(Vector) * row_vectors);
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
template <class Count, bool Adds>
CCC_SIMD_INLINE void step_over_cell(const TileTask& task, const Feature& x, std::int32_t cell, const Vector* from,
                                    Vector* to) {
  constexpr int most = 255;  // what a byte counts, and a multiple of 15
  constexpr std::uint32_t part_mask = sizeof(Count) == 2 ? 0x00ff00ffU : 0xffU;
  const auto octets = static_cast<std::uint32_t>(task.layout.octets);
  const std::uint32_t code_bytes = octets * lanes;
  std::int32_t first = x.starts[cell];
  do {
    const std::int32_t count = std::min(x.starts[cell + 1] - first, most);
    std::uint32_t offsets[most + 16];
    for (std::int32_t i = 0; i < count; ++i) offsets[i] = x.object_at(first + i) * code_bytes;
    for (std::int32_t i = 0; i < 16; ++i) offsets[count + i] = x.present * code_bytes;
    // Codes that have outgrown the L2 cache are all asked for first, so that their waits overlap.
    for (std::int32_t i = 0; sizeof(Count) == 4 && i < count; ++i) {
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
      const std::int64_t column = (1 + 8 * octet) * parts<Count>;
      CCC_SIMD_UNROLL
      for (int i = 0; i < 8 * parts<Count>; ++i) {
        const Vector part = counts[i / parts<Count>] >> 8 * (i % parts<Count>)&part_mask;
        to[column + i] = Adds ? from[column + i] + part : from[column + i] - part;
      }
    }
    from = to;
    first += count;
  } while (first < x.starts[cell + 1]);
}

/// Fills the table from both ends towards the largest cell, which is never counted. Zero-heavy
/// features have most of their objects there.
template <class Count>
CCC_SIMD_TARGET void count_row(const TileTask& task, const Feature& x, const Feature& next) {
  // Rows come from far memory, and waiting for their orders cost a third of this function.
  __builtin_prefetch(next.starts);
  __builtin_prefetch(next.starts + 16);
  for (std::int32_t i = 0; i < std::min(next.present, 2048); i += 16) __builtin_prefetch(next.order + i, 0, 2);
  std::int32_t largest = 0;
  for (std::int32_t cell = 1, size = x.starts[1]; cell < x.cells; ++cell) {
    if (x.starts[cell + 1] - x.starts[cell] <= size) continue;
    largest = cell;
    size = x.starts[cell + 1] - x.starts[cell];
  }
  Vector* rows = vectors_at(task, task.layout.table);
  const std::int64_t row = task.layout.columns() * parts<Count>;
  for (std::int32_t cell = 0; cell < largest; ++cell) {
    step_over_cell<Count, true>(task, x, cell, rows + cell * row, rows + (cell + 1) * row);
  }
  for (std::int32_t cell = x.cells - 1; cell > largest; --cell) {
    step_over_cell<Count, false>(task, x, cell, rows + (cell + 1) * row, rows + cell * row);
  }
}
