// The distribution of many coefficients.
#pragma once

#include <ccc/types/checks.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

namespace ccc {

/// Equal bins over [0, 1]. A coefficient c is in bin floor(c * bins), and 1 is in the last.
struct Histogram {
  std::vector<std::int64_t> counts;
  std::int64_t undefined = 0;  ///< Pairs whose coefficient is NaN.

  [[nodiscard]] double resolution() const { return 1.0 / static_cast<double>(counts.size()); }

  /// The lower edge of the bin that holds this quantile of the defined pairs, or NaN if there are none.
  /// The true quantile is at most resolution() higher.
  [[nodiscard]] double quantile(double fraction) const {
    detail::require(fraction >= 0 && fraction <= 1, "a quantile must be from 0 to 1, not ", fraction);
    const auto total = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    if (total == 0) return std::numeric_limits<double>::quiet_NaN();
    const auto rank = static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(total)));
    std::size_t bin = 0;
    for (std::int64_t left = std::clamp<std::int64_t>(rank, 1, total); left > counts[bin]; ++bin) left -= counts[bin];
    return static_cast<double>(bin) / static_cast<double>(counts.size());
  }

  /// Adds the pairs of another range. A histogram without bins takes the other's.
  void merge(const Histogram& other) {
    if (counts.empty()) counts.resize(other.counts.size());
    detail::require(counts.size() == other.counts.size(), "the histograms have ", counts.size(), " and ",
                    other.counts.size(), " bins");
    for (std::size_t bin = 0; bin < counts.size(); ++bin) counts[bin] += other.counts[bin];
    undefined += other.undefined;
  }
};

}  // namespace ccc
