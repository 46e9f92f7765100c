// The operands of the mask path: for each distinct cut of a feature, a bit mask of the objects below it.
#pragma once

#include <ccc/counting/masks/product.hpp>
#include <ccc/counting/pair_batch.hpp>
#include <ccc/features/outline.hpp>

#include <vector>

namespace ccc::detail::masks {

struct Bundle {
  std::int32_t first_mask;  ///< Among those of all bundles.
  std::int32_t outline;     ///< Where its words begin.
};

/// The bundles of a list of features, and one more that marks their end.
struct Bundles {
  Bundles(const FeatureList& list, const HostGrid& grid, std::int32_t partitions) {
    const Feature model{.cells = grid.cells(), .partitions = partitions, .grid = grid.on_host()};
    const std::int64_t size = outline_words(grid.cells(), partitions, grid.clusters());
    Ties before;
    Bundle next{};
    for (std::int32_t first = 0; first < list.size; first += bundle_features) {
      const Ties all = list.ties(first, first + bundle_features);
      if (first == 0 || all.repeats != before.repeats || !std::equal(all.occupied, all.occupied + 2, before.occupied)) {
        next.outline = static_cast<std::int32_t>(outlines.size());
        outlines.resize(outlines.size() + size);
        write_outline(
            model, all.repeats, [&](std::int32_t cell) { return all.may_be_occupied(cell); }, &outlines[next.outline]);
      }
      before = all;
      bundles.push_back(next);
      next.first_mask += bundle_features * (Outline{&outlines[next.outline]}.spans() - 1);
    }
    bundles.push_back(next);
  }

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(bundles.size()) - 1; }

  /// Where the bundles from `first` on end that have up to so many masks.
  [[nodiscard]] std::int32_t end_within(std::int32_t first, std::int64_t masks) const {
    return first_where(first, size(),
                       [&](std::int32_t i) { return bundles[i + 1].first_mask - bundles[first].first_mask > masks; });
  }

  std::vector<Bundle> bundles;
  std::vector<std::int32_t> outlines;
};

/// Some bundles of the rows or of the columns.
struct Side {
  const Bundle* bundles;  ///< Of the whole list.
  const std::int32_t* outlines;
  std::int32_t listed;  ///< Features of the whole list.
  std::int32_t first_bundle;
  std::int32_t features;  ///< Whole bundles.
  std::int32_t first_mask;
  Operand operand;

  /// Of the side's feature i.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t place(std::int32_t i) const { return first_bundle * bundle_features + i; }
  [[nodiscard]] KOKKOS_FUNCTION const Bundle& bundle(std::int32_t i) const {
    return bundles[first_bundle + i / bundle_features];
  }
  [[nodiscard]] KOKKOS_FUNCTION Outline outline(std::int32_t i) const { return {outlines + bundle(i).outline}; }
  /// The mask of boundary b is (b - 1) * bundle_features further on.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t mask(std::int32_t i) const {
    return bundle(i).first_mask - first_mask + i % bundle_features;
  }
};

/// Rows against columns, for some steps of the objects at a time.
struct Panel {
  Side x;
  Side y;
  std::int32_t* counts;  ///< By mask of x and mask of y.
  std::int32_t first_step = 0;
  std::int32_t steps = 0;
};

}  // namespace ccc::detail::masks
