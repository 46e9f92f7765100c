// The distribution of all coefficients, without keeping them.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/runtime/tally.hpp>

#include <cmath>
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
    if (total == 0) return detail::not_a_number;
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

namespace detail {

struct CoefficientBin {
  std::int64_t bins;

  KOKKOS_FUNCTION std::int64_t operator()(double value) const {
    return is_nan(value) ? unwanted : smaller(bins - 1, static_cast<std::int64_t>(value * static_cast<double>(bins)));
  }
};

}  // namespace detail

template <detail::ExecutionSpace Exec>
Histogram histogram(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, std::int64_t bins = 10'000,
                    const Policy& policy = {}) {
  using namespace detail;
  const Region region("ccc::histogram");
  constexpr std::int64_t max_bins = 1'000'000'000;
  require(bins >= 1 && bins <= max_bins, "a histogram has from 1 to ", max_bins, " bins, not ", bins);
  Progress progress(policy);
  const Request request{.state = {tally_bytes(bins, pairs.size()), 2 * sizeof(std::int64_t) * bins}};
  BlockLoop<Exec, NoSignificance> loop(exec, Access::set(pairs), request, policy, progress);
  Tally<Exec> tally(exec, bins, pairs.size());
  loop.run([&](const Block& block) {
    tally.add(Strided<const double>{block.results.doubles(), 1, block.size}, 0, block.size, CoefficientBin{bins});
  });
  Histogram result{std::vector<std::int64_t>(bins), pairs.size()};
  tally.finish([&](std::int64_t bin, std::int64_t count) {
    result.counts[bin] = count;
    result.undefined -= count;
  });
  progress.finish();
  return result;
}

}  // namespace ccc
