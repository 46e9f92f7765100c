// A feature without what ties have made redundant: its distinct cuts, and its distinct partitions in terms of those.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

/// The cuts that part objects divide a feature into `spans`. Boundary b lies before span b, so they run from 0 to
/// spans(). It reads words that write_outline wrote.
struct Outline {
  /// A partition that repeats no earlier one. Cluster c lies between the boundaries bounds()[c] and bounds()[c + 1].
  struct Partition {
    const std::int32_t* words;

    [[nodiscard]] KOKKOS_FUNCTION std::int32_t index() const { return words[0]; }  ///< Among the feature's.
    [[nodiscard]] KOKKOS_FUNCTION std::int32_t clusters() const { return words[1]; }
    [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* bounds() const { return words + 2; }
    [[nodiscard]] KOKKOS_FUNCTION Partition next() const { return {words + clusters() + 3}; }
  };

  const std::int32_t* words;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t spans() const { return words[0]; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t partitions() const { return words[1]; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t clusters() const { return words[2]; }  ///< Of all partitions.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cells() const { return words[3]; }
  /// The boundary at or before a cut, which is also the span of the cell after it.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t boundary_at(std::int32_t cut) const { return words[4 + cut]; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cut_at(std::int32_t boundary) const {
    return words[5 + cells() + boundary];
  }
  [[nodiscard]] KOKKOS_FUNCTION Partition first() const { return {words + 6 + 2 * cells()}; }
};

KOKKOS_INLINE_FUNCTION constexpr std::int64_t outline_words(std::int64_t cells, std::int64_t partitions,
                                                            std::int64_t clusters) {
  return 6 + 2 * cells + 3 * partitions + clusters;
}

KOKKOS_INLINE_FUNCTION bool is_repeat(std::uint64_t repeats, std::int32_t partition) {
  return partition < 64 && (repeats >> partition & 1) != 0;
}

/// `is_occupied(cell)` may speak for several features, which then share the outline.
CCC_TAKES_HOST_LAMBDAS
template <class IsOccupied>
KOKKOS_FUNCTION Outline write_outline(const Feature& feature, std::uint64_t repeats, const IsOccupied& is_occupied,
                                      std::int32_t* words) {
  std::int32_t* boundary_at = words + 4;
  std::int32_t* cut_at = boundary_at + feature.cells + 1;
  std::int32_t spans = boundary_at[0] = cut_at[0] = 0;
  bool has_objects = false;
  for (std::int32_t cut = 1; cut <= feature.cells; ++cut) {
    has_objects |= is_occupied(cut - 1);
    if (has_objects && (feature.is_categorical || feature.grid.first_user(cut) < feature.partitions)) {
      cut_at[++spans] = cut;
      has_objects = false;
    }
    boundary_at[cut] = spans;
  }
  words[0] = spans;
  words[1] = words[2] = 0;
  words[3] = feature.cells;

  std::int32_t* own = cut_at + feature.cells + 1;
  for (std::int32_t partition = 0; partition < feature.partitions; ++partition) {
    if (is_repeat(repeats, partition)) continue;
    std::int32_t* bounds = own + 2;
    std::int32_t clusters = bounds[0] = 0;
    for (std::int32_t cluster = 1; cluster <= feature.clusters(partition); ++cluster) {
      const std::int32_t boundary = boundary_at[feature.cut(partition, cluster)];
      if (boundary != bounds[clusters]) bounds[++clusters] = boundary;
    }
    own[0] = partition;
    own[1] = clusters;
    own += clusters + 3;
    ++words[1];
    words[2] += clusters;
  }
  return {words};
}

KOKKOS_INLINE_FUNCTION Outline write_outline(const Feature& feature, std::uint64_t repeats, std::int32_t* words) {
  return write_outline(
      feature, repeats, [&](std::int32_t cell) { return feature.starts[cell + 1] > feature.starts[cell]; }, words);
}

}  // namespace ccc::detail
