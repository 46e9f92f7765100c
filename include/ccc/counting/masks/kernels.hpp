// The steps of the mask path before and after its product.
#pragma once

#include <ccc/counting/masks/panel.hpp>
#include <ccc/counting/portable/by_outlines.hpp>

namespace ccc::detail::masks {

/// An item is one step of one feature.
struct PackMasks {
  FeatureTable table;
  FeatureList list;
  Side side;
  std::int32_t first_step;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto i = static_cast<std::int32_t>(item % side.features);
    const auto step = static_cast<std::int32_t>(item / side.features);
    if (side.place(i) >= list.size) return;
    const Feature feature = table[list[side.place(i)]];
    const Outline outline = side.outline(i);
    const std::int32_t cuts = outline.spans() - 1;
    Step* masks = side.operand.bits + step * side.operand.stride + side.mask(i);
    const std::int32_t first = (first_step + step) * step_objects;
    const std::int32_t count = smaller(std::int32_t{step_objects}, table.objects - first);

    // Each object is set in its own span's mask, and each mask then takes in the one before.
    Step zeros;
    for (std::int32_t word = 0; word < step_words; ++word) zeros.words[word] = low_bits(count - 32 * word);
    for (std::int32_t cut = 0; cut < cuts; ++cut) masks[cut * bundle_features] = {};
    feature.each_cell(first, first + count, [&](std::int32_t object, std::uint8_t cell) {
      const std::int32_t word = (object - first) / 32;
      const std::uint32_t bit = 1U << object % 32;
      zeros.words[word] &= ~bit;
      const std::int32_t span = cell == missing_cell ? cuts : outline.boundary_at(cell);
      if (span < cuts) masks[span * bundle_features].words[word] |= bit;
    });
    const std::int32_t zero_span = feature.sparse.zeros > 0 ? outline.boundary_at(feature.zero_cell()) : cuts;
    Step below{};
    for (std::int32_t cut = 0; cut < cuts; ++cut) {
      const Step own = masks[cut * bundle_features];
      for (std::int32_t word = 0; word < step_words; ++word)
        below.words[word] |= own.words[word] | (cut == zero_span ? zeros.words[word] : 0);
      masks[cut * bundle_features] = below;
    }
  }
};

/// An item is a pair.
struct FinishPairs {
  PairBatch batch;
  Panel panel;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto row = static_cast<std::int32_t>(item / panel.y.features);
    const auto column = static_cast<std::int32_t>(item % panel.y.features);
    const std::int64_t slot = batch.slot(panel.x.place(row), panel.y.place(column));
    if (slot == unwanted) return;
    const std::int32_t x_feature = batch.rows[panel.x.place(row)];
    const std::int32_t y_feature = batch.columns[panel.y.place(column)];
    const OutlinedFeature x{.outline = panel.x.outline(row), .together = batch.x.together_of(x_feature)};
    const OutlinedFeature y{.outline = panel.y.outline(column), .together = batch.y.together_of(y_feature)};
    const std::int32_t* x_starts = batch.x[x_feature].starts;
    const std::int32_t* y_starts = batch.y[y_feature].starts;
    const std::int32_t* counts =
        panel.counts + std::int64_t{panel.x.mask(row)} * panel.y.operand.masks + panel.y.mask(column);
    const std::int32_t x_spans = x.outline.spans();
    const std::int32_t y_spans = y.outline.spans();
    const Maximum best = best_by_outlines<WidestScratch>(x, y, batch.present, [&](std::int32_t i) {
      return [&, i](std::int32_t j) {
        if (i == 0) return 0;
        if (i == x_spans) return y_starts[y.outline.cut_at(j)];
        if (j == y_spans) return x_starts[x.outline.cut_at(i)];
        return counts[((i - 1) * panel.y.operand.masks + j - 1) * bundle_features];
      };
    });
    const Grid& grid = batch.x.grid;
    batch.out.store(slot, best.value,
                    {.objects = batch.present,
                     .k_x = grid.k(static_cast<std::int32_t>(best.index >> 32)),
                     .k_y = grid.k(static_cast<std::int32_t>(best.index))});
  }
};

}  // namespace ccc::detail::masks
