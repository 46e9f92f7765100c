// Writes what depends on a tile alone: its objects' codes, its totals and its margins.

/// Counts widen to 32 bits by interleaving twice, which deals the words of each 16 bytes out to four vectors.
/// Placing the lanes so undoes that.
constexpr int lane_at_byte(int byte) { return byte % 16 / 4 * (lanes / 4) + byte / 16 * 4 + byte % 4; }

CCC_SIMD_INLINE Vector* vectors_at(const TileTask& task, std::int64_t offset) {
  return reinterpret_cast<Vector*>(task.scratch + offset);
}

/// The last column stands in where a bundle overhangs them.
CCC_SIMD_INLINE std::int32_t feature_of_lane(const TileTask& task, const Bundle& bundle, int lane) {
  return task.batch.columns[std::min(bundle.first_column + lane, task.batch.columns.size - 1)];
}

/// Of a half of a bundle. Those of x come first.
CCC_SIMD_INLINE Margin* margins_at(const TileTask& task, std::int64_t half) {
  return reinterpret_cast<Margin*>(vectors_at(task, task.layout.margins)) + 2 * task.layout.partitions * (half + 1);
}

/// Adds a bundle's bits to the codes of the objects [first, first + count), where every lane has cell bytes.
CCC_SIMD_FUNCTION void add_dense_codes(const TileTask& task, const Bundle& bundle, std::int32_t first,
                                       std::int32_t count) {
  const std::uint8_t* cells_by_byte[lanes];
  for (int byte = 0; byte < lanes; ++byte)
    cells_by_byte[byte] = task.batch.y.cells_of(feature_of_lane(task, bundle, lane_at_byte(byte))) + first;
  const std::int64_t octets = task.tile.octets();
  const std::int32_t first_octet = bundle.first_bit / 8;
  const std::int32_t own_octets = (bundle.first_bit + bundle.cuts() + 7) / 8 - first_octet;
  Vector cuts[max_byte_cells + 16];  // by bit; no cell is below 0
  for (std::int32_t bit = 0; bit < 8 * own_octets; ++bit) {
    const std::int32_t boundary = 8 * first_octet + bit - bundle.first_bit + 1;
    cuts[bit] =
        broadcast(boundary >= 1 && boundary <= bundle.cuts() ? 0x01010101U * bundle.outline().cut_at(boundary) : 0);
  }
  Vector* codes = vectors_at(task, 0) + first_octet;
  for (std::int64_t start = 0; start < count; start += 4) {
    alignas(Vector) std::uint32_t words[lanes];
    for (int byte = 0; byte < lanes; ++byte)
      std::memcpy(&words[byte % 4 * word_lanes + byte / 4], cells_by_byte[byte] + start, 4);
    const auto* quarters = reinterpret_cast<const Vector*>(words);
    for (std::int64_t object = start; object < std::min<std::int64_t>(start + 4, count); ++object) {
      const auto shift = static_cast<int>(8 * (object - start));
      Vector cells = broadcast(0);
      for (int i = 0; i < 4; ++i) cells |= (quarters[i] >> shift & 0xffU) << 8 * i;
      for (std::int64_t octet = 0; octet < own_octets; ++octet) {
        Vector code = codes[object * octets + octet];
        CCC_SIMD_UNROLL
        for (int bit = 0; bit < 8; ++bit)
          code |= (Vector)((Bytes)cells < (Bytes)cuts[8 * octet + bit]) & 0x01010101U << bit;
        codes[object * octets + octet] = code;
      }
    }
  }
}

/// Flips the bundle's bits for the boundaries (low, high] in one lane of a code.
inline void flip_bits(const Bundle& bundle, std::int32_t low, std::int32_t high, std::uint8_t* code) {
  low += bundle.first_bit;
  high += bundle.first_bit;
  for (std::int32_t octet = low / 8; 8 * octet < high; ++octet) {
    code[octet * lanes] ^= (0xff << std::max(low - 8 * octet, 0)) & ~(0xff << std::min(high - 8 * octet, 8));
  }
}

/// The span of the objects that a lane's feature does not list. The last has no bits.
inline std::int32_t usual_span(const Bundle& bundle, const Feature& y) {
  return y.sparse.zeros > 0 ? bundle.outline().boundary_at(y.zero_cell()) : bundle.cuts();
}

/// Changes the codes, in one lane, of the objects that are not in the usual span.
CCC_SIMD_FUNCTION void correct_codes(const TileTask& task, const Bundle& bundle, int byte, std::int32_t first,
                                     std::int32_t count) {
  const Feature y = task.batch.y[feature_of_lane(task, bundle, lane_at_byte(byte))];
  const Outline outline = bundle.outline();
  const std::int32_t usual = usual_span(bundle, y);
  const std::int32_t cuts = bundle.cuts();
  const std::int64_t code_bytes = task.tile.octets() * lanes;
  auto* codes = reinterpret_cast<std::uint8_t*>(task.scratch) + byte;
  const auto correct = [&](std::int64_t object, std::int32_t span) {
    flip_bits(bundle, std::min(span, usual), std::max(span, usual), codes + (object - first) * code_bytes);
  };
  if (y.cells <= max_byte_cells) {
    return y.each_cell(first, first + count, [&](std::int32_t object, std::uint8_t cell) {
      correct(object, cell == missing_cell ? cuts : outline.boundary_at(cell));
    });
  }
  visit_order(
      y, y.cells, [&](std::int32_t cell) { return y.starts[cell]; }, 0, count - y.sparse.zeros,
      [&](std::int32_t cell, std::int32_t index) {
        correct(y.object_at(index), cell < 0 ? cuts : outline.boundary_at(cell));
      });
}

/// For `count` objects from `first` on, which must be all of them where cells outgrow a byte.
CCC_SIMD_FUNCTION void write_codes(const TileTask& task, std::int32_t first, std::int32_t count) {
  const std::int64_t octets = task.tile.octets();
  const auto used_lanes = [&](const Bundle& bundle) {
    return std::min<int>(lanes, task.batch.columns.size - bundle.first_column);
  };
  const auto is_dense = [&](const Bundle& bundle) {
    bool has_bytes = task.layout.cells <= max_byte_cells;
    for (int lane = 0; lane < used_lanes(bundle); ++lane)
      has_bytes &= !task.batch.columns.host_info(bundle.first_column + lane).is_sparse();
    return has_bytes;
  };
  Vector* codes = vectors_at(task, 0);
  std::memset(codes, 0, octets * lanes);
  std::memset(codes + task.layout.stretch_objects * octets, 0, octets * lanes);
  for (const Bundle& bundle : task.tile.bundles) {
    for (int byte = is_dense(bundle) ? lanes : 0; byte < lanes; ++byte) {
      const Feature y = task.batch.y[feature_of_lane(task, bundle, lane_at_byte(byte))];
      flip_bits(bundle, usual_span(bundle, y), bundle.cuts(), reinterpret_cast<std::uint8_t*>(codes) + byte);
    }
  }
  for (std::int64_t object = 1; object < count; ++object) {
    for (std::int64_t octet = 0; octet < octets; ++octet) codes[object * octets + octet] = codes[octet];
  }
  for (const Bundle& bundle : task.tile.bundles) {
    if (is_dense(bundle)) {
      add_dense_codes(task, bundle, first, count);
      continue;
    }
    for (int byte = 0; byte < lanes; ++byte) {
      if (lane_at_byte(byte) < used_lanes(bundle)) correct_codes(task, bundle, byte, first, count);
    }
  }
}

CCC_SIMD_INLINE void write_bundle_margins(const TileTask& task, const Bundle& bundle, std::int64_t index) {
  for (int quarter = 0; quarter < 4; ++quarter) {
    for (std::int32_t partition = 0; partition < task.batch.partitions; ++partition) {
      Vector together = broadcast(0);
      Vector is_left_out = broadcast(0);
      for (int i = 0; i < word_lanes; ++i) {
        const std::int32_t feature = feature_of_lane(task, bundle, quarter * word_lanes + i);
        together[i] = static_cast<std::uint32_t>(task.batch.y.together_of(feature)[partition]);
        is_left_out[i] = is_repeat(task.batch.y.infos[feature].ties.repeats, partition) ? ~0U : 0;
      }
      margins_at(task, 2 * index + quarter / 2)[2 * partition + quarter % 2] =
          margin_of(together, broadcast(task.batch.present), is_left_out);
    }
  }
}

/// Does nothing if the scratch holds the tile.
CCC_SIMD_FUNCTION void pack_tile(const TileTask& task) {
  if (std::exchange(task.packed, &task.tile) == &task.tile) return;
  const TileLayout& layout = task.layout;
  // Counting never writes the table's first row or column, nor its last row.
  std::memset(task.scratch + layout.table, 0, layout.finish - layout.table);
  auto* last_row = reinterpret_cast<std::uint16_t*>(task.scratch + layout.totals) - layout.columns() * lanes;
  auto* totals = reinterpret_cast<std::int32_t*>(task.scratch + layout.totals);
  for (const Bundle& bundle : task.tile.bundles) {
    for (int lane = 0; lane < lanes; ++lane) {
      const Feature y = task.batch.y[feature_of_lane(task, bundle, lane)];
      const int place = lane / half_lanes * half_lanes + half_of_lane(lane % half_lanes);
      for (std::int32_t boundary = 1; boundary <= bundle.cuts(); ++boundary) {
        const std::int64_t column = bundle.first_bit + boundary;
        const std::int32_t total = totals[column * lanes + lane] = y.starts[bundle.outline().cut_at(boundary)];
        if (!layout.is_long) last_row[column * lanes + place] = static_cast<std::uint16_t>(total);
      }
    }
    if (!layout.is_long) write_bundle_margins(task, bundle, &bundle - task.tile.bundles.data());
  }
  if (layout.stretches == 1) write_codes(task, 0, task.batch.y.objects);
}
