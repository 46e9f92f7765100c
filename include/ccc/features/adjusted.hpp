// What a feature set keeps of its adjustment.
#pragma once

#include <ccc/math/design.hpp>
#include <ccc/runtime/buffer.hpp>

namespace ccc::detail {

inline constexpr std::int32_t max_adjusted_cuts = 31;  ///< Those of the default k list.

/// Its cuts and partitions are the distinct ones, and lie in the set's arrays from these places on.
struct AdjustedFeature {
  std::int32_t first_cut = 0;
  std::int32_t cuts = 0;
  std::int32_t first_partition = 0;
  std::int32_t partitions = 0;
};

/// For two objects, "they share a cluster" is a mean, a `line` term for each, and a rest. The moments are of those
/// terms, once the covariates' prediction has been taken from each cluster's indicator.
struct AdjustedPartition {
  std::int32_t feature = 0;
  std::int32_t index = 0;  ///< Among the feature's partitions.
  std::int32_t k = 0;
  std::int32_t clusters = 0;
  /// Cluster c lies between the boundaries bounds[c] and bounds[c + 1]. Boundary b is cut b - 1, or an end.
  std::uint8_t bounds[max_adjusted_cuts + 2] = {};
  float shares[max_adjusted_cuts + 1] = {};  ///< Of the objects, by cluster.
  double mean = 0;
  double trace = 0;  ///< The sum of the squared indicators. It is 0 if the covariates explain the partition.
  double line_squares = 0;
  double rest_squares = 0;
  double line_line_rest = 0;
  double line_rest_rest = 0;
  double triangles = 0;
};

/// Sums over the orthonormal basis, which say how a partition's variances and skew follow the covariates.
enum Fit : std::int32_t { norm_fit, square_fit, cube_fit, fit_count };

/// The method of tables, as kernels see it.
struct AdjustedTable {
  const AdjustedFeature* features = nullptr;
  AdjustedPartition* partitions = nullptr;
  std::uint32_t* masks = nullptr;  ///< By cut: a bit for each object above it.
  double* cut_sums = nullptr;      ///< By cut: those objects' sums over the basis.
  double* fits = nullptr;          ///< By partition and Fit.
  std::int32_t words = 0;          ///< Of a mask.
  std::int32_t columns = 0;
  std::int32_t objects = 0;
  std::int32_t rank = 0;  ///< Of the design, or 0 without an adjustment.
  double slack = 1;

  [[nodiscard]] KOKKOS_FUNCTION bool is_by_tables() const { return features != nullptr; }
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t* mask(std::int64_t cut) const { return masks + cut * words; }
  [[nodiscard]] KOKKOS_FUNCTION double* sums(std::int64_t cut) const { return cut_sums + cut * columns; }
  [[nodiscard]] KOKKOS_FUNCTION double* fit(std::int64_t partition, std::int32_t which) const {
    return fits + (partition * fit_count + which) * columns;
  }

  /// How many of a feature's cuts an object lies above.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t span_of(const AdjustedFeature& feature, std::int32_t word,
                                                     std::uint32_t bit) const {
    return first_where(0, feature.cuts,
                       [&](std::int32_t cut) { return (mask(feature.first_cut + cut)[word] & bit) == 0; });
  }
};

template <class Memory>
struct Adjusted {
  AdjustedTable view{};
  std::uint64_t signature = 0;  ///< Sets that meet must have the same.
  std::size_t bytes = 0;
  Buffer<AdjustedFeature, Memory> features{};
  Buffer<AdjustedPartition, Memory> partitions{};
  Buffer<std::uint32_t, Memory> masks{};
  Buffer<double, Memory> sums{};
};

}  // namespace ccc::detail
