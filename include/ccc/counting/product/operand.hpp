// The two sides of a matrix product, which multiplies each of some vectors with each of some others.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/runtime/kokkos.hpp>

namespace ccc::detail {

/// Four 8-bit scores from -127 to 127, the first in the lowest bits. Their products are exact.
using FourBytes = std::uint32_t;
inline constexpr std::int32_t most_multiplied_bytes = 1 << 17;  ///< At once, so that a sum fits 32 bits.

/// The other kind of word is a double that holds a float. A product of two is exact then, fused or not, and the terms
/// are added in order. So no path, tiling or back end changes a bit.
template <class Word>
struct ProductTypes {
  using Sum = double;
  using Result = float;
};

template <>
struct ProductTypes<FourBytes> {
  using Sum = std::int32_t;
  using Result = double;
};

inline constexpr std::int32_t product_square = 64;  ///< Operands and results have room for whole squares.
inline constexpr std::int32_t tile_vectors = 16;
inline constexpr std::int32_t product_step = 8;  ///< Words. A GPU takes whole steps.

KOKKOS_INLINE_FUNCTION constexpr std::int64_t whole_squares(std::int64_t vectors) {
  return divide_up(vectors, product_square) * product_square;
}

/// Vectors lie in tiles. Within one, a CPU has a word of each vector side by side, and a GPU a step of each.
template <class Word>
struct Operand {
  Word* words = nullptr;
  std::int32_t vectors = 0;
  std::int32_t length = 0;
  bool is_by_steps = false;

  /// Words past the `length` that was asked for must be 0.
  template <class Exec>
  static Operand in_space(void* words, std::int64_t vectors, std::int64_t length) {
    const std::int64_t run = on_host<Exec> ? 1 : product_step;
    return {.words = static_cast<Word*>(words),
            .vectors = static_cast<std::int32_t>(vectors),
            .length = static_cast<std::int32_t>(divide_up(length, run) * run),
            .is_by_steps = !on_host<Exec>};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word& at(std::uint32_t vector, std::uint32_t word) const {
    const std::uint32_t lane = vector % tile_vectors;
    const std::uint32_t in_step = is_by_steps ? word % product_step : 0;
    return words[(std::int64_t{vector - lane} * length + (word - in_step) * tile_vectors) +
                 (is_by_steps ? lane * product_step + in_step : lane)];
  }
};

template <class Word>
struct Product {
  Operand<Word> x;
  Operand<Word> y;
  typename ProductTypes<Word>::Result* out;  ///< By vector of x and of y.
  std::int64_t stride;
  bool adds = false;  ///< To the results of earlier words. For bytes alone.

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t column_squares() const { return divide_up(y.vectors, product_square); }
  [[nodiscard]] std::int64_t squares() const { return divide_up(x.vectors, product_square) * column_squares(); }
};

}  // namespace ccc::detail
