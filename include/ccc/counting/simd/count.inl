// From a tile's codes to a prefix-summed table for all its pairs with one feature of x.
//
// An object's code has a bit for each cut of y, so adding up codes bit by bit gives counts that are already summed
// along y. Carry-save adders do that at under two operations for each vector.
#include <ccc/counting/simd/codes.inl>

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
  const auto [even_low, odd_low] = trade_bits<1>(planes.ones, planes.twos, 0x55555555U);
  const auto [even_high, odd_high] = trade_bits<1>(planes.fours, planes.eights, 0x55555555U);
  const auto [first, third] = trade_bits<2>(even_low, even_high, 0x33333333U);
  const auto [second, fourth] = trade_bits<2>(odd_low, odd_high, 0x33333333U);
  const Vector nibbles[4] = {first, second, third, fourth};
  CCC_SIMD_UNROLL
  for (int bit = 0; bit < 4; ++bit) {
    counts[bit] += nibbles[bit] & 0x0f0f0f0fU;
    counts[bit + 4] += nibbles[bit] >> 4 & 0x0f0f0f0fU;
  }
}

/// Sets the row `to` to the row `from`, plus or minus the objects of one span of x.
template <bool Adds>
CCC_SIMD_INLINE void step_over_span(const TileTask& task, const SpanLists& x, std::int32_t span, const Vector* from,
                                    Vector* to) {
  constexpr int most = 255;  // what a byte counts, and a multiple of 15
  const auto octets = static_cast<std::uint32_t>(task.tile.octets());
  const std::uint32_t code_bytes = octets * lanes;
  const std::uint32_t empty_code = static_cast<std::uint32_t>(task.layout.stretch_objects) * code_bytes;
  const std::int32_t last = x.ends[span];
  std::int32_t first = x.starts[span];
  do {
    const std::int32_t count = std::min(last - first, most);
    std::uint32_t offsets[most + 16];
    for (std::int32_t i = 0; i < count; ++i) offsets[i] = (x.objects[first + i] & ~new_value_bit) * code_bytes;
    for (std::int32_t i = 0; i < 16; ++i) offsets[count + i] = empty_code;
    // Codes that have outgrown the L2 cache are all asked for first, so that their waits overlap.
    for (std::int32_t i = 0; empty_code > simd_cached_code_bytes && i < count; ++i) {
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

/// Asked for all at once, most of the next row's order would be dropped.
CCC_SIMD_INLINE void prefetch_share(std::span<const std::uint32_t> order, std::int32_t share, std::int32_t shares) {
  const auto lines = static_cast<std::int32_t>((order.size() + 15) / 16);
  for (std::int32_t line = lines * share / shares; line < lines * (share + 1) / shares; ++line)
    __builtin_prefetch(order.data() + std::ptrdiff_t{16} * line, 0, 2);
}

/// Fills the table from both ends towards the span that is skipped. For a long feature the last row is zero, and the
/// rows past that span count the objects above.
CCC_SIMD_FUNCTION void count_row(const TileTask& task, const Row& x, const SpanLists& lists) {
  Vector* table = vectors_at(task, task.layout.table);
  const std::int32_t spans = x.outline.spans();
  for (std::int32_t i = 0; i < spans - 1; ++i) {
    prefetch_share(lists.next_order, i, spans - 1);
    const bool is_below = i < x.skipped;
    const std::int32_t span = is_below ? i : spans - 1 + x.skipped - i;
    const Vector* from = table + x.rows[is_below ? span : span + 1];
    Vector* to = table + x.rows[is_below ? span + 1 : span];
    if (is_below || task.layout.is_long) {
      step_over_span<true>(task, lists, span, from, to);
    } else {
      step_over_span<false>(task, lists, span, from, to);
    }
  }
}
