// The evidence of a coefficient between two profiles.
#pragma once

#include <ccc/significance/closed_form/adjusted_tails.hpp>
#include <ccc/significance/closed_form/few_objects.hpp>
#include <ccc/significance/closed_form/profile.hpp>
#include <ccc/significance/closed_form/rare_cluster.hpp>
#include <ccc/significance/closed_form/union.hpp>
#include <ccc/significance/evidence.hpp>

namespace ccc::detail {

/// A cheap ceiling on evidence. A standard normal has -log P(Z > z) < 1.7 + 0.55 z², and a table's tail is heavier than
/// a normal one. Evidence is capped at this for one of the pair's tables, which seldom binds, so that a selection can
/// trust the ceiling and rule most pairs out.
struct NormalBound {
  static constexpr double slope = 0.55;
  double base;
  double excess;
  double variance;

  KOKKOS_FUNCTION NormalBound(const Scale& x, const Scale& y, double objects, double coefficient)
      : base(1.7 + larger(x.leeway, y.leeway)),
        excess(coefficient * objects * (objects - 1) * ari_range(x.share, y.share)),
        variance(x.spread * y.spread) {}

  [[nodiscard]] KOKKOS_FUNCTION double log_chance() const {
    return variance > 0 ? -base - slope * excess * excess / variance : log_of_zero;
  }
};

/// The tables of two profiles on the same objects, at one coefficient.
class PairTables {
 public:
  KOKKOS_FUNCTION PairTables(const Profile& x, const Profile& y, const Grid& grid, double coefficient,
                             const TailScratch& scratch)
      : x_(x),
        y_(y),
        grid_(grid),
        coefficient_(coefficient),
        scratch_(scratch),
        all_(static_cast<double>(choose_two(x.objects))) {}

  /// The chance that a shuffle reaches the coefficient in the table of two partitions, or a lower bound of it that is
  /// above `enough`.
  KOKKOS_FUNCTION double log_tail(const Moments& a, const Moments& b, double enough) {
    if (adjusted_x.table == nullptr) return log_shuffled_tail(a, b, coefficient_);
    const double tail = log_adjusted_tail(adjusted_x, a.index, adjusted_y, b.index, x_.objects, coefficient_);
    if (tail > enough || a.clusters * b.clusters == 4 || smaller(a.outside, b.outside) > most_rare_objects) return tail;
    // With so few objects outside a cluster the table has few outcomes, and the smooth tail understates the chance of
    // the last ones. So the exact tail of a plain shuffle is a floor. It is taken half an object lower, since the
    // adjustment may have raised the coefficient that much.
    return larger(tail, log_shuffled_tail(
                            a, b, coefficient_ * (1 - 0.5 / static_cast<double>(smaller(a.outside, b.outside) + 1))));
  }

  /// The same without an adjustment.
  KOKKOS_FUNCTION double log_shuffled_tail(const Moments& a, const Moments& b, double coefficient) {
    const auto in_a = static_cast<double>(a.together);
    const auto in_b = static_cast<double>(b.together);
    const double expected = in_a * in_b / all_;
    const double reached = expected + coefficient * (in_a * (all_ - in_b) + in_b * (all_ - in_a)) / (2 * all_);
    const double needed = ceil(reached * (1 - 1e-14) - 1e-9);  // whatever the coefficient's rounding
    if (needed > smaller(in_a, in_b)) return log_of_zero;
    if (a.clusters == 2 && b.clusters == 2)
      return log_two_by_two_tail(x_.objects, a.outside, b.outside, static_cast<std::int64_t>(needed));
    // The moments are of ordered pairs, whose count moves in steps of 2.
    const double smooth = log_gamma_tail(2 * (needed - expected) - 1, a.spread * b.spread, a.third_moment(b));
    if (smaller(a.outside, b.outside) > most_rare_objects) return smooth;
    return log_discrete_tail(a, b, static_cast<std::int64_t>(needed), smooth);
  }

  /// The chance that a shuffle reaches the coefficient in any table. It may stop at a lower bound that is above
  /// `enough`.
  KOKKOS_FUNCTION double log_any(double enough) {
    const Moments& widest = y_.moments[y_.widest_place];
    const double likely = log_tail(x_.moments[x_.widest_place], widest, enough);
    if (likely > enough) return likely;
    Union rows;
    for (std::int32_t i = 0; i < x_.partitions; ++i) {
      Union row;
      for (std::int32_t j = 0; j < y_.partitions; ++j) {
        const bool is_known = i == x_.widest_place && j == y_.widest_place;
        const double tail = is_known ? likely : log_tail(x_.moments[i], y_.moments[j], enough);
        if (tail > enough) return tail;
        row.add(tail, distance(y_, j, x_.moments[i]));
      }
      const double in_row = row.finish();
      if (in_row > enough) return in_row;
      rows.add(in_row, distance(x_, i, widest));
    }
    return rows.finish();
  }

  /// By the method of tables these give each table's tail, and the profiles only say how the tables are correlated.
  AdjustedSide adjusted_x{};
  AdjustedSide adjusted_y{};
  bool lacks_scratch = false;  ///< The results are void, since a table needed scratch and there is none.

 private:
  /// How unlike two tables are: that of a partition with the partner, and that of its most similar partition.
  KOKKOS_FUNCTION static double distance(const Profile& profile, std::int32_t place, const Moments& partner) {
    const Moments& own = profile.moments[place];
    return distance_between(own.shared * partner.spread,
                            (own.spread * partner.spread) * (profile.moments[own.nearest].spread * partner.spread));
  }

  /// For a table with few objects outside one of its rows or columns.
  CCC_OUT_OF_LINE KOKKOS_FUNCTION double log_discrete_tail(const Moments& a, const Moments& b, std::int64_t needed,
                                                           double smooth) {
    const Feature x = x_.feature(grid_);
    const Feature y = y_.feature(grid_);
    if (const FewObjects few(x, a); few.can_be_dealt_to(b.clusters)) return few.log_tail(y, b, needed);
    if (const FewObjects few(y, b); few.can_be_dealt_to(a.clusters)) return few.log_tail(x, a, needed);
    // Against a numeric partner the smooth tail is close. It is not if a negative skew shows that the table's outcomes
    // end well before that tail does.
    const bool ends_early =
        a.third[0] * double{b.third[0]} < 0 && 4.0 * a.spread.line * b.spread.line > a.spread * b.spread;
    const auto suits = [&](const Moments& own, const Feature& partner) {
      return own.outside <= most_rare_objects && (ends_early || (partner.is_categorical && own.clusters == 2));
    };
    if (!suits(a, y) && !suits(b, x)) return smooth;
    lacks_scratch = scratch_.weights == nullptr;
    if (lacks_scratch) return 0;
    const bool is_in_x = suits(a, y);
    const Moments& rare = is_in_x ? a : b;
    const double tail = log_rare_cluster_tail(rare.outside, is_in_x ? y : x, is_in_x ? b : a, needed, scratch_);
    // Several rare clusters keep fewer pairs together than one would, so for them that is an upper bound.
    return rare.clusters == 2 ? tail : smaller(tail, smooth);
  }

  const Profile& x_;
  const Profile& y_;
  const Grid& grid_;
  double coefficient_;
  TailScratch scratch_;
  double all_;
};

/// The least that a p-value of the coefficient can be.
KOKKOS_INLINE_FUNCTION double log_least_chance(const Profile& x, const Profile& y, double coefficient) {
  return larger(NormalBound(x.widest, y.widest, x.objects, coefficient).log_chance(),
                NormalBound(x.first, y.first, x.objects, coefficient).log_chance());
}

/// Evidence that is less than `wanted` may come as an upper bound that is less too. The result is NaN if it takes the
/// `scratch` of log_rare_cluster_tail, and that is null.
KOKKOS_INLINE_FUNCTION double pair_evidence(const Profile& x, const Profile& y, const Grid& grid, double coefficient,
                                            const TailScratch& scratch, double wanted = 0,
                                            const AdjustedSide& of_x = {}, const AdjustedSide& of_y = {}) {
  if (coefficient <= 0 || x.partitions == 0 || y.partitions == 0) return 0;
  // Every shuffle gives the same coefficient.
  if (is_trivial(x.moments->clusters, x.objects) || is_trivial(y.moments->clusters, y.objects)) return 0;
  const double bound = log_least_chance(x, y, coefficient);
  const double enough = -log_of_ten * below_rounding(wanted);
  if (bound > enough) return evidence_of_log(bound);
  const bool is_swapped = y.signature < x.signature;  // so that the features' order changes no bit
  PairTables tables(is_swapped ? y : x, is_swapped ? x : y, grid, coefficient, scratch);
  tables.adjusted_x = is_swapped ? of_y : of_x;
  tables.adjusted_y = is_swapped ? of_x : of_y;
  const double log_p = tables.log_any(enough);
  return tables.lacks_scratch ? not_a_number : evidence_of_log(larger(bound, log_p));
}

}  // namespace ccc::detail
