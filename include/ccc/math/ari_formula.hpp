// The adjusted Rand index from pair counts, in exact integers up to the one final division.
#pragma once

#include <ccc/runtime/kokkos.hpp>

namespace ccc::detail {

inline constexpr std::int32_t max_objects_exact_in_double = 13'777;
inline constexpr std::int32_t max_objects_exact_in_int64 = 77'936;

__extension__ typedef __int128 Int128;            // NOLINT(modernize-use-using)
__extension__ typedef unsigned __int128 Uint128;  // NOLINT(modernize-use-using)

KOKKOS_INLINE_FUNCTION constexpr std::int64_t choose_two(std::int64_t count) { return count * (count - 1) / 2; }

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

/// An ARI before its division. The denominator is positive.
struct AriFraction {
  double numerator = -2;  // below every ARI
  double denominator = 1;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double value() const { return numerator / denominator; }
};

/// Of `all` pairs of objects, `in_x` share a cluster of x, `in_y` one of y, and `in_both` do both.
/// `Exact` must hold every product exactly, which also makes contraction harmless.
template <class Exact>
KOKKOS_FORCEINLINE_FUNCTION AriFraction ari_fraction_in(Exact all, Exact in_both, Exact in_x, Exact in_y) {
  const double numerator = 2.0 * to_double(all * in_both - in_x * in_y);
  const double denominator = to_double(in_x * (all - in_y) + in_y * (all - in_x));
  // 0 / 0 means identical trivial partitions, which score 1. No branch, so that loops vectorise.
  const double trivial = denominator == 0 ? 1.0 : 0.0;
  return {numerator + trivial, denominator + trivial};
}

KOKKOS_INLINE_FUNCTION AriFraction ari_fraction(std::int32_t objects, std::int64_t in_both, std::int64_t in_x,
                                                std::int64_t in_y) {
  if (objects <= max_objects_exact_in_int64) {
    return ari_fraction_in<std::int64_t>(choose_two(objects), in_both, in_x, in_y);
  }
  return ari_fraction_in<Int128>(choose_two(objects), in_both, in_x, in_y);
}

/// The same value in half the operations, for one partition against many and up to `max_objects_exact_in_double`.
/// It leaves out 0 / 0, which numeric features never meet: k < n, and their lowest and highest values always part.
class AriAgainst {
 public:
  KOKKOS_FUNCTION AriAgainst(std::int32_t objects, double in_x) : all_(0.5 * (objects * (objects - 1))), in_x_(in_x) {}

  [[nodiscard]] KOKKOS_FUNCTION AriFraction operator()(double twice_in_both, double in_y) const {
    return {all_ * twice_in_both - 2 * in_x_ * in_y, all_ * in_x_ + (all_ - 2 * in_x_) * in_y};
  }

 private:
  double all_;
  double in_x_;
};

}  // namespace ccc::detail
