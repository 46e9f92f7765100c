// The adjusted Rand index from pair counts, in exact integers up to the one final division.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

namespace ccc::detail {

inline constexpr std::int32_t max_objects_exact_in_double = 13'777;
inline constexpr std::int32_t max_objects_exact_in_int64 = 77'936;

__extension__ typedef __int128 Int128;            // NOLINT(modernize-use-using)
__extension__ typedef unsigned __int128 Uint128;  // NOLINT(modernize-use-using)

/// The sum of C(count, 2) over counts that add up to `objects`, from the sum of their squares.
KOKKOS_INLINE_FUNCTION constexpr std::int64_t together_from_squares(std::int64_t squares, std::int64_t objects) {
  return (squares - objects) >> 1;
}

KOKKOS_INLINE_FUNCTION double to_double(double value) { return value; }
KOKKOS_INLINE_FUNCTION double to_double(std::int64_t value) { return static_cast<double>(value); }

/// Rounds to nearest. Not every GPU compiler has this conversion.
KOKKOS_INLINE_FUNCTION double to_double(Int128 value) {
  auto magnitude = static_cast<Uint128>(value < 0 ? -value : value);
  double scale = value < 0 ? -1 : 1;
  while (magnitude >> 64 != 0) {
    // Bits that leave survive as one sticky bit, far enough below the 53 that are kept.
    magnitude = magnitude >> 8 | static_cast<Uint128>((magnitude & 255) != 0);
    scale *= 256;
  }
  return scale * static_cast<double>(static_cast<std::uint64_t>(magnitude));
}

inline constexpr double below_every_ari = -2;

/// An ARI before its division. Only identical trivial partitions give 0 / 0, and numeric features have none: k < n,
/// and their lowest and highest values always part.
struct AriFraction {
  double numerator;
  double denominator;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value() const { return numerator / denominator; }
};

/// Of `all` pairs of objects, `in_x` share a cluster of x, `in_y` one of y, and `in_both` do both.
/// `Exact` must hold every product exactly, which also makes contraction harmless.
template <class Exact>
KOKKOS_FORCEINLINE_FUNCTION AriFraction ari_fraction(Exact all, Exact in_both, Exact in_x, Exact in_y) {
  return {.numerator = 2.0 * to_double(all * in_both - in_x * in_y),
          .denominator = to_double(all * in_x + (all - 2 * in_x) * in_y)};
}

/// For any number of objects. Identical trivial partitions score 1.
KOKKOS_INLINE_FUNCTION double ari(std::int32_t objects, std::int64_t in_both, std::int64_t in_x, std::int64_t in_y) {
  const AriFraction fraction = objects <= max_objects_exact_in_int64
                                   ? ari_fraction<std::int64_t>(choose_two(objects), in_both, in_x, in_y)
                                   : ari_fraction<Int128>(choose_two(objects), in_both, in_x, in_y);
  return fraction.denominator == 0 ? 1.0 : fraction.value();
}

}  // namespace ccc::detail
