// What a feature set keeps of its adjustment.
#pragma once

#include <ccc/features/feature.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/features/leaks.hpp>
#include <ccc/math/bit_masks.hpp>
#include <ccc/math/design.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/intrinsics.hpp>
#include <ccc/types/adjustment.hpp>

namespace ccc::detail {

/// Of the features that panels take: those of the default k list, and a little more.
inline constexpr std::int32_t max_panel_cuts = 31;
inline constexpr std::int32_t max_panel_partitions = 15;
inline constexpr std::int32_t max_adjusted_cuts = 4095;

template <class Worker>
KOKKOS_FUNCTION Fitter fitter_for(const Worker& worker, const Design& design, const Feature& feature, double* scratch) {
  const auto left_out = [&](std::int32_t i) { return feature.missing_object(i); };
  return {worker, design, design.rows[design.row_count].first - feature.present, left_out, scratch};
}

/// Its cuts and partitions are the distinct ones, and lie in the set's arrays from these places on.
struct AdjustedFeature {
  std::int32_t feature = 0;
  std::int32_t first_cut = 0;
  std::int32_t cuts = 0;
  std::int32_t first_partition = 0;
  std::int32_t partitions = 0;
  std::int32_t present = 0;
};

struct CutPlace {
  std::int32_t feature;
  std::int32_t position;  ///< Of the first object above it.
  float above = 0;        ///< The objects that are.

  /// Those that a sparse feature's order leaves out.
  [[nodiscard]] KOKKOS_FUNCTION bool has_zeros_above(const Feature& own) const {
    return own.sparse.zeros > 0 && own.sparse.first_zero >= position;
  }
};

/// For two objects, "they share a cluster" is a mean, a `line` term for each, and a rest. The moments are of those
/// terms, once the covariates' prediction has been taken from each cluster's indicator.
struct AdjustedPartition {
  std::int32_t feature = 0;
  std::int32_t first_cut = 0;  ///< Of that feature.
  std::int32_t index = 0;      ///< Among the feature's partitions.
  std::int32_t k = 0;
  std::int32_t clusters = 0;
  /// Cluster c lies between the boundaries bounds[c] and bounds[c + 1]. Boundary b is cut b - 1, or an end.
  const std::uint16_t* bounds = nullptr;
  const float* shares = nullptr;  ///< Of the objects, by cluster.
  double mean = 0;
  double trace = 0;  ///< The sum of the squared indicators. It is 0 if the covariates explain the partition.
  double line_squares = 0;
  double rest_squares = 0;
  double line_line_rest = 0;
  double line_rest_rest = 0;
  double triangles = 0;
  /// Covariates may confine clusters to some of the objects. This is the coefficient of variation, over pairs of
  /// objects, of the chance that they share a cluster.
  double clumping = 0;
};

/// Sums over the orthonormal basis, which say how a partition's variances and skew follow the covariates.
enum Fit : std::int32_t { norm_fit, square_fit, cube_fit, fit_count };

/// The method of tables, as kernels see it.
struct AdjustedTable {
  const AdjustedFeature* features = nullptr;  ///< Those that take the same kernel stand together.
  const std::int32_t* place_of = nullptr;     ///< By feature: where it stands among those.
  AdjustedPartition* partitions = nullptr;
  CutPlace* places = nullptr;  ///< By cut.
  /// By step and cut: a bit for each object above it. The objects stand by their rows of the design.
  masks::Step* masks = nullptr;
  const std::int32_t* bit_of = nullptr;  ///< By object.
  float* cut_sums = nullptr;             ///< By cut: the sums over the basis of those bits, less their mean.
  float* fits = nullptr;                 ///< By partition and Fit.
  float* coefficients = nullptr;  ///< By cut: those that predict the bits, less their mean. Kept where there are gaps.
  Design design{};
  std::int64_t stride = 0;  ///< Of the masks' steps.
  std::int32_t steps = 0;
  std::int32_t objects = 0;

  [[nodiscard]] KOKKOS_FUNCTION const AdjustedFeature& of(std::int32_t feature) const {
    return features[place_of[feature]];
  }
  [[nodiscard]] KOKKOS_FUNCTION bool is_by_tables() const { return features != nullptr; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t columns() const { return design.columns(); }
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t& word(std::int64_t cut, std::uint32_t index) const {
    return masks[index / masks::step_words * stride + cut].words[index % masks::step_words];
  }
  [[nodiscard]] KOKKOS_FUNCTION float* sums(std::int64_t cut) const { return cut_sums + cut * columns(); }
  [[nodiscard]] KOKKOS_FUNCTION float* fit(std::int64_t partition, std::int32_t which) const {
    return fits + (partition * fit_count + which) * columns();
  }

  /// What the covariates predict of a cut's bit, for a feature on so many objects.
  [[nodiscard]] KOKKOS_FUNCTION double predict(std::int64_t cut, std::int32_t row, std::int32_t present) const {
    return double{places[cut].above} / present + design.predict(row, coefficients + cut * columns());
  }

  /// How many objects of a row of the design lie above a cut.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t above(std::int64_t cut, std::int32_t row) const {
    const std::int32_t first = design.rows[row].first;
    const std::int32_t last = first + design.rows[row].objects;
    std::uint32_t count = 0;
    for (std::int32_t i = first / 32; 32 * i < last; ++i)
      count += count_bits(word(cut, i) & masks::low_bits(last - 32 * i) & ~masks::low_bits(first - 32 * i));
    return static_cast<std::int32_t>(count);
  }
};

/// The objects above both cuts, less what chance and the covariates predict. `fitted` is the product of their sums.
KOKKOS_FORCEINLINE_FUNCTION double residual_of(double both, double fitted, double x_above, double y_share) {
  return both - fitted - x_above * y_share;
}

KOKKOS_INLINE_FUNCTION double residual_count(const AdjustedTable& x, std::int32_t x_cut, const AdjustedTable& y,
                                             std::int32_t y_cut) {
  std::uint32_t both = 0;
  for (std::int64_t step = 0; step < x.steps; ++step) {
    const masks::Step of_x = x.masks[step * x.stride + x_cut];
    const masks::Step of_y = y.masks[step * y.stride + y_cut];
    for (int word = 0; word < masks::step_words; ++word) both += count_bits(of_x.words[word] & of_y.words[word]);
  }
  return residual_of(both, dot_reals(x.sums(x_cut), y.sums(y_cut), x.columns()), x.places[x_cut].above,
                     double{y.places[y_cut].above} / y.objects);
}

/// Fits know how often each feature is present, and take the two to be so independently. Where they lack the same
/// objects, they have so many times more in common.
KOKKOS_INLINE_FUNCTION double shared_gaps_factor(double objects, double in_x, double in_y, double common) {
  return larger(1.0, common * objects / (in_x * in_y));
}

/// Of the features of a table, those that are alike in two ways.
struct TableClass {
  bool is_smooth;
  bool suits_panels;
  IndexRange places{};
  std::int32_t most_cuts = 0;
};

/// Where a set has both methods, the pairs that one of them takes.
struct Route {
  const FeatureInfo* x = nullptr;
  const FeatureInfo* y = nullptr;
  bool is_by_ranks = false;

  [[nodiscard]] KOKKOS_FUNCTION bool takes(std::int64_t x_feature, std::int64_t y_feature) const {
    return x == nullptr || is_by_ranks == (x[x_feature].kind == Kind::smooth && y[y_feature].kind == Kind::smooth);
  }
};

template <class Memory>
struct FeatureSet;

/// By ranks alone, the set itself holds the residuals. With tables it holds the plain features.
template <class Memory>
struct Adjusted {
  AdjustedTable view{};
  Design design{};  ///< Also without tables.
  const float* leaks = nullptr;
  const float* score_leaks = nullptr;  ///< The same, but that a smooth feature has that of its residuals.
  std::string overload{};              ///< Why the coefficient cannot be tested, if so.
  double slack = 1;
  std::uint64_t signature = 0;                         ///< Sets that meet must have the same.
  std::shared_ptr<const FeatureSet<Memory>> ranked{};  ///< Beside tables: the residuals of the smooth features, if any.
  Adjustment within_groups{};                          ///< Of a grouped set, whose groups alone are adjusted.
  std::vector<AdjustedFeature> host_features{};        ///< With one more that marks their end.
  std::vector<TableClass> classes{};
  Holdings<Memory> held{};  ///< What the views point to.
};

}  // namespace ccc::detail
