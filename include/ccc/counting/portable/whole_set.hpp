// Any pair of one set, for a kernel that brings its own scratch.
#pragma once

#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/features/feature_set.hpp>

namespace ccc::detail {

struct WholeSet {
  static constexpr std::size_t alignment = 16;
  FeatureTable table;
  SliceLayout layout;
  std::int32_t min_objects;

  [[nodiscard]] KOKKOS_FUNCTION std::size_t bytes() const { return sizeof(std::int32_t) * layout.words() + alignment; }

  template <class Worker>
  KOKKOS_FUNCTION double coefficient(const Worker& worker, std::int32_t x, std::int32_t y,
                                     std::int32_t* scratch) const {
    if (table.infos[x].family == Family::undefined || table.infos[y].family == Family::undefined) return not_a_number;
    // Cell bytes are read in wide loads.
    const std::size_t offset = (0 - reinterpret_cast<std::uintptr_t>(scratch)) % alignment;
    const Slice slice{.words = scratch + offset / sizeof(std::int32_t), .layout = layout};
    const PairResult result = any_pair<GlobalScratch>(worker, table[x], table[y], table.objects, slice, nullptr, false);
    if (result.details.objects < min_objects) return not_a_number;
    return result.value < 0 ? 0 : result.value;
  }
};

template <class Memory>
WholeSet whole_set(const FeatureSet<Memory>& set) {
  require(!set.adjustment().is_by_tables(), "a FeatureView takes no features that are adjusted by tables");
  require(set.groups.empty(), "a FeatureView takes no grouped features; make one for each group");
  SliceLayout layout = least_slice(set.objects, set.widest(), set.grid->host.cells(), set.has_gaps(), set.has_sparse);
  const std::int32_t cells = std::min(set.widest(), WidestScratch::cells);
  layout.table = table_words(cells, cells);
  return {.table = set.table(), .layout = layout, .min_objects = set.least_objects()};
}

}  // namespace ccc::detail
