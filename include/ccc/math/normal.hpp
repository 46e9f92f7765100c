// Normal scores.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/runtime/sort.hpp>

#include <cmath>
#include <vector>

namespace ccc::detail {

/// The normal quantile of a share, within 5e-4, by the rational function of Abramowitz and Stegun's 26.2.23.
KOKKOS_INLINE_FUNCTION double normal_score(double share) {
  const double t = sqrt(-2 * log(smaller(share, 1 - share)));
  const double score =
      t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return share < 0.5 ? -score : score;
}

/// The mean score of the positions [first, last) among so many. For a long tie it is the integral, from the density.
KOKKOS_INLINE_FUNCTION double mean_normal_score(std::int32_t first, std::int32_t last, std::int32_t objects) {
  const double n = objects;
  if (16 * (last - first) < smaller(first, objects - last) || last - first == 1)
    return normal_score((0.5 * first + 0.5 * last) / n);
  const auto density = [&](std::int32_t position) {
    const double z = position == 0 || position == objects ? 40 : normal_score(position / n);
    return 0.3989422804014327 * exp(-z * z / 2);
  };
  return (density(first) - density(last)) * n / (last - first);
}

/// Gives each value score(first, last), from the positions of those equal to it.
template <class Score>
std::vector<double> by_rank(const std::vector<double>& values, const Score& score) {
  const auto size = static_cast<std::int32_t>(values.size());
  std::vector<RankEntry> entries(2 * values.size());
  for (std::int32_t i = 0; i < size; ++i) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    const std::uint64_t bits = bits_of(values[i] + 0.0);
    entries[i] = {.key = bits < sign ? bits + sign : ~bits, .object = static_cast<std::uint32_t>(i)};
  }
  bucket_sort(entries.data(), entries.data() + size, size);
  std::vector<double> scores(size);
  for (std::int32_t first = 0, last = 0; first < size; first = last) {
    while (last < size && entries[last].key == entries[first].key) ++last;
    const double own = score(first, last);
    for (std::int32_t i = first; i < last; ++i) scores[entries[i].object] = own;
  }
  return scores;
}

inline std::vector<double> normal_scores(const std::vector<double>& values) {
  const auto size = static_cast<double>(values.size());
  return by_rank(values, [&](double first, double last) { return normal_score((first + last) / 2 / size); });
}

}  // namespace ccc::detail
