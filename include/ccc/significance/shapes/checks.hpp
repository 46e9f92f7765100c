// Student's tests that may raise a pair's p-value: among units, and on the shares of counts.
#pragma once

#include <ccc/features/depth/sums.hpp>
#include <ccc/significance/shapes/scored_set.hpp>

namespace ccc::detail {

/// log P(T > t), by the continued fraction of the incomplete beta function.
KOKKOS_INLINE_FUNCTION double log_student_tail(double t, double freedom) {
  if (!(t > 0 && freedom > 0.5)) return 0;
  const double a = smaller(freedom, 1e4) / 2;
  const double x = larger(2 * a / (2 * a + t * t), 1e-300);
  double fraction = 1;
  for (int step = 100; step > 0; --step) {
    const int m = step / 2;
    const double over = step % 2 == 0 ? m * (0.5 - m) : -(a + m) * (a + 0.5 + m);
    fraction = 1 + over * x / ((a + step - 1) * (a + step)) / fraction;
  }
  // Gamma(a + 1/2) / Gamma(a), by its series two steps further up.
  const double ratio =
      sqrt(a + 2) * (1 - 1 / (8 * (a + 2)) + 1 / (128 * (a + 2) * (a + 2))) * a * (a + 1) / ((a + 0.5) * (a + 1.5));
  constexpr double least_for_fraction = 0.5;
  return t < least_for_fraction ? log(0.5 - 0.32 * t)
                                : a * log(x) + log(sqrt((1 - x) / (two_pi / 2)) * ratio / (2 * a * fraction));
}

/// Whether a product of two tested scores holds among the units.
struct UnitTest {
  const Units& units;
  const Design& design;
  const std::uint8_t* kept;  ///< By object, if the pair was scored anew.
  std::int32_t objects;
  double* scratch;

  static std::int64_t scratch_doubles(std::int64_t units, std::int64_t rows, std::int64_t columns) {
    return units == 0 ? 0 : 4 * units + 2 * std::max<std::int64_t>(rows, 1) + std::max<std::int64_t>(columns, 1);
  }

  /// In the direction of `sign`. Against a trait it tests the units' means, and otherwise their sums of products.
  KOKKOS_FUNCTION double log_tail(const Scored& x, std::int32_t x_score, const Scored& y, std::int32_t y_score,
                                  double sign) const {
    struct Sums {
      double objects, x, y, products;
    };
    auto* sums = reinterpret_cast<Sums*>(scratch);
    double* x_fit = scratch + 4 * units.count;
    double* y_fit = x_fit + design.row_count;
    predict(x, x_score, x_fit, y_fit + design.row_count), predict(y, y_score, y_fit, y_fit + design.row_count);
    clear(scratch, 4 * std::int64_t{units.count});
    const auto next = [](const Scored& own, std::int32_t score, std::int32_t object, std::int32_t& place) {
      double value = 0;
      for (; place < own.size && static_cast<std::int32_t>(own.object(place)) == object; ++place) {
        for (std::int32_t k = 0; k < own.stored; ++k)
          value += own.parts[score][k] * static_cast<double>(score_in(own.word(place), k));
      }
      return value;
    };
    for (std::int32_t object = 0, in_x = 0, in_y = 0; object < objects; ++object) {
      const std::int32_t row = design.row_count == 1 ? 0 : design.row_of[object];
      const double a = next(x, x_score, object, in_x) - x_fit[row];
      const double b = next(y, y_score, object, in_y) - y_fit[row];
      Sums& own = sums[units.of_object[object]];
      if (kept == nullptr || kept[object] != 0) own = {own.objects + 1, own.x + a, own.y + b, own.products + a * b};
    }
    const bool has_trait = x.is_trait || y.is_trait;
    double count = 0;
    double means[2] = {};
    double products[3] = {};
    for (const Sums* own = sums; own < sums + units.count; ++own) {
      if (own->objects == 0) continue;
      const double a = has_trait ? own->x / own->objects : own->products;
      const double b = own->y / own->objects;
      ++count, means[0] += a, means[1] += b, products[0] += a * a, products[1] += b * b, products[2] += a * b;
    }
    const double x_squares = larger(products[0] - means[0] * means[0] / count, 1e-12 * products[0]);
    if (!has_trait) return log_student_tail(sign * means[0] * sqrt((count - 1) / count / x_squares), count - 1);
    const double r =
        (products[2] - means[0] * means[1] / count) / sqrt(x_squares * (products[1] - means[1] * means[1] / count));
    const double freedom = count - 1 - units.fitted;
    // Twice the tail, since a few units' means are seldom quite normal.
    return smaller(0.0, log(2.0) + log_student_tail(sign * r * sqrt(freedom / larger(1 - r * r, 1e-12)), freedom));
  }

 private:
  KOKKOS_FUNCTION void predict(const Scored& own, std::int32_t score, double* by_row, double* sums) const {
    clear(sums, design.columns());
    for (std::int32_t k = 0; k < own.stored; ++k) {
      for (std::int32_t column = 0; column < design.columns(); ++column)
        sums[column] += double{own.parts[score][k]} * own.fits[k][column];
    }
    design.whitener.apply_transposed(sums);
    for (std::int32_t row = 0; row < design.row_count; ++row) by_row[row] = design.predict(row, sums);
  }
};

/// Where classes differ in depth, adjusting for it makes markers out of cell size. A true marker also differs in its
/// share of the counts. This is the lesser p-value of Student's and Welch's tests of that.
KOKKOS_INLINE_FUNCTION double log_share_tail(const ScoredTable& of_counts, std::int32_t feature,
                                             const FeatureTable& of_classes, const Scored& members) {
  const KeptValues counts(of_counts.features, of_counts.counts, feature);
  const Feature classes = of_classes[members.feature];
  const std::int32_t highest = of_classes.infos[members.feature].tie_sizes.highest;
  const double inside = members.category < 0 ? highest : classes.cluster_size(0, members.category);
  const double objects[2] = {classes.present - inside, inside};
  double sums[2] = {};
  double squares[2] = {};
  const std::int32_t member =
      score_in(members.word(Scorer::find_place(
                   members, classes.object_at(classes.index_of(
                                members.category < 0 ? classes.present - 1 : classes.starts[members.category])))),
               0);
  for (std::int32_t i = 0; i < counts.size; ++i) {
    const std::uint32_t object = counts.object(i);
    if (!(counts.values[i] > 0) || classes.cell_of[object] == missing_cell) continue;
    const double share = counts.values[i] / of_counts.totals[object];
    const int side = score_in(members.words[object], 0) == member ? 1 : 0;
    sums[side] += share, squares[side] += share * share;
  }
  for (int side = 0; side < 2; ++side) squares[side] -= sums[side] * sums[side] / objects[side];
  const double difference = fabs(sums[1] / objects[1] - sums[0] / objects[0]);
  const double freedom = objects[0] + objects[1] - 2;
  const double pooled = (squares[0] + squares[1]) / freedom * (1 / objects[0] + 1 / objects[1]);
  const double a = squares[0] / (objects[0] * (objects[0] - 1));
  const double b = squares[1] / (objects[1] * (objects[1] - 1));
  const double welch = (a + b) * (a + b) / (a * a / (objects[0] - 1) + b * b / (objects[1] - 1));
  return smaller(0.0, log(2.0) + smaller(log_student_tail(difference / sqrt(pooled), freedom),
                                         log_student_tail(difference / sqrt(a + b), welch)));
}

}  // namespace ccc::detail
