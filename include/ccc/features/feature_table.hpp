// A set of partitioned features as kernels see it.
#pragma once

#include <ccc/features/feature.hpp>

namespace ccc::detail {

/// The features of a family need the same kernel, so that an awkward one slows only its own pairs.
enum class Family : std::uint8_t {
  regular,  ///< Numeric and complete.
  gapped,   ///< Numeric, with missing values.
  narrow,   ///< Complete, with few enough categories for local scratch.
  wide,     ///< Complete, with more categories.
  gapped_narrow,
  gapped_wide,
  undefined,  ///< Constant and numeric, or too incomplete: all its pairs are NaN.
};
inline constexpr int family_count = 7;

constexpr bool is_numeric(Family family) { return family == Family::regular || family == Family::gapped; }
constexpr bool has_gaps(Family family) {
  return family == Family::gapped || family == Family::gapped_narrow || family == Family::gapped_wide;
}

/// A feature's own ties decide how it is adjusted and scored.
enum class Kind : std::uint8_t {
  tied,            ///< Neither of the others. So are categorical and undefined features.
  smooth,          ///< Its largest tie holds at most a tenth of its objects, or two.
  mostly_lowest,   ///< One-sided: half or more of its objects have its lowest value,
  mostly_highest,  ///< or its highest.
};

/// The objects in some of a feature's ties.
struct TieSizes {
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  std::int32_t largest = 0;  ///< Or less, where that is too small to matter.

  [[nodiscard]] KOKKOS_FUNCTION Kind kind(std::int32_t objects) const {
    if (2 * lowest >= objects) return Kind::mostly_lowest;
    if (2 * highest >= objects) return Kind::mostly_highest;
    return largest <= larger(2, objects / 10) ? Kind::smooth : Kind::tied;
  }
};

inline constexpr std::int64_t not_sparse = -1;
inline constexpr std::int8_t no_gaps = 0;
inline constexpr std::int8_t own_gaps = 127;

/// What ties leave of a numeric feature's partitions.
struct Ties {
  std::uint64_t repeats = 0;       ///< A bit for each of the first partitions that equals an earlier one.
  std::uint64_t occupied[2] = {};  ///< A bit for each of the first cells that ends a span of the feature's outline.
  std::int32_t cuts = 0;           ///< Distinct ones, between objects.
  std::int32_t clusters = 0;       ///< Occupied ones, in the partitions that are no repeats.
  std::int32_t largest = 0;        ///< The most objects between two cuts.

  /// Becomes what holds for both features.
  void join(const Ties& other) {
    repeats &= other.repeats;
    for (int word = 0; word < 2; ++word) occupied[word] |= other.occupied[word];
  }

  [[nodiscard]] bool may_be_occupied(std::int32_t cell) const {
    return cell >= 128 || (occupied[cell / 64] >> cell % 64 & 1) != 0;
  }
};

/// It says where the feature's arrays are, so a set with other infos is a view of the same features.
struct FeatureInfo {
  std::int64_t first_index = 0;  ///< In FeatureTable::order, and likewise below.
  std::int64_t first_byte = 0;
  std::int64_t first_entry = not_sparse;
  std::int64_t first_start = 0;
  Ties ties{};
  TieSizes tie_sizes{};
  std::int32_t row = 0;      ///< Of FeatureTable::together.
  std::int32_t present = 0;  ///< Objects that are not missing.
  std::int32_t nonzero = 0;  ///< Those of them that are not zero.
  std::int32_t cells = 0;
  std::int32_t entries = 0;     ///< See SparseEntries.
  std::int32_t first_zero = 0;  ///< Of a dense feature too.
  std::int32_t zeros = 0;
  std::int8_t gaps = no_gaps;  ///< Numbers the sets of missing objects that many features share.
  bool is_categorical = false;
  bool is_constant = false;
  bool has_ties = false;
  Family family = Family::regular;
  Kind kind = Kind::tied;

  [[nodiscard]] KOKKOS_FUNCTION bool is_sparse() const { return first_entry != not_sparse; }
  /// Those that a dense feature has in its order.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t listed_zeros() const { return is_sparse() ? 0 : present - nonzero; }
};

struct FeatureTable {
  const FeatureInfo* infos = nullptr;
  const std::uint32_t* order = nullptr;
  const std::uint8_t* cell_bytes = nullptr;
  const std::uint32_t* entry_objects = nullptr;
  const std::int32_t* starts = nullptr;
  const std::int64_t* together = nullptr;  ///< Feature::together of numeric features.
  Grid grid{};
  std::int32_t objects = 0;
  std::int32_t partitions = 0;  ///< Of a complete numeric feature.

  /// By object, or by entry if the feature is sparse.
  [[nodiscard]] KOKKOS_FUNCTION const std::uint8_t* cells_of(std::int32_t feature) const {
    return cell_bytes + infos[feature].first_byte;
  }

  [[nodiscard]] KOKKOS_FUNCTION const std::int64_t* together_of(std::int32_t feature) const {
    return together + std::int64_t{infos[feature].row} * partitions;
  }

  KOKKOS_FUNCTION Feature operator[](std::int32_t index) const {
    const FeatureInfo& own = infos[index];
    Feature feature{.order = order + own.first_index,
                    .cell_of = cells_of(index),
                    .starts = starts + own.first_start,
                    .present = own.present,
                    .cells = own.cells,
                    .partitions = own.is_categorical ? 1 : partitions,
                    .is_categorical = own.is_categorical,
                    .grid = grid};
    if (own.is_sparse()) {
      feature.sparse = {.objects = entry_objects + own.first_entry,
                        .cells = feature.cell_of,
                        .size = own.entries,
                        .first_zero = own.first_zero,
                        .zeros = own.zeros};
      feature.cell_of = nullptr;
    }
    return feature;
  }
};

}  // namespace ccc::detail
