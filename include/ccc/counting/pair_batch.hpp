// What every pair kernel is given: two feature tables, the pairs to compute, and where results go.
#pragma once

#include <ccc/counting/pair_cursor.hpp>
#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

/// Some features of a table.
struct FeatureList {
  const std::int32_t* features = nullptr;
  std::int32_t size = 0;
  const std::int32_t* host_features = nullptr;
  const FeatureInfo* host_infos = nullptr;  ///< Of the whole table.

  KOKKOS_FUNCTION std::int32_t operator[](std::int32_t i) const { return features[i]; }
  [[nodiscard]] const FeatureInfo& host_info(std::int32_t i) const { return host_infos[host_features[i]]; }

  /// What holds for all of the features [first, last) that there are.
  [[nodiscard]] Ties ties(std::int32_t first, std::int32_t last) const {
    Ties all = host_info(first).ties;
    while (++first < std::min(last, size)) all.join(host_info(first).ties);
    return all;
  }

  [[nodiscard]] FeatureList part(std::int32_t first, std::int32_t last) const {
    return {.features = features + first,
            .size = last - first,
            .host_features = host_features + first,
            .host_infos = host_infos};
  }
};

/// Which pairs are wanted, and the output slot of each: a range of a PairOrder, or a list.
struct Slots {
  PairOrder order{};
  std::int64_t first = 0;
  std::int64_t last = 0;
  const ListedPair* listed = nullptr;  ///< If set, `last` pairs.
  bool is_folded = false;              ///< A pair of a triangle may come either way round.

  /// The slot that (x, 0) would have.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t row_start(std::int32_t x) const { return order.index(x, 0) - first; }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t of(std::int32_t x, std::int32_t y, std::int64_t x_start,
                                                std::int64_t y_start) const {
    const bool is_in_order = !order.is_triangle || x < y;
    const std::int64_t slot = is_in_order ? x_start + y : y_start + x;
    const bool is_within = static_cast<std::uint64_t>(slot) < static_cast<std::uint64_t>(last - first);
    return is_within && (is_in_order || is_folded) ? slot : unwanted;
  }
};

struct Output {
  void* values = nullptr;
  PairDetails* details = nullptr;
  bool is_float = false;
  bool keeps_negatives = false;  ///< For the stand-alone ARI.
  std::int32_t min_objects = 0;
  bool skips_trivial = false;  ///< For the kernels that take categorical features.

  KOKKOS_FUNCTION void store(std::int64_t slot, double value, PairDetails how) const {
    if (how.objects < min_objects) value = not_a_number, how.k_x = how.k_y = 0;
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

/// The wanted pairs between features of x that are alike, and features of y that are alike.
struct PairBatch {
  FeatureTable x;
  FeatureTable y;
  FeatureList rows{};
  FeatureList columns{};
  Slots slots;
  Output out;
  Family x_family = Family::regular;  ///< A batch takes those of a list's pairs that are of its families.
  Family y_family = Family::regular;
  std::int32_t present = 0;     ///< Where all features have the same objects: how many,
  std::int32_t partitions = 0;  ///< and the partitions that those allow.
  bool is_triangle = false;     ///< The columns begin with the rows, and a row wants only those after itself.

  [[nodiscard]] std::int64_t items() const {
    return slots.listed != nullptr ? slots.last : std::int64_t{rows.size} * columns.size;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t slot(std::int32_t row, std::int32_t column) const {
    if (row >= rows.size || column >= columns.size || (is_triangle && column <= row)) return unwanted;
    return slots.of(rows[row], columns[column], slots.row_start(rows[row]), slots.row_start(columns[column]));
  }

  KOKKOS_FUNCTION PairItem operator[](std::int64_t item) const {
    if (slots.listed != nullptr) {
      const ListedPair pair = slots.listed[item];
      const bool is_ours = x.infos[pair.x].family == x_family && y.infos[pair.y].family == y_family;
      return {.x = pair.x, .y = pair.y, .slot = is_ours ? item : unwanted};
    }
    const auto row = static_cast<std::int32_t>(item / columns.size);
    const auto column = static_cast<std::int32_t>(item - std::int64_t{row} * columns.size);
    return {.x = rows[row], .y = columns[column], .slot = slot(row, column)};
  }
};

}  // namespace ccc::detail
