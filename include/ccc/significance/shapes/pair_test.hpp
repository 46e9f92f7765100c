// The shapes of two scored features: their correlations, a cheap bound on their evidence, and their tails.
#pragma once

#include <ccc/significance/shapes/checks.hpp>
#include <ccc/types/shapes.hpp>

namespace ccc::detail {

/// The products that are tested, in the order of the shapes. Each has one weight, and its opposite perhaps another.
struct ShapeTerm {
  Score x;
  Score y;
  Shape positive;
  Shape negative;
  double weight;
};

inline constexpr int term_count = 12;

KOKKOS_INLINE_FUNCTION constexpr ShapeTerm shape_term(int i) {
  constexpr Shape none = Shape::none;
  constexpr ShapeTerm all[term_count] = {
      {line_score, line_score, Shape::rising, Shape::falling, 8},
      {bowl_score, line_score, Shape::y_dips, Shape::y_peaks, 1},
      {line_score, bowl_score, Shape::x_dips, Shape::x_peaks, 1},
      {high_score, high_score, Shape::both_high, none, 5},
      {low_score, low_score, Shape::both_low, none, 1},
      {high_score, low_score, Shape::high_x_low_y, none, 1},
      {low_score, high_score, Shape::low_x_high_y, none, 1},
      {bowl_score, bowl_score, Shape::cross, Shape::ring, 1},
      {wave_3, line_score, none, none, 0},  // with the first two, these make the chi-square of `y waves`
      {wave_4, line_score, none, none, 0},
      {line_score, wave_3, none, none, 0},
      {line_score, wave_4, none, none, 0}};
  return all[i];
}

inline constexpr double wave_weight = 2;

/// The best shape of a pair.
struct Verdict {
  double log_p = 1;      ///< Over its share of the weights.
  double log_own_p = 0;  ///< As it is.
  PairShape shape{};
};

/// What decides a pair's null, beside its scores' moments.
struct ShapeNull {
  double objects;  ///< Over which the scores have their length.
  double freedom;
  double slack;
  double overlap = 1;  ///< See shared_gaps_factor.
  double common = 0;   ///< If gaps were filled: the objects that both features have.
};

class ShapePair {
 public:
  /// product(a, b) is that of two stored scores.
  CCC_TAKES_HOST_LAMBDAS
  template <class Product>
  KOKKOS_FORCEINLINE_FUNCTION ShapePair(const Scored& x, const Scored& y, const Product& product, const ShapeNull& null)
      : x_(x), y_(y), null_(null), has_waves_(x.is_smooth() && y.is_smooth()) {
    const double lines = product(0, 0);
    r_[0] = x.parts[line_score][0] * lines * y.parts[line_score][0];
    if (x.stored + y.stored == 2) return;
    const double p[2][2] = {{lines, product(0, 1)}, {product(1, 0), product(1, 1)}};
    const auto of = [&](Score a, Score b) {
      const float* u = x.parts[a];
      const float* v = y.parts[b];
      return u[0] * (p[0][0] * v[0] + p[0][1] * v[1]) + u[1] * (p[1][0] * v[0] + p[1][1] * v[1]);
    };
    r_[1] = of(bowl_score, line_score), r_[2] = of(line_score, bowl_score), r_[3] = of(high_score, high_score),
    r_[4] = of(low_score, low_score);
    r_[5] = of(high_score, low_score), r_[6] = of(low_score, high_score), r_[7] = of(bowl_score, bowl_score);
    if (!has_waves_) return;
    const double of_x[most_stored] = {lines, p[1][0], product(2, 0), product(3, 0)};
    const double of_y[most_stored] = {lines, p[0][1], product(0, 2), product(0, 3)};
    const auto wave = [](const float* u, const double* all) {
      return (u[0] * all[0] + u[1] * all[1]) + (u[2] * all[2] + u[3] * all[3]);
    };
    r_[8] = wave(x.parts[wave_3], of_x) * y.parts[line_score][0],
    r_[9] = wave(x.parts[wave_4], of_x) * y.parts[line_score][0];
    r_[10] = wave(y.parts[wave_3], of_y) * x.parts[line_score][0],
    r_[11] = wave(y.parts[wave_4], of_y) * x.parts[line_score][0];
  }

  /// Under the verdict's log_p, without a logarithm or the moments.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double log_least() const {
    const double scale = most_scale();
    double squared = scale * r_[0] * r_[0];
    if (is_students()) squared *= null_.freedom / larger(null_.freedom - squared, 1 / null_.freedom);
    constexpr double log_of_16 = 2.77, log_of_30 = 3.4, log_of_8 = 2.08, log_of_5 = 1.61, log_of_2 = 0.7;
    const double total = x_.has_bowl() && y_.has_bowl() ? log_of_30 : log_of_16;
    double least = log_normal_bound(squared) - log_of_8;
    if (x_.stored + y_.stored > 2) {
      const double others =
          larger(larger(larger(fabs(r_[1]), fabs(r_[2])), larger(r_[4], r_[5])), larger(r_[6], fabs(r_[7])));
      least = smaller(least, smaller(log_normal_bound(scale * others * others),
                                     log_normal_bound(scale * r_[3] * larger(r_[3], 0.0)) - log_of_5));
      const double waves = scale * (r_[0] * r_[0] + larger(r_[1] * r_[1] + r_[8] * r_[8] + r_[9] * r_[9],
                                                           r_[2] * r_[2] + r_[10] * r_[10] + r_[11] * r_[11]));
      if (has_waves_) least = smaller(least, smaller(2.0, waves / 7) - waves / 2 - log_of_2);
    }
    return total + larger(least, log_floor() - log_of_8);
  }

  /// `among` is null without units.
  KOKKOS_FUNCTION Verdict judge(std::int32_t columns, const UnitTest* among) const {
    Verdict best{.log_p = HUGE_VAL,
                 .shape = {.trend = rint(1e6 * larger(-1.0, smaller(r_[0] * trend_factor(), 1.0))) / 1e6 + 0.0}};
    const auto offer = [&](Shape shape, double log_p, double log_weight) {
      log_p = larger(log_p, log_floor());
      if (log_p - log_weight < best.log_p) best = {log_p - log_weight, log_p, {best.shape.trend, shape}};
    };
    const double scale = most_scale();
    for (int i = 0; i < 8; ++i) {
      const ShapeTerm term = shape_term(i);
      const Shape shape = r_[i] >= 0 ? term.positive : term.negative;
      const double log_weight = term.weight == 1 ? 0 : log(term.weight);
      if (i > 0 &&
          (shape == Shape::none || r_[i] == 0 || log_normal_bound(scale * r_[i] * r_[i]) - log_weight > best.log_p))
        continue;
      const double sign = r_[i] >= 0 ? 1 : -1;
      const double wide = width(term, columns);
      double squared = squared_z(i, wide);
      if (i == 0 && is_students()) squared = students(squared);
      const double variance = null_.objects * wide;
      // The fits of rare features' cubes are noisy, so one shared object never weighs less than without covariates.
      const double least_third = sign * x_.skews[term.x] * y_.skews[term.y] * variance / null_.slack;
      const double skew =
          larger(sign * null_.overlap * moment(term, 1, columns), least_third) / (variance * sqrt(variance));
      constexpr double least_skew = 1e-5;  // a shorter tail than the normal is not relied on
      double log_p = larger(log_pearson_tail(sqrt(squared), 1, larger(skew, least_skew)), log_normal_bound(squared));
      if (among != nullptr && log_p - log_weight < best.log_p)
        log_p = larger(log_p, among->log_tail(x_, term.x, y_, term.y, sign));
      offer(shape, log_p, log_weight);
    }
    for (int side = 0; side < 2 && has_waves_; ++side) {
      const int terms[4] = {0, 1 + side, 8 + 2 * side, 9 + 2 * side};
      double sum = 0;
      for (const int i : terms) sum += scale * r_[i] * r_[i] / 2;
      if (log1p(sum) - sum - log(wave_weight) > best.log_p) continue;
      sum = 0;
      for (const int i : terms) {
        const ShapeTerm term = shape_term(i);
        const double log_p = among == nullptr ? 0 : among->log_tail(x_, term.x, y_, term.y, r_[i] >= 0 ? 1 : -1);
        const double z = among == nullptr ? HUGE_VAL : normal_score(smaller(0.5, exp(larger(log_p, -700.0))));
        sum += smaller(squared_z(i, width(term, columns)), z * z) / 2;
      }
      offer(side == 0 ? Shape::y_waves : Shape::x_waves, log1p(sum) - sum, log(wave_weight));
    }
    const bool has_bowls = x_.has_bowl() && y_.has_bowl();
    best.log_p += log((has_bowls ? 30 : x_.has_bowl() || y_.has_bowl() ? 18 : 16) + (has_waves_ ? 2 * wave_weight : 0));
    return best;
  }

 private:
  /// Under the normal tail of a z with this square, and so under any longer one.
  KOKKOS_FORCEINLINE_FUNCTION static double log_normal_bound(double squared) { return -1.8 - 0.55 * squared; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double log_floor() const { return larger(x_.log_floor, y_.log_floor); }

  /// A correlation is bounded, so the tail of two lines is Student's.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_students() const {
    return (x_.is_smooth() || y_.is_smooth()) && null_.common == 0;
  }

  /// The square of a normal z with that tail. Few objects have few arrangements, which crowd near a correlation of 1.
  [[nodiscard]] KOKKOS_FUNCTION double students(double squared) const {
    const double most = larger(0.0, 1 - 1.5 / (null_.freedom * null_.freedom));
    return -larger(null_.freedom - 1.5, 0.0) * log1p(-most * smaller(squared / null_.freedom, 1.0));
  }

  /// From the square of a correlation to the most that that of its z can be.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double most_scale() const {
    return null_.freedom / (null_.slack * larger(0.5, 0.9999 - double{x_.unevenness} * y_.unevenness));
  }

  [[nodiscard]] KOKKOS_FUNCTION double moment(const ShapeTerm& term, int power, std::int64_t columns) const {
    return dot_reals(x_.moments + (2 * term.x + power) * columns, y_.moments + (2 * term.y + power) * columns,
                     static_cast<std::int32_t>(columns));
  }

  /// A null is wider where both scores vary most on the same objects.
  [[nodiscard]] KOKKOS_FUNCTION double width(const ShapeTerm& term, std::int32_t columns) const {
    return null_.slack * null_.overlap * larger(0.5, moment(term, 0, columns) / null_.objects);
  }

  /// With filled gaps the scores on the common objects are not known in advance, which lengthens the tail.
  [[nodiscard]] KOKKOS_FUNCTION double squared_z(int i, double wide) const {
    const double squared = r_[i] * r_[i] * null_.freedom / wide;
    return null_.common == 0 ? squared : squared / (1 + squared / (2 * null_.common));
  }

  [[nodiscard]] KOKKOS_FUNCTION double trend_factor() const {
    return null_.common == 0 ? 1 : sqrt(null_.objects / (null_.common * null_.overlap));
  }

  const Scored& x_;
  const Scored& y_;
  ShapeNull null_;
  bool has_waves_;
  double r_[term_count] = {};
};

}  // namespace ccc::detail
