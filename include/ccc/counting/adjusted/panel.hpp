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

/// Takes a feature of the rows against some partitions of the columns.
struct FindAgreements {
  TablePanel panel;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const AdjustedFeature a = panel.x.features[panel.rows.places.first + row];
    const auto left = [&](std::int32_t x_cut, std::int32_t y_cut) { return residual(x_cut, y_cut); };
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
    const auto residuals = [&](std::int32_t cut, const std::int32_t* cuts, double* out) {
      for (int lane = 0; lane < Lanes; ++lane) out[lane] = residual(cut, cuts[lane]);
    };
    const auto norms = [&](std::int32_t s, std::int32_t t) { return panel.norms[panel.by_partition(s, t)]; };
    for (std::size_t first = 0; first < order.size() && a.partitions > 0; first += Lanes) {
      Agreement best[Lanes];
      Agreements<Lanes>{panel.x, a, panel.y, &order[first], 1.0 * panel.x.objects, scratch}.find(residuals, norms,
                                                                                                 best);
      for (int lane = 0; lane < Lanes; ++lane)
        panel.best[panel.by_partition(a.first_partition, order[first + lane])] = best[lane];
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double residual(std::int32_t x_cut, std::int32_t y_cut) const {
    const std::int64_t place = (x_cut - panel.rows.cuts.first) * panel.stride + y_cut - panel.columns.cuts.first;
    return residual_of(panel.counts[place], panel.fitted[place], panel.x.places[x_cut].above,
                       panel.y.places[y_cut].above * per_object);
  }

  double per_object = 1.0 / panel.y.objects;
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
