// A CPU's way to count the objects above two cuts. Each object has a row of bytes, one for each cut of y that it lies
// above. A feature of x adds up the rows of its objects, so its zeros cost nothing.
#pragma once

#include <ccc/counting/simd/path.hpp>
#include <ccc/features/adjusted.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/tuning.hpp>

#include <algorithm>
#include <array>

#define CCC_SIMD_BODY "ccc/counting/adjusted/simd.inl"
#include <ccc/counting/simd/each_instruction_set.inl>

namespace ccc::detail {

using CutBytes = std::array<std::uint8_t, masks::tile_masks>;

/// An item is a tile of cuts.
struct SpreadCuts {
  FeatureTable table;
  AdjustedTable adjusted;
  IndexRange cuts;
  CutBytes* rows;  ///< By tile and object.

  void operator()(std::int64_t tile) const {
    CutBytes* own = rows + tile * table.objects;
    const std::int64_t first = cuts.first + tile * masks::tile_masks;
    const std::int64_t count = std::min<std::int64_t>(masks::tile_masks, cuts.last - first);
    CutBytes of_zeros{};
    for (std::int64_t i = 0; i < count; ++i) {
      const CutPlace& place = adjusted.places[first + i];
      of_zeros[i] = place.has_zeros_above(table[place.feature]) ? 1 : 0;
    }
    std::fill_n(own, table.objects, of_zeros);
    for (std::int64_t i = 0; i < count; ++i) {
      const CutPlace& place = adjusted.places[first + i];
      const Feature feature = table[place.feature];
      const std::int32_t last = feature.index_of(of_zeros[i] == 1 ? place.position : feature.present);
      for (std::int32_t index = of_zeros[i] == 1 ? 0 : feature.index_of(place.position); index < last; ++index)
        own[feature.object_at(index)][i] = 1 - of_zeros[i];
    }
  }
};

/// An item is a tile of the cuts of y, and a run of the features of x.
struct WalkObjects {
  using Sums = std::array<std::int32_t, masks::tile_masks>;

  Counting counting;
  FeatureTable table;
  AdjustedTable x;
  AdjustedTable y;
  IndexRange features;  ///< By their places.
  IndexRange y_cuts;
  bool is_triangle;
  const CutBytes* rows;
  std::int32_t* counts;
  std::int64_t stride;

  [[nodiscard]] std::int64_t runs() const { return divide_up(features.size(), walked_features_per_item); }

  void operator()(std::int64_t item) const {
    const std::int64_t tile = item / runs();
    const std::int64_t first = features.first + item % runs() * walked_features_per_item;
    const std::int64_t last = std::min(first + walked_features_per_item, features.last);
    const std::int64_t first_y = y_cuts.first + tile * masks::tile_masks;
    for (std::int64_t index = first; index < last; ++index) {
      const AdjustedFeature& own = x.features[index];
      if (is_triangle && own.feature >= y.places[std::min(first_y + masks::tile_masks, y_cuts.last) - 1].feature)
        return;
      const Feature feature = table[own.feature];
      const auto counts_of = [&](std::int32_t cut) {
        return counts + (cut - x.features[features.first].first_cut) * stride + tile * masks::tile_masks;
      };
      // From the top down to the zeros, and then from the bottom up.
      Sums sums{};
      std::int32_t cut = own.first_cut + own.cuts - 1;
      for (std::int32_t end = feature.present; cut >= own.first_cut && !x.places[cut].has_zeros_above(feature); --cut) {
        add(feature, x.places[cut].position, end, rows + tile * table.objects, sums);
        end = x.places[cut].position;
        std::copy(sums.begin(), sums.end(), counts_of(cut));
      }
      sums = {};
      for (std::int32_t low = own.first_cut, start = 0; low <= cut; start = x.places[low++].position) {
        add(feature, start, x.places[low].position, rows + tile * table.objects, sums);
        for (std::int64_t i = 0; i < masks::tile_masks && first_y + i < y_cuts.last; ++i)
          counts_of(low)[i] = table.objects - y.places[first_y + i].position - sums[i];
      }
    }
  }

  /// The rows of the objects between two positions.
  void add([[maybe_unused]] const Feature& feature, [[maybe_unused]] std::int32_t from,
           [[maybe_unused]] std::int32_t to, [[maybe_unused]] const CutBytes* own, [[maybe_unused]] Sums& sums) const {
    CCC_SIMD_CALL(counting, add_rows(feature, feature.index_of(from), feature.index_of(to), own->data(), sums.data()));
  }
};

}  // namespace ccc::detail
