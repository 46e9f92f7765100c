// The chance that one shuffled table reaches an ARI, as a natural logarithm.
#pragma once

#include <ccc/significance/closed_form/moments.hpp>

namespace ccc::detail {

inline constexpr double log_of_zero = -std::numeric_limits<double>::infinity();
inline constexpr double two_pi = 6.283185307179586;

/// The upper tail of Pearson's type III law with mean 0, these moments and a positive skew, within a few percent.
KOKKOS_INLINE_FUNCTION double log_pearson_tail(double excess, double variance, double third) {
  const double rate = 2 * variance / third;
  const double shape = rate * rate * variance;
  const double past = rate * larger(excess, 0.0);  // the gamma variate is shape + past
  // Two steps of Legendre's continued fraction, and the value that its later steps settle on.
  const double later = (past + 4 + sqrt(past * past + 10 * (shape + past))) / 2;
  const double second = (past + 3) * later + 2 * (shape - 2);
  const double ratio = shape * second / ((past + 1) * second + (shape - 1) * later);
  // Gosper's form of Stirling's formula holds for small shapes too.
  return smaller(0.0, shape * log(1 + past / shape) - past + log(ratio * ratio / (two_pi * (shape + 1.0 / 6))) / 2);
}

/// The same for a table, whatever its skew.
KOKKOS_INLINE_FUNCTION double log_gamma_tail(double excess, double variance, double third) {
  if (variance <= 0) return excess > 0 ? log_of_zero : 0;
  constexpr double least_skew = 0.02;
  const double cube = variance * variance * variance;
  if (third <= 0 || third * third < least_skew * least_skew * cube) {
    // With a negative skew that law would end, perhaps before the table does. A nearly normal one is taken instead,
    // with Cornish and Fisher's correction of the excess.
    const double correction = larger(-third, 0.0) / (6 * variance) * (excess * excess / variance - 1);
    excess += larger(0.0, smaller(correction, 0.4 * excess));
    third = least_skew * sqrt(cube);
  }
  return log_pearson_tail(excess, variance, third);
}

KOKKOS_INLINE_FUNCTION double log_factorial(std::int64_t count) {
  if (count < 10) {
    double product = 1;
    for (std::int64_t i = 2; i <= count; ++i) product *= static_cast<double>(i);
    return log(product);
  }
  const auto n = static_cast<double>(count);
  constexpr double log_root_two_pi = 0.9189385332046728;
  const double inverse = 1 / n;
  return (n + 0.5) * log(n) - n + log_root_two_pi + inverse * (1.0 / 12 - inverse * inverse / 360);
}

/// The chance that `drawn` of n objects include at least `least` of `marked` ones, without the factor of the margins.
KOKKOS_INLINE_FUNCTION double log_hypergeometric_sum(std::int64_t n, std::int64_t marked, std::int64_t drawn,
                                                     std::int64_t least) {
  const std::int64_t most = smaller(marked, drawn);
  const std::int64_t neither = n - marked - drawn;
  least = larger(least, larger<std::int64_t>(0, -neither));
  if (least > most) return log_of_zero;
  double sum = 1;
  double term = 1;
  for (std::int64_t both = least; both < most && term > 1e-7 * sum; ++both) {
    term *=
        static_cast<double>((marked - both) * (drawn - both)) / static_cast<double>((both + 1) * (neither + both + 1));
    sum += term;
  }
  return log(sum) - log_factorial(least) - log_factorial(marked - least) - log_factorial(drawn - least) -
         log_factorial(neither + least);
}

/// The exact chance that a 2 x 2 table has at least `needed` pairs of objects together in both partitions. `a` and `b`
/// are the sizes of the smaller clusters.
KOKKOS_INLINE_FUNCTION double log_two_by_two_tail(std::int64_t n, std::int64_t a, std::int64_t b, std::int64_t needed) {
  // With j objects in both of those, the pairs are a parabola in j. Both of its arms may reach.
  const std::int64_t slope = n - 2 * (a + b);
  const std::int64_t lacking = needed - choose_two(a) - choose_two(b) - choose_two(n - a - b);
  const auto reaches = [&](std::int64_t j) { return j * (2 * j + slope) >= lacking; };
  const std::int64_t lowest = slope >= 0 ? 0 : (2 - slope) / 4;
  if (reaches(lowest)) return 0;
  const std::int64_t high = first_where(lowest, smaller(a, b) + 1, reaches);
  const std::int64_t low = first_where(std::int64_t{0}, lowest, [&](std::int64_t j) { return !reaches(j); }) - 1;
  const double upper = log_hypergeometric_sum(n, a, b, high);
  const double lower = low < 0 ? log_of_zero : log_hypergeometric_sum(n, a, n - b, a - low);
  const double greater = larger(upper, lower);
  if (greater == log_of_zero) return log_of_zero;
  const double margins =
      log_factorial(a) + log_factorial(n - a) + log_factorial(b) + log_factorial(n - b) - log_factorial(n);
  return smaller(0.0, margins + greater + (low < 0 ? 0 : log(1 + exp(smaller(upper, lower) - greater))));
}

}  // namespace ccc::detail
