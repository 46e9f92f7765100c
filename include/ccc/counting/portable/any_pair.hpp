// The coefficient of any pair: any k list, any number of categories, missing values.
#pragma once

#include <ccc/counting/portable/by_order.hpp>
#include <ccc/counting/portable/by_table.hpp>
#include <ccc/features/drop_missing.hpp>
#include <ccc/features/expand.hpp>
#include <ccc/types/results.hpp>

namespace ccc::detail {

/// Words of each part of one worker's scratch.
struct SliceLayout {
  std::int64_t labels = 0;
  std::int64_t counters = 0;
  std::int64_t dropped = 0;   ///< For each of the two features.
  std::int64_t expanded = 0;  ///< Likewise.
  std::int64_t table = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t words() const {
    return divide_up(labels + counters + 2 * (dropped + expanded) + table, 32) * 32;
  }
};

/// The least that one worker can do with.
inline SliceLayout least_slice(std::int64_t objects, std::int64_t cells, std::int64_t grid_cells, bool has_gaps,
                               bool has_sparse) {
  return {.labels = objects,
          .counters = cells,
          .dropped = has_gaps ? drop_missing_words(objects, grid_cells) : 0,
          .expanded = has_sparse ? expansion_words(objects) : 0};
}

struct Slice {
  std::int32_t* words;
  SliceLayout layout;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* labels() const { return expanded(2); }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* counters() const { return labels() + layout.labels; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* dropped(int side) const {
    return counters() + layout.counters + side * layout.dropped;
  }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* expanded(int side) const { return words + side * layout.expanded; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* table() const { return dropped(2); }

  [[nodiscard]] KOKKOS_FUNCTION bool suits_table(const Feature& x, const Feature& y) const {
    const std::int64_t useful = largest_useful_table(std::int64_t{x.partitions} * y.partitions, x.present);
    return table_words(x.cells, y.cells) <= smaller(layout.table, useful);
  }
};

struct PairResult {
  double value;  ///< The best ARI, which may be negative.
  PairDetails details;
};

template <class Worker>
KOKKOS_FUNCTION std::int32_t reported_k(const Worker& worker, const Feature& feature, std::int32_t partition) {
  if (!feature.is_categorical) return feature.grid.k(partition);
  return static_cast<std::int32_t>(
      worker.sum(feature.cells, [&](std::int32_t category) { return feature.cluster_size(0, category) > 0 ? 1 : 0; }));
}

/// Under local scratch the table is `local`. Without `with_k`, the details hold the objects alone.
template <class ScratchPolicy, class Worker>
KOKKOS_FUNCTION PairResult any_pair(const Worker& worker, Feature x, Feature y, std::int32_t objects,
                                    const Slice& slice, [[maybe_unused]] std::int32_t* local, bool with_k) {
  if (smaller(x.present, y.present) < objects) {
    x.partitions = x.is_categorical ? 1 : x.grid.partitions_for(x.present);
    y.partitions = y.is_categorical ? 1 : y.grid.partitions_for(y.present);
  }
  const bool has_gaps = slice.layout.dropped != 0 && smaller(x.present, y.present) < objects;
  if (slice.layout.expanded != 0 && (has_gaps || !(ScratchPolicy::is_local || slice.suits_table(x, y)))) {
    x = expand(worker, x, objects, slice.expanded(0));
    y = expand(worker, y, objects, slice.expanded(1));
  }
  if (has_gaps) {
    const Feature whole_x = x;
    x = drop_missing(worker, x, y, objects, slice.dropped(0));
    y = drop_missing(worker, y, whole_x, objects, slice.dropped(1));
  }
  PairDetails details{.objects = x.present};
  if (x.partitions == 0 || y.partitions == 0) return {.value = not_a_number, .details = details};

  Maximum best;
  if constexpr (ScratchPolicy::is_local) {
    best = best_by_table(worker, x, y, objects, local, slice.labels(), with_k);
  } else {
    best = slice.suits_table(x, y) ? best_by_table(worker, x, y, objects, slice.table(), slice.labels(), with_k)
                                   : best_by_order(worker, x, y, slice.labels(), slice.counters());
  }
  if (with_k) {
    details.k_x = reported_k(worker, x, static_cast<std::int32_t>(best.index / y.partitions));
    details.k_y = reported_k(worker, y, static_cast<std::int32_t>(best.index % y.partitions));
  }
  return {.value = best.value, .details = details};
}

}  // namespace ccc::detail
