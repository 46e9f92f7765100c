// Finds each pair's two patterns on the execution space.
#pragma once

#include <ccc/counting/pair_cursor.hpp>
#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/significance/draws/state.hpp>

namespace ccc::detail {

// A side of a pair is spelt as the number of its pattern, or as one of these.
inline constexpr std::int32_t no_pattern = -1;
inline constexpr std::int32_t pending_pattern = -2;
/// The pattern of so many distinct values. It is its own inverse.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t untied_pattern(std::int32_t objects) { return -3 - objects; }

/// Two words for each pair and group.
struct Spellings {
  std::int32_t* words;
  std::int64_t width;

  KOKKOS_FUNCTION std::int32_t* operator[](std::int64_t pair) const { return words + pair * width; }
};

struct PatternedSet {
  FeatureTable table;
  const std::int32_t* patterns;  ///< By feature, on all the objects that it has.

  /// Dropping objects from distinct values leaves distinct values, so only their number matters.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t pattern(std::int32_t feature, std::int32_t common) const {
    const FeatureInfo& info = table.infos[feature];
    if (common == info.present || patterns[feature] == no_pattern) return patterns[feature];
    if (info.is_categorical || info.has_ties) return pending_pattern;
    return table.grid.partitions_for(common) == 0 ? no_pattern : untied_pattern(common);
  }
};

/// Spells what it can without visiting a pair's objects, and lists the pairs that are left.
struct SpellPairs {
  PairCursor cursor;
  const TestState* states;  ///< Only open tests need a null.
  PatternedSet x;
  PatternedSet y;
  std::int32_t min_objects;
  Spellings spellings;
  std::uint32_t* pending;  ///< Null if no feature has gaps.
  std::uint64_t* pending_count;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    cursor.each(first, last, [&](std::int64_t pair, std::int32_t x_feature, std::int32_t y_feature) {
      std::int32_t* words = spellings[pair];
      words[0] = words[1] = no_pattern;
      if (states[pair] != 0) return;
      const std::int32_t objects = x.table.objects;
      const std::int32_t common =
          pending == nullptr ? objects : common_objects(x.table[x_feature], y.table[y_feature], objects);
      if (common < larger(3, min_objects)) return;
      const std::int32_t of_x = pending == nullptr ? x.patterns[x_feature] : x.pattern(x_feature, common);
      const std::int32_t of_y = pending == nullptr ? y.patterns[y_feature] : y.pattern(y_feature, common);
      if (of_x == no_pattern || of_y == no_pattern) return;
      words[0] = larger(of_x, of_y);
      words[1] = smaller(of_x, of_y);
      if (of_x == pending_pattern || of_y == pending_pattern)
        pending[claim(pending_count, 1)] = static_cast<std::uint32_t>(pair);
    });
  }
};

/// Writes two rows for each pending pair: whether the side is categorical, its cells or 0 if it is undefined, and
/// their starts.
struct DropAndSpell {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  PairCursor cursor;
  const std::uint32_t* pending;
  FeatureTable x;
  FeatureTable y;
  SliceLayout layout;
  std::int32_t* workspace;
  std::int32_t* rows;
  std::int32_t width;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    const PairIndex pair = cursor.pair(pending[item]);
    const Slice slice{.words = workspace + worker.id * layout.words(), .layout = layout};
    const Feature of_x = expand(worker, x[static_cast<std::int32_t>(pair.x)], x.objects, slice.expanded(0));
    const Feature of_y = expand(worker, y[static_cast<std::int32_t>(pair.y)], x.objects, slice.expanded(1));
    spell(worker, drop_missing(worker, of_x, of_y, x.objects, slice.dropped(0)), rows + 2 * item * width);
    spell(worker, drop_missing(worker, of_y, of_x, x.objects, slice.dropped(1)), rows + (2 * item + 1) * width);
  }

  template <class Worker>
  KOKKOS_FUNCTION void spell(const Worker& worker, const Feature& feature, std::int32_t* row) const {
    const std::int32_t cells = feature.partitions == 0 ? 0 : feature.cells;
    worker.each(width, [&](std::int32_t i) {
      if (i < 2) {
        row[i] = i == 0 ? feature.is_categorical : cells;
      } else {
        row[i] = cells > 0 && i - 2 <= cells ? feature.starts[i - 2] : 0;
      }
    });
  }
};

struct SettlePending {
  const std::uint32_t* pending;
  const std::int32_t* numbers;
  Spellings spellings;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      const std::int32_t lesser = smaller(numbers[2 * i], numbers[2 * i + 1]);
      spellings[pending[i]][0] = lesser == no_pattern ? no_pattern : larger(numbers[2 * i], numbers[2 * i + 1]);
      spellings[pending[i]][1] = lesser;
    }
  }
};

}  // namespace ccc::detail
