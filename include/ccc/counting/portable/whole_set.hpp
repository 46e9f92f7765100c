// Any pair of one set, for a kernel that brings its own scratch.
#pragma once

#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/features/feature_set.hpp>

namespace ccc::detail {

struct WholeSet {
  FeatureTable table;
  SliceLayout layout;

  template <class Worker>
  KOKKOS_FUNCTION double coefficient(const Worker& worker, std::int32_t x, std::int32_t y,
                                     std::int32_t* scratch) const {
    if (table.info(x).group == Group::undefined || table.info(y).group == Group::undefined) return not_a_number;
    const Slice slice{.words = scratch, .layout = layout};
    const double value =
        any_pair<GlobalScratch>(worker, table[x], table[y], table.objects, slice, nullptr, false).value;
    return value < 0 ? 0 : value;
  }
};

template <class Memory>
WholeSet whole_set(const FeatureSet<Memory>& set) {
  SliceLayout layout = least_slice(set.objects, set.widest(), set.grid->host.cells(), set.has_gaps());
  const std::int32_t cells = std::min(set.widest(), WidestScratch::cells);
  layout.table = table_words(cells, cells);
  return {.table = set.table(), .layout = layout};
}

}  // namespace ccc::detail
