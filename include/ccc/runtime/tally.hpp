// Histograms of results, taken on the execution space.
#pragma once

#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

template <class T, class BinOf>
struct CountBins {
  Strided<const T> values;
  BinOf bin_of;
  std::uint64_t* counts;
  std::int64_t bins;
  std::int64_t copies;
  std::int64_t run_length;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    std::uint64_t* own = counts + first / run_length % copies * bins;
    values.each(first, last, [&](std::int64_t, std::int64_t row, std::int64_t column) {
      const std::int64_t bin = bin_of(values(row, column));
      if (bin >= 0) Kokkos::atomic_add(own + bin, std::uint64_t{1});
    });
  }
};

struct SumCopies {
  std::uint64_t* counts;
  std::int64_t bins;
  std::int64_t copies;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t bin = first; bin < last; ++bin) {
      for (std::int64_t copy = 1; copy < copies; ++copy) counts[bin] += counts[copy * bins + bin];
    }
  }
};

/// Results crowd into a few bins, so threads spread over copies of a small histogram.
inline std::int64_t tally_copies(std::int64_t bins, std::int64_t values) {
  return std::clamp<std::int64_t>(std::min(values / 16, most_tally_counters) / bins, 1, most_tally_copies);
}

inline std::size_t tally_bytes(std::int64_t bins, std::int64_t values) {
  return sizeof(std::uint64_t) * bins * tally_copies(bins, values);
}

template <class Exec>
class Tally {
 public:
  Tally(const Exec& exec, std::int64_t bins, std::int64_t values)
      : exec_(exec), bins_(bins), copies_(tally_copies(bins, values)), counts_("ccc::tally::counts", bins * copies_) {
    fill(exec, counts_.data(), counts_.size(), std::uint64_t{0});
  }

  /// Adds the row-major values [first, last), but for those whose bin is negative.
  template <class T, class BinOf>
  void add(const Strided<const T>& values, std::int64_t first, std::int64_t last, const BinOf& bin_of) {
    launch_runs("ccc::tally::count", exec_, first, last,
                CountBins<T, BinOf>{values, bin_of, counts_.data(), bins_, copies_, tuning<Exec>.run_length});
  }

  /// Ends the tally, and calls visit(bin, count) for each bin that is not empty.
  template <class Visit>
  void finish(const Visit& visit) {
    if (copies_ > 1) launch_runs("ccc::tally::sum", exec_, 0, bins_, SumCopies{counts_.data(), bins_, copies_});
    for (std::int64_t bin = 0; bin < bins_;) {
      for (const std::uint64_t count : download(exec_, counts_, bin, std::min(tally_download_bins, bins_ - bin))) {
        if (count != 0) visit(bin, static_cast<std::int64_t>(count));
        ++bin;
      }
    }
  }

 private:
  Exec exec_;
  std::int64_t bins_;
  std::int64_t copies_;
  Buffer<std::uint64_t, typename Exec::memory_space> counts_;
};

}  // namespace ccc::detail
