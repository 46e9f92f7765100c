// Benjamini and Hochberg's procedure over the pairs that the other criteria have kept. All other tests have p = 1.
#pragma once

#include <ccc/selection/sort_pairs.hpp>

#include <span>

namespace ccc::detail {

template <class Host>
void fill_q_values(const Host& host, std::vector<SelectedPair>& pairs, std::int64_t tests) {
  const auto fill = [&](const auto& place_of) {
    double least = 1;
    for (std::int64_t rank = std::ssize(pairs); rank > 0; --rank) {
      SelectedPair& pair = pairs[place_of(rank - 1)];
      pair.q_value = least = std::min(least, pair.p_value * (static_cast<double>(tests) / static_cast<double>(rank)));
    }
  };
  if (std::is_sorted(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return a.p_value < b.p_value; }))
    return fill([](std::int64_t rank) { return rank; });
  PairOrdering<Host> ordering(host, pairs);
  ordering.sort_by([](const SelectedPair& pair) { return bits_of(pair.p_value); });
  fill([&](std::int64_t rank) { return ordering[rank]; });
}

/// A p-value that no pair which passes the level exceeds, judging by the p-values of a random sample of the tests. It
/// is too low with a chance of about 1e-9.
inline double safe_p_value(std::span<double> sample, double level) {
  std::sort(sample.begin(), sample.end());
  const auto size = static_cast<double>(sample.size());
  for (double p_value = level; !sample.empty();) {
    // No more tests can pass than have a p-value as low as this, and those few pass only at a lower one.
    const auto as_low = static_cast<double>(std::upper_bound(sample.begin(), sample.end(), p_value) - sample.begin());
    const double root = std::sqrt(as_low + 1) + 3.5;  // a count's root has a standard deviation of 1/2
    if (level * root * root / size >= p_value) return p_value;
    p_value = level * root * root / size;
  }
  return level;
}

/// Sequential drawing may stop at 16, 32, 48 and 64 draws, and then four times in each doubling: 80, 96, 112, 128, 160.
inline std::int64_t next_checkpoint(std::int64_t draws) {
  const auto step =
      static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(draws, 64))) / 4);
  return (draws / step + 1) * step;
}

/// The first checkpoint at which every open test is sure of this p-value, or else the cap.
inline std::int64_t draws_to_reach(const PermutationOptions& options, double p_value) {
  std::int64_t draws = next_checkpoint(0);
  while (
      draws<options.max_permutations&& static_cast<double>(options.exceedances) / static_cast<double>(draws)> p_value)
    draws = next_checkpoint(draws);
  return std::min(draws, options.max_permutations);
}

}  // namespace ccc::detail
