// A table's tail by the method of tables, from moments that follow the covariates.
#pragma once

#include <ccc/features/adjusted.hpp>
#include <ccc/significance/closed_form/tails.hpp>

namespace ccc::detail {

struct AdjustedSide {
  const AdjustedTable* table = nullptr;  ///< Null without that method.
  std::int32_t feature = 0;
  double slack = 1;  ///< The pair's.

  /// The place of one of the feature's partitions, or -1 if it tells nothing.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t find(std::int32_t index) const {
    const AdjustedFeature& own = table->of(feature);
    for (std::int32_t place = own.first_partition; place < own.first_partition + own.partitions; ++place) {
      if (table->partitions[place].index == index) return table->partitions[place].trace > 0 ? place : -1;
    }
    return -1;
  }

  /// Gives a table's variance without its partner's help, and so on the low side.
  [[nodiscard]] KOKKOS_FUNCTION Spread least_spread(std::int32_t index) const {
    constexpr double narrowest = 0.6;  // of the factors by which log_adjusted_tail widens a null, but for a few
    const std::int32_t place = find(index);
    if (place < 0) return {};
    const AdjustedPartition& own = table->partitions[place];
    const double wide = narrowest / (table->objects - table->design.rank);
    return {.line = static_cast<float>(2.0 * table->objects * sqrt(wide) * own.line_squares),
            .rest = static_cast<float>(sqrt(2.0) * wide * larger(own.rest_squares, 0.0))};
  }

  /// Those of a partition's first cut.
  [[nodiscard]] KOKKOS_FUNCTION const float* first_sums(const AdjustedPartition& partition) const {
    return table->sums(partition.first_cut + partition.bounds[1] - 1);
  }
};

/// Few objects overlap by whole numbers, which no smooth law can follow: two genes that share one of their two cells
/// are no sensation. So the overlap of a 2 x 2 table's smaller clusters is taken as binomial, around its
/// prediction.
KOKKOS_INLINE_FUNCTION double log_rare_overlap_tail(const AdjustedSide& x, const AdjustedPartition& a,
                                                    const AdjustedSide& y, const AdjustedPartition& b, double n,
                                                    double squares) {
  const double in_a = rint(n * smaller(a.shares[0], a.shares[1]));
  const double in_b = rint(n * smaller(b.shares[0], b.shares[1]));
  const double fewer = smaller(in_a, in_b);
  constexpr double smooth_overlap = 20;
  if (in_a * in_b / n > smooth_overlap || 10 * fewer > n) return log_of_zero;
  const double raised = dot_reals(x.first_sums(a), y.first_sums(b), x.table->columns()) * n / x.table->objects;
  const bool are_on_one_side = (a.shares[0] < a.shares[1]) == (b.shares[0] < b.shares[1]);
  const double predicted = in_a * in_b / n + (are_on_one_side ? raised : -raised);
  const double chance = smaller(larger(predicted, in_a * in_b / n) / fewer, 0.99);
  const double slope = (n - 2 * in_a) * (n - 2 * in_b) / n;
  const double overlap = larger(0.0, ceil(predicted + (sqrt(slope * slope + 4 * squares) - slope) / 4 - 0.25));
  if (overlap > fewer) return log_of_zero;
  if (overlap <= chance * fewer) return 0;
  const auto log_of = [](double count) { return log_factorial(static_cast<std::int64_t>(count)); };
  const double next = (fewer - overlap) / (overlap + 1) * chance / (1 - chance);  // later terms fall at least as fast
  return smaller(0.0, log_of(fewer) - log_of(overlap) - log_of(fewer - overlap) + overlap * log(chance) +
                          (fewer - overlap) * log(1 - chance) - log(1 - next));
}

KOKKOS_INLINE_FUNCTION double log_adjusted_tail(const AdjustedSide& x, std::int32_t x_index, const AdjustedSide& y,
                                                std::int32_t y_index, double n, double coefficient) {
  const std::int32_t s = x.find(x_index);
  const std::int32_t t = y.find(y_index);
  if (s < 0 || t < 0) return log_of_zero;
  const AdjustedPartition& a = x.table->partitions[s];
  const AdjustedPartition& b = y.table->partitions[t];
  // With gaps, a feature's sums are over its own objects, of which the pair has n.
  const double in_x = x.table->of(x.feature).present;
  const double in_y = y.table->of(y.feature).present;
  const double kept = n * n / (in_x * in_y);
  const auto fitted = [&](std::int32_t which) {
    return shared_gaps_factor(x.table->objects, in_x, in_y, n) *
           dot_reals(x.table->fit(s, which), y.table->fit(t, which), x.table->columns());
  };
  const double freedom = n - x.table->design.rank;
  // Where both features vary most on the same objects, their null is wider by these factors.
  const double lines = kept * a.line_squares * b.line_squares;
  const double norms = fitted(norm_fit);
  const double wide_line = x.slack * larger(0.5, smaller(n * fitted(square_fit) / larger(lines, 1e-30), 20.0));
  const double wide_rest = x.slack * larger(0.0, n * norms / (kept * a.trace * b.trace));
  const double rest = kept * wide_rest / freedom;
  // Where both are confined to the same objects, a table has fewer free cells, which each weigh more.
  const double clumped = 1 + a.clumping * b.clumping;
  const double variance =
      4 * n * n * wide_line / freedom * lines + 2 * clumped * rest * rest * a.rest_squares * b.rest_squares;
  const double third =
      8 * n * n * n * fitted(cube_fit) + 8 * clumped * clumped * rest * rest * rest * a.triangles * b.triangles +
      24 * n * kept * rest / freedom *
          (n * wide_line * a.line_line_rest * b.line_line_rest + wide_rest * a.line_rest_rest * b.line_rest_rest);

  const double excess = coefficient * n * (n - 1) * ((a.mean + b.mean) / 2 - a.mean * b.mean);
  if (a.clusters * b.clusters > 4) return log_gamma_tail(excess, variance, third);
  // A 2 x 2 table moves by whole objects.
  const double half_step = n * fabs(double{a.shares[0] - a.shares[1]} * (b.shares[0] - b.shares[1]));
  const double discrete = log_rare_overlap_tail(x, a, y, b, n, excess + n * norms / freedom);
  const double in_a = smaller(a.shares[0], a.shares[1]);
  const double in_b = smaller(b.shares[0], b.shares[1]);
  const bool seldom_overlap = n * in_a * in_b < 1 && larger(in_a, in_b) < 0.1;
  return seldom_overlap ? discrete : larger(discrete, log_gamma_tail(excess - half_step, variance, third));
}

}  // namespace ccc::detail
