// A feature as it would be without the objects that its partner lacks. Reuses its order: nothing is sorted.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

/// The front of the scratch, which is all that a numeric result refers to.
KOKKOS_INLINE_FUNCTION std::int64_t kept_words(std::int64_t objects, std::int64_t grid_cells) {
  return 2 + (grid_cells + 1) + objects;
}

KOKKOS_INLINE_FUNCTION std::int64_t drop_missing_words(std::int64_t objects, std::int64_t grid_cells) {
  return kept_words(objects, grid_cells) + objects + 1;
}

/// Both features are dense. The result lives in `scratch`, and has no cell bytes. A categorical keeps its emptied
/// categories. A feature that is left with nothing to partition has no partitions.
template <class Worker>
KOKKOS_FUNCTION Feature drop_missing(const Worker& worker, const Feature& feature, const Feature& partner,
                                     std::int32_t objects, std::int32_t* scratch) {
  std::int32_t* totals = scratch;
  std::int32_t* cell_starts = totals + 2;
  auto* kept = reinterpret_cast<std::uint32_t*>(cell_starts + feature.grid.cells + 1);
  std::int32_t* value_starts = scratch + kept_words(objects, feature.grid.cells);

  // One scan counts kept objects in its low half, and distinct values in its high half.
  const auto marks = [&](std::int32_t position) {
    const bool is_kept = partner.cell_of[feature.object_at(position)] != missing_cell;
    return std::int64_t{feature.order[position] >> 31} << 32 | std::int64_t{is_kept};
  };
  worker.scan(feature.present, marks, [&](std::int32_t position, std::int64_t before, std::int64_t own) {
    const auto place = static_cast<std::int32_t>(before);
    // A lone writer may store regardless, since its next store overwrites: no branch to mispredict.
    if (Worker::is_solo || (own & 1) != 0) kept[place] = feature.object_at(position);
    if (Worker::is_solo || own >> 32 != 0) value_starts[before >> 32] = place;
    if (position == feature.present - 1) {
      totals[0] = static_cast<std::int32_t>(before + own);
      totals[1] = static_cast<std::int32_t>((before + own) >> 32);
      value_starts[totals[1]] = totals[0];
    }
  });
  const std::int32_t present = totals[0];
  const std::int32_t values = totals[1];

  Feature rest = feature;
  rest.order = kept;
  rest.cell_of = nullptr;
  rest.starts = feature.is_categorical ? value_starts : cell_starts;
  rest.present = present;
  if (present < 3) rest.partitions = 0;
  if (present < 3 || feature.is_categorical) return rest;

  const auto tie_at = [&](std::int32_t position) {
    const std::int32_t next = first_where(1, values, [&](std::int32_t i) { return value_starts[i] > position; });
    return Kokkos::pair<std::int32_t, std::int32_t>(value_starts[next - 1], value_starts[next]);
  };
  // Before the last barrier, after which the caller may reuse all but the front of the scratch.
  rest.partitions = tie_at(0).second == present ? 0 : feature.grid.partitions_for(present);
  worker.each(feature.cells + 1, [&](std::int32_t cell) {
    if (cell == 0 || cell == feature.cells) {
      cell_starts[cell] = cell == 0 ? 0 : present;
    } else {
      cell_starts[cell] = cell_start(feature.grid.thresholds[cell - 1], present, tie_at);
    }
  });
  return rest;
}

}  // namespace ccc::detail
