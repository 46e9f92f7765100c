// Counts all coefficients into bins.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/runtime/tally.hpp>
#include <ccc/types/histogram.hpp>

namespace ccc::detail {

struct CoefficientBin {
  std::int64_t bins;

  KOKKOS_FUNCTION std::int64_t operator()(double value) const {
    return is_nan(value) ? unwanted : smaller(bins - 1, static_cast<std::int64_t>(value * static_cast<double>(bins)));
  }
};

template <class Exec>
Histogram count_bins(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, std::int64_t bins) {
  const Region region("ccc::histogram");
  const Request request{.state = {tally_bytes(bins, pairs.size()), 2 * sizeof(std::int64_t) * bins}};
  const Plan plan = call.plan(pairs, request);
  Tally<Exec> tally(call.exec, bins, pairs.size());
  run_blocks(call, pairs, plan, [&](const Block& block) {
    tally.add(one_row<const double>(block.results.doubles(), block.size), 0, block.size, CoefficientBin{bins});
  });
  Histogram result{.counts = std::vector<std::int64_t>(bins), .undefined = pairs.size()};
  tally.finish([&](std::int64_t bin, std::int64_t count) {
    result.counts[bin] = count;
    result.undefined -= count;
  });
  call.progress.finish();
  return result;
}
CCC_COMPILED(count_bins);

}  // namespace ccc::detail
