// Evidence is -log10 p. It stays finite where p underflows.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/runtime/intrinsics.hpp>

#include <cmath>

namespace ccc::detail {

inline constexpr double log_of_ten = 2.302585092994046;

/// Evidence is rounded so that 1 + evidence has 16 bits after its leading one, far finer than the closed form is
/// accurate. Rounding errors then cannot reorder pairs, and p-values take few enough values to be counted.
inline constexpr int evidence_shift = 52 - 16;

/// Numbers the rounded values from 0.
KOKKOS_INLINE_FUNCTION std::int64_t evidence_step(double evidence) {
  constexpr std::uint64_t half_step = std::uint64_t{1} << (evidence_shift - 1);
  return static_cast<std::int64_t>((bits_of(1 + larger(evidence, 0.0)) - bits_of(1.0) + half_step) >> evidence_shift);
}

KOKKOS_INLINE_FUNCTION double evidence_at(std::int64_t step) {
  return double_of(bits_of(1.0) + (static_cast<std::uint64_t>(step) << evidence_shift)) - 1;
}

KOKKOS_INLINE_FUNCTION double evidence_of_log(double log_p) { return evidence_at(evidence_step(-log_p / log_of_ten)); }

/// Under what evidence may round to at least this much.
KOKKOS_INLINE_FUNCTION double below_rounding(double evidence) { return evidence - (1 + evidence) * 0x1p-15; }

/// A float that no rounded evidence exceeds, if the chance is at least this.
KOKKOS_INLINE_FUNCTION float ceiling_of_log(double log_p) {
  constexpr double most = 1e30;
  return static_cast<float>(smaller(most, 0x1p-14 - log_p * ((1 + 0x1p-14) / log_of_ten)));
}

/// From here on p is given as 0, before it would lose digits as a subnormal number.
inline constexpr double evidence_of_zero = 307;

/// The same bits on every machine, which `exp` would not give. A p-value can then be looked up among another's counts.
KOKKOS_INLINE_FUNCTION double p_value_of(double evidence) {
  if (!(evidence < evidence_of_zero)) return is_nan(evidence) ? evidence : 0;
  constexpr double bits_per_digit = 3.321928094887362;
  constexpr double log_of_two = 0.6931471805599453;
  const double bits = rounded_product(evidence, bits_per_digit);
  const double whole = rint(bits);
  const double rest = (whole - bits) * log_of_two;
  double series = 1;
  for (int term = 12; term > 0; --term) series = 1 + rounded_product(rest, series) / term;
  return series * double_of(static_cast<std::uint64_t>(1023 - static_cast<std::int64_t>(whole)) << 52);
}

}  // namespace ccc::detail
