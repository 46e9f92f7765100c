// Small helpers for kernels, which Kokkos 3.4 lacks.
#pragma once

#include <ccc/runtime/kokkos.hpp>

#include <cstring>
#include <limits>

namespace ccc::detail {

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

KOKKOS_INLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

KOKKOS_INLINE_FUNCTION constexpr std::int64_t choose_two(std::int64_t count) { return count * (count - 1) / 2; }

KOKKOS_INLINE_FUNCTION std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

KOKKOS_INLINE_FUNCTION double double_of(std::uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

KOKKOS_INLINE_FUNCTION std::uint32_t word_of(float value) {
  std::uint32_t word = 0;
  memcpy(&word, &value, sizeof word);
  return word;
}

KOKKOS_INLINE_FUNCTION float float_of(std::uint32_t word) {
  float value = 0;
  memcpy(&value, &word, sizeof value);
  return value;
}

/// Spreads every bit over the word, for hashes.
KOKKOS_INLINE_FUNCTION constexpr std::uint64_t mix(std::uint64_t word) {
  word *= 0x9e3779b97f4a7c15;
  word ^= word >> 32;
  word *= 0xd6e8feb86659fd93;
  return word ^ word >> 32;
}

/// A hash as a number strictly between 0 and 1.
KOKKOS_INLINE_FUNCTION double uniform_of(std::uint64_t key) {
  return (static_cast<double>(mix(mix(key)) >> 16) + 0.5) * 0x1p-48;
}

/// The first index in [low, high) at which `holds` does, or `high`. It must hold from there on.
CCC_TAKES_HOST_LAMBDAS
template <class Index, class Predicate>
KOKKOS_INLINE_FUNCTION Index first_where(Index low, Index high, const Predicate& holds) {
  Index length = high - low;
  if (length <= 0) return low;
  while (length > 1) {
    const Index half = length / 2;
    low += holds(low + half - 1) ? 0 : half;
    length -= half;
  }
  return holds(low) ? low : low + 1;
}

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::int64_t no_index = std::numeric_limits<std::int64_t>::max();

struct IndexRange {
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return last - first; }
};

}  // namespace ccc::detail
