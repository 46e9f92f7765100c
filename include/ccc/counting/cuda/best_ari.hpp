// The greatest of a pair's ARIs, in double precision and without a branch.
#pragma once

#include <ccc/math/ari_formula.hpp>
#include <ccc/types/results.hpp>

#ifdef KOKKOS_ENABLE_CUDA

namespace ccc::detail::tensor {

/// fraction.value(), to the bit. Whole numbers need none of the division's range checks, whose branch
/// would keep a lane's quotients from overlapping.
__device__ inline double quotient(const AriFraction& fraction) {
  const auto [numerator, denominator] = fraction;
  double inverse = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(denominator));
  inverse = __hiloint2double(__double2hiint(inverse), 1);
  const double error = fma(-denominator, inverse, 1.0);
  inverse = fma(inverse, fma(error, error, error), inverse);
  inverse = fma(inverse, fma(-denominator, inverse, 1.0), inverse);
  const double estimate = numerator * inverse;
  return fma(inverse, fma(-denominator, estimate, numerator), estimate);
}

/// Of equal values the least k_x * 256 + k_y wins, in whatever order they come.
struct BestAri {
  double ari = below_every_ari;
  std::int32_t k = 0;

  __device__ void offer(const AriFraction& fraction, std::int32_t k_x, std::int32_t k_y) {
    const double other = quotient(fraction);
    const bool wins = (other > ari) | ((other == ari) & (k_x * 256 + k_y < k));
    ari = wins ? other : ari;
    k = wins ? k_x * 256 + k_y : k;
  }

  __device__ double value() const { return ari; }
  __device__ PairDetails details(std::int32_t objects) const {
    return {.objects = objects, .k_x = k / 256, .k_y = k % 256};
  }
};

/// Where no k is wanted, one division does for all: rounding keeps the order of the fractions. Their cross products
/// are compared exactly, with the error of one of them, since they have under 106 bits.
struct BestFraction {
  AriFraction best{.numerator = below_every_ari, .denominator = 1};

  __device__ void offer(const AriFraction& other, std::int32_t /*k_x*/, std::int32_t /*k_y*/) {
    const double held = __dmul_rn(best.numerator, other.denominator);
    const bool wins = fma(other.numerator, best.denominator, -held) > fma(best.numerator, other.denominator, -held);
    best.numerator = wins ? other.numerator : best.numerator;
    best.denominator = wins ? other.denominator : best.denominator;
  }

  __device__ double value() const { return quotient(best); }
  __device__ PairDetails details(std::int32_t objects) const { return {.objects = objects}; }
};

}  // namespace ccc::detail::tensor

#endif
