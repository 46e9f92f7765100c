// A correlation for every pair.
#pragma once

#include <ccc/runtime/compiled.hpp>
#include <ccc/selection/correlations.hpp>

namespace ccc::detail {

struct StoreCorrelation {
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double correlation) const { values[i] = correlation; }
};

template <class Exec>
std::vector<double> correlate_all(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs, Correlation kind,
                                  const Policy& policy) {
  using Memory = typename Exec::memory_space;
  const Region region("ccc::correlations");

  const Footprint held{pairs.feature_bytes(), 0};
  const Footprint per_pair{sizeof(double) + (pairs.listed ? sizeof(ListedPair) : 0), sizeof(double)};
  const Footprint spare = spare_after<Exec>(
      policy,
      held + per_pair * pairs.size() + Footprint{sizeof(double) * correlator_of(pairs, kind).scratch_doubles(), 0},
      held);
  const Buffer<double, Memory> values("ccc::correlations::values", pairs.size());
  const Buffer<ListedPair, Memory> listed("ccc::block::pairs", pairs.listed ? pairs.size() : 0);
  if (pairs.listed) upload_into(exec, listed, pairs.listed->data() + pairs.first, pairs.size());
  Progress progress(policy);
  const PairCursor cursor{.order = pairs.order, .listed = listed.data(), .offset = pairs.first};
  for (const auto& route : pairs.routes())
    correlate_pairs(exec,
                    CorrelatePairs<StoreCorrelation>{correlator_of(route, kind), cursor, nullptr, {values.data()}},
                    pairs.size(), spare, progress);
  progress.finish();
  return download(exec, values);
}
CCC_COMPILED(correlate_all);

}  // namespace ccc::detail
