// The matrix product with a CPU's vectors. A word of x is broadcast against two vectors' worth of y, for as many rows
// as the registers hold.

inline constexpr int product_rows = lanes == 64 ? 8 : 4;

// NOLINTBEGIN(modernize-use-using)
typedef double Doubles __attribute__((vector_size(lanes)));
typedef std::int16_t SignedHalves __attribute__((vector_size(lanes)));
// NOLINTEND(modernize-use-using)

/// VNNI needs one side unsigned, so there y is raised by this much, and the sums are corrected for it.
inline constexpr std::uint32_t byte_bias = lanes == 64 ? 0x80808080 : 0;

CCC_SIMD_INLINE Vector add_products(Vector sums, Vector x, Vector y) {
#if CCC_SIMD_BYTES == 64
  __asm__("vpdpbusd %1, %2, %0" : "+v"(sums) : "v"(x), "v"(y));
#elif CCC_SIMD_BYTES == 32
  // The sizes of x times y with the signs of x. Two such products fit 16 bits.
  Vector sizes;
  __asm__("vpabsb %1, %0" : "=x"(sizes) : "x"(x));
  __asm__("vpsignb %2, %1, %1\n\tvpmaddubsw %1, %3, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
          : "+x"(sums), "+&x"(y)
          : "x"(x), "x"(sizes), "x"(broadcast(0x00010001)));
#else
  const auto twos = (Vector)(((SignedHalves)((Halves)x << 8) >> 8) * ((SignedHalves)((Halves)y << 8) >> 8) +
                             ((SignedHalves)x >> 8) * ((SignedHalves)y >> 8));
  sums += (Vector)(((Integers)(twos << 16) >> 16) + ((Integers)twos >> 16));
#endif
  return sums;
}

/// Of some rows and two vectors' worth of columns, over the words [first, last).
template <class Lanes, class Word>
CCC_SIMD_INLINE void multiply_patch(const Product<Word>& of, std::int32_t row, std::int32_t column, std::int32_t first,
                                    std::int32_t last, const std::uint32_t* excess) {
  constexpr bool is_bytes = std::is_same_v<Word, FourBytes>;
  constexpr int width = lanes / sizeof(Word);
  const Word* x = &of.x.at(row, first);
  const Word* y[2] = {&of.y.at(column, first), &of.y.at(column + width, first)};
  Lanes sums[product_rows][2];
  CCC_SIMD_UNROLL
  for (int i = 0; i < product_rows; ++i) sums[i][0] = sums[i][1] = (Lanes)broadcast(is_bytes ? 0 - excess[i] : 0);
  for (std::int64_t at = 0; at < std::int64_t{last - first} * tile_vectors; at += tile_vectors) {
    CCC_SIMD_UNROLL
    for (int j = 0; j < 2; ++j) {
      Lanes own;
      std::memcpy(&own, y[j] + at, lanes);
      CCC_SIMD_UNROLL
      for (int i = 0; i < product_rows; ++i) {
        if constexpr (is_bytes) {
          sums[i][j] = add_products(sums[i][j], broadcast(x[at + i]), own ^ byte_bias);
        } else {
          sums[i][j] += x[at + i] * own;
        }
      }
    }
  }
  typename ProductTypes<Word>::Sum all[product_rows][2 * width];
  CCC_SIMD_UNROLL
  for (int i = 0; i < 2 * product_rows; ++i) {
    const Lanes own = sums[i / 2][i % 2];
    std::memcpy(all[i / 2] + i % 2 * width, &own, lanes);
  }
  for (int i = 0; i < product_rows; ++i) {
    auto* out = of.out + (row + i) * of.stride + column;
    if (is_bytes && (of.adds || first > 0)) {
      for (int j = 0; j < 2 * width; ++j) out[j] += static_cast<typename ProductTypes<Word>::Result>(all[i][j]);
    } else {
      for (int j = 0; j < 2 * width; ++j) out[j] = static_cast<typename ProductTypes<Word>::Result>(all[i][j]);
    }
  }
}

template <class Word>
CCC_SIMD_FUNCTION void multiply_square(const Product<Word>& of, std::int64_t square) {
  constexpr bool is_bytes = std::is_same_v<Word, FourBytes>;
  const auto row = static_cast<std::int32_t>(square / of.column_squares() * product_square);
  const auto column = static_cast<std::int32_t>(square % of.column_squares() * product_square);
  const std::int32_t rows = std::min(product_square, of.x.vectors - row);
  const std::int32_t columns = std::min(product_square, of.y.vectors - column);
  // Sums of reals are rounded once, so only bytes can be taken in spans that stay in the cache.
  const std::int32_t span = is_bytes ? product_cached_words : of.x.length;
  for (std::int32_t first = 0; first < of.x.length; first += span) {
    const std::int32_t last = std::min(first + span, of.x.length);
    std::uint32_t excess[product_square] = {};
    for (std::int32_t i = 0; is_bytes && byte_bias != 0 && i < rows; i += word_lanes) {
      Vector sums = broadcast(0);
      for (std::int32_t word = first; word < last; ++word) {
        Vector x;
        std::memcpy(&x, &of.x.at(row + i, word), lanes);
        sums = add_products(sums, x, broadcast(byte_bias));
      }
      std::memcpy(excess + i, &sums, lanes);
    }
    for (std::int32_t j = 0; j < columns; j += 2 * lanes / sizeof(Word)) {
      for (std::int32_t i = 0; i < rows; i += product_rows) {
        if constexpr (is_bytes) {
          multiply_patch<Vector>(of, row + i, column + j, first, last, excess + i);
        } else {
          multiply_patch<Doubles>(of, row + i, column + j, first, last, excess);
        }
      }
    }
  }
}
