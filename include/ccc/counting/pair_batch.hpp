// What every pair kernel is given: two feature tables, the pairs to compute, and where results go.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/math/pair_order.hpp>

namespace ccc::detail {

inline constexpr std::int64_t unwanted = -1;

/// Some features of a table, each with all its copies.
struct FeatureList {
  const std::int32_t* patterns = nullptr;
  std::int32_t size = 0;
  std::int32_t copies = 1;

  KOKKOS_FUNCTION std::int32_t operator[](std::int32_t i) const {
    return copies == 1 ? patterns[i] : patterns[i / copies] * copies + i % copies;
  }
};

struct ListedPair {
  std::int32_t x;
  std::int32_t y;
};

/// Walks consecutive pairs of an order or of a list.
struct PairCursor {
  PairOrder order{};
  const ListedPair* listed = nullptr;
  std::int64_t offset = 0;  ///< The index in the order of the cursor's pair 0.

  /// Calls visit(i, x, y) for the pairs [first, last).
  template <class Visit>
  KOKKOS_FUNCTION void each(std::int64_t first, std::int64_t last, const Visit& visit) const {
    if (listed != nullptr) {
      for (std::int64_t i = first; i < last; ++i) visit(i, std::int64_t{listed[i].x}, std::int64_t{listed[i].y});
    } else if (first < last) {
      for (PairIndex pair = order.at(offset + first); first < last; ++pair.x, pair.y = order.first_column(pair.x)) {
        for (; pair.y < order.columns && first < last; ++pair.y, ++first) visit(first, pair.x, pair.y);
      }
    }
  }
};

/// Which pairs are wanted, and the output slot of each: a range of a PairOrder, a list, or a table of nulls.
struct Slots {
  PairOrder order{};
  std::int64_t first = 0;
  std::int64_t last = 0;
  const ListedPair* listed = nullptr;     ///< If set, `last` pairs of patterns.
  const std::int32_t* null_at = nullptr;  ///< If set, the null of each (x, pattern of y), or `unwanted`.
  std::int64_t stride = 1;                ///< Slots from one listed pair or null to the next.

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t of(std::int32_t x, std::int32_t y, std::int32_t copies) const {
    if (null_at != nullptr) {
      const std::int32_t null = null_at[x * order.columns + y / copies];
      return null == unwanted ? unwanted : null * stride + y % copies;
    }
    const std::int64_t index = order.index(x, y);
    return y >= order.first_column(x) && index >= first && index < last ? index - first : unwanted;
  }
};

struct Output {
  void* values = nullptr;
  PairDetails* details = nullptr;
  bool is_float = false;
  bool keeps_negatives = false;  ///< For the stand-alone ARI.

  KOKKOS_FUNCTION void store(std::int64_t slot, double value, const PairDetails& how) const {
    if (value < 0 && !keeps_negatives) value = 0;
    if (is_float) {
      static_cast<float*>(values)[slot] = static_cast<float>(value);
    } else {
      static_cast<double*>(values)[slot] = value;
    }
    if (details != nullptr) details[slot] = how;
  }
};

struct PairItem {
  std::int32_t x;
  std::int32_t y;
  std::int64_t slot;
};

/// The wanted pairs between one group of x and one group of y.
struct PairBatch {
  FeatureTable x;
  FeatureTable y;
  FeatureList rows;
  FeatureList columns;
  Slots slots;
  Output out;
  Group x_group;
  Group y_group;

  [[nodiscard]] std::int64_t items() const {
    return slots.listed != nullptr ? slots.last * y.copies : std::int64_t{rows.size} * columns.size;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t slot(std::int32_t x_feature, std::int32_t y_feature) const {
    return slots.of(x_feature, y_feature, y.copies);
  }

  KOKKOS_FUNCTION PairItem operator[](std::int64_t item) const {
    const std::int64_t width = slots.listed != nullptr ? y.copies : columns.size;
    const std::int64_t row = item / width;
    const auto column = static_cast<std::int32_t>(item - row * width);
    if (slots.listed == nullptr) {
      const std::int32_t x_feature = rows[static_cast<std::int32_t>(row)];
      const std::int32_t y_feature = columns[column];
      return {x_feature, y_feature, slot(x_feature, y_feature)};
    }
    const ListedPair pair = slots.listed[row];
    const bool is_ours = x.infos[pair.x].group == x_group && y.infos[pair.y].group == y_group;
    return {pair.x, pair.y * y.copies + column, is_ours ? row * slots.stride + column : unwanted};
  }
};

}  // namespace ccc::detail
