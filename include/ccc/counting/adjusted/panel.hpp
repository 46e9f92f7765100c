// The method of tables for some rows against some columns: what follows once their cuts are counted.
#pragma once

#include <ccc/counting/adjusted/agreement.hpp>

#include <span>

namespace ccc::detail {

/// Consecutive features of a table, whose cuts and partitions are consecutive too.
struct AdjustedRun {
  IndexRange places;
  IndexRange cuts;
  IndexRange partitions;
};

/// All its arrays have one stride.
struct TablePanel {
  AdjustedTable x;
  AdjustedTable y;
  AdjustedRun rows;
  AdjustedRun columns;
  std::int32_t* counts;  ///< By cut of the rows and of the columns: the objects above both,
  float* fitted;         ///< and the product of their sums.
  float* norms;          ///< Likewise by partition.
  Agreement* best;       ///< By the first partition of a row's feature, and by partition of the columns.
  std::int64_t stride;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t by_partition(std::int32_t s, std::int32_t t) const {
    return (s - rows.partitions.first) * stride + t - columns.partitions.first;
  }
};

/// Of one cut of the rows.
struct Residuals {
  const std::int32_t* counts;
  const float* fitted;
  std::int32_t first_cut;
  double above;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int32_t cut, double share) const {
    return residual_of(counts[cut - first_cut], fitted[cut - first_cut], above, share);
  }
};

/// Takes a feature of the rows against some partitions of the columns.
struct FindAgreements {
  TablePanel panel;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const AdjustedFeature a = panel.x.features[panel.rows.places.first + row];
    const auto left = [&](std::int32_t x_cut) { return residuals(x_cut); };
    const auto norms = [&](std::int32_t s, std::int32_t t) { return panel.norms[panel.by_partition(s, t)]; };
    for (auto t = static_cast<std::int32_t>(panel.columns.partitions.first + first);
         t < panel.columns.partitions.first + last && a.partitions > 0; ++t)
      panel.best[panel.by_partition(a.first_partition, t)] =
          find_agreement(panel.x, a, panel.y, t, panel.x.objects, left, norms);
  }

  /// The order has the columns' partitions by their clusters, filled up to whole runs.
  template <int Lanes>
  void in_lanes(std::int64_t row, std::span<const std::int32_t> order) const {
    const AdjustedFeature a = panel.x.features[panel.rows.places.first + row];
    double scratch[agreement_rows(max_panel_cuts, max_panel_partitions)][Lanes];
    const double per_object = 1.0 / panel.y.objects;
    const auto left = [&](std::int32_t cut, const std::int32_t* cuts, double* out) {
      const Residuals of_cut = residuals(cut);
      for (int lane = 0; lane < Lanes; ++lane)
        out[lane] = of_cut(cuts[lane], panel.y.places[cuts[lane]].above * per_object);
    };
    const auto norms = [&](std::int32_t s, std::int32_t t) { return panel.norms[panel.by_partition(s, t)]; };
    for (std::size_t first = 0; first < order.size() && a.partitions > 0; first += Lanes) {
      Agreement best[Lanes];
      Agreements<Lanes>{panel.x, a, panel.y, &order[first], 1.0 * panel.x.objects, scratch}.find(left, norms, best);
      for (int lane = 0; lane < Lanes; ++lane)
        panel.best[panel.by_partition(a.first_partition, order[first + lane])] = best[lane];
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Residuals residuals(std::int32_t x_cut) const {
    const std::int64_t start = (x_cut - panel.rows.cuts.first) * panel.stride;
    return {panel.counts + start, panel.fitted + start, static_cast<std::int32_t>(panel.columns.cuts.first),
            panel.x.places[x_cut].above};
  }
};

struct FinishAdjustedPairs {
  TablePanel panel;
  Slots slots;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const AdjustedFeature a = panel.x.features[panel.rows.places.first + row];
    const std::int64_t row_start = slots.row_start(a.feature);
    const auto agreement = [&](std::int32_t t) { return panel.best[panel.by_partition(a.first_partition, t)]; };
    for (std::int64_t column = first; column < last; ++column) {
      const AdjustedFeature b = panel.y.features[panel.columns.places.first + column];
      const std::int64_t slot = slots.of(a.feature, b.feature, row_start, 0);
      if (slot != unwanted) store_best(panel.x, a, panel.y, b, panel.x.objects, agreement, out, slot);
    }
  }
};

}  // namespace ccc::detail
