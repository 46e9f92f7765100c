// A tile of the SIMD path: bundles of y features, one vector's worth each, whose cuts share the bits of a code.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/pair_traits.hpp>
#include <ccc/counting/simd/finish.hpp>

#include <vector>

namespace ccc::detail::simd {

/// Byte offsets into one thread's scratch. Counting is in 16 bits. Long features are counted in stretches whose codes
/// stay in the cache, for a band of rows at a time, and each row adds up its stretches in a table of 32 bits.
struct TileLayout {
  TileLayout(std::int64_t lanes, const PairTraits& traits, std::int64_t most_bytes)
      : cells(traits.y.cells),
        partitions(traits.y.partitions),
        octets(divide_up(std::max<std::int64_t>(cells - 1, simd_tile_cuts), 8)),
        bundles(std::clamp<std::int64_t>(simd_tile_partitions / std::max<std::int64_t>(partitions, 1), 1,
                                         divide_up(std::max(traits.y.size, 1), lanes))),
        stretches(stretches_for(traits.objects, lanes * octets, cells)),
        stretch_objects(pitch_for(divide_up(traits.objects, stretches))),
        is_long(traits.objects > max_short_objects || stretches > 1),
        table(lanes * octets * (stretch_objects + 1)),
        totals(table + lanes * 2 * (cells + 1) * columns()),
        finish(totals + lanes * 4 * columns()),
        margins(finish + lanes * (is_long ? 4 * (cells + 1) + 8 * partitions : finish_vectors(cells, partitions))),
        lists(margins + (is_long ? 0 : lanes * margin_vectors * partitions * (4 * bundles + 2))),
        sums(lists + (stretches > 1 ? 64 * (divide_up(std::min<std::int64_t>(traits.objects, cells * stretch_objects) +
                                                          stretch_objects,
                                                      16) +
                                            cells + 2)
                                    : 0)) {
    const std::int64_t least = is_long ? 2 * (totals - table) : 0;
    const std::int64_t most = stretches > 1 ? std::min({most_bytes - sums, simd_band_bytes, least * traits.x.size}) : 0;
    bytes = divide_up(sums + std::max(least, most / 64 * 64), 64) * 64;
  }

  /// A stretch is long enough to repay adding a table of this many cells, and short enough for 16 bits. A lone one may
  /// be larger, since its objects need no listing.
  static std::int64_t stretches_for(std::int64_t objects, std::int64_t code_bytes, std::int64_t cells) {
    const auto longest = [&](std::int64_t most_code_bytes) {
      return std::min<std::int64_t>(std::max(most_code_bytes / code_bytes, 256 * cells), 65'504);
    };
    return objects <= longest(2 * simd_stretch_bytes) ? 1 : divide_up(objects, longest(simd_stretch_bytes));
  }

  /// Of the table: zeros, one for each bit of a code, and room for the totals of x after the last that is used.
  [[nodiscard]] std::int64_t columns() const { return 8 * octets + 2; }

  std::int64_t cells;
  std::int64_t partitions;
  std::int64_t octets;   ///< The most vectors in an object's code, whose bits each say "I am below this cut".
  std::int64_t bundles;  ///< The most in a tile.
  std::int64_t stretches;
  std::int64_t stretch_objects;
  bool is_long;
  // The codes come first, by object, and end with an empty one that pads short runs.
  std::int64_t table;   ///< Objects below each (boundary of x, column), by lane.
  std::int64_t totals;  ///< The last row of a table of 32 bits, which does not depend on x.
  std::int64_t finish;
  std::int64_t margins;  ///< Of x, and then by bundle and half.
  std::int64_t lists;    ///< A stretch's objects, by span of x.
  std::int64_t sums;     ///< The tables of 32 bits.
  std::int64_t bytes;
};

struct Bundle {
  std::int32_t first_column;
  std::int32_t first_bit;
  std::vector<std::int32_t> outline_words;
  std::vector<std::int32_t> columns{};  ///< By boundary, in vectors of the table of 16 bits.
  std::vector<std::int32_t> fixed_columns{};

  [[nodiscard]] Outline outline() const { return {outline_words.data()}; }
  [[nodiscard]] std::int32_t cuts() const { return outline().spans() - 1; }
};

struct Tile {
  std::vector<Bundle> bundles;
  std::int32_t bits = 0;

  [[nodiscard]] std::int64_t octets() const { return divide_up(bits, 8); }
};

/// A feature of the batch, with the partitions that the batch's objects allow.
inline Feature feature_in(const PairBatch& batch, const FeatureTable& table, std::int32_t index) {
  Feature feature = table[index];
  feature.partitions = batch.partitions;
  return feature;
}

inline Bundle bundle_at(const PairBatch& batch, std::int32_t first, int lanes, std::int64_t words) {
  const Ties all = batch.columns.ties(first, first + lanes);
  Bundle bundle{.first_column = first, .first_bit = 0, .outline_words = std::vector<std::int32_t>(words)};
  write_outline(
      feature_in(batch, batch.y, batch.columns[first]), all.repeats,
      [&](std::int32_t cell) { return all.may_be_occupied(cell); }, bundle.outline_words.data());
  return bundle;
}

CCC_RARE inline std::vector<Tile> tiles_of(const PairBatch& batch, const PairTraits& traits, const TileLayout& layout,
                                           int lanes) {
  std::vector<Tile> tiles(1);
  for (std::int32_t first = 0; first < batch.columns.size; first += lanes) {
    Bundle bundle = bundle_at(batch, first, lanes, outline_words(layout.cells, layout.partitions, traits.y.clusters));
    if (tiles.back().bits > 0 &&
        (tiles.back().bits + bundle.cuts() > simd_tile_cuts || std::ssize(tiles.back().bundles) == layout.bundles))
      tiles.emplace_back();
    bundle.first_bit = std::exchange(tiles.back().bits, tiles.back().bits + bundle.cuts());
    tiles.back().bundles.push_back(std::move(bundle));
  }
  const bool is_default = is_default_list(batch.y.grid, batch.partitions);
  for (Tile& tile : tiles) {
    for (Bundle& bundle : tile.bundles) {
      for (std::int32_t boundary = 0; boundary <= bundle.cuts(); ++boundary)
        bundle.columns.push_back(boundary == 0 ? 0 : 2 * (bundle.first_bit + boundary));
      bundle.columns.push_back(2 * (tile.bits + 1));
      bundle.fixed_columns.resize(fixed_cells + 1);
      if (fixed_offsets_of(bundle.outline(), bundle.columns.data(), is_default, bundle.fixed_columns.data()) == nullptr)
        bundle.fixed_columns = {};
    }
  }
  return tiles;
}

/// Computes the rows [first_row, last_row) against a tile.
struct TileTask {
  const PairBatch& batch;
  const TileLayout& layout;
  const Tile& tile;
  char* scratch;
  std::int32_t first_row;
  std::int32_t last_row;
  const Tile*& packed;  ///< The tile that this scratch holds.
};

}  // namespace ccc::detail::simd
