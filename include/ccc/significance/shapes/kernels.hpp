// The kernels of the shapes: one that bounds the evidence of all pairs in a panel, and one that finds that of a pair.
#pragma once

#include <ccc/counting/simd/instruction_sets.hpp>
#include <ccc/significance/evidence.hpp>
#include <ccc/significance/shapes/pair_test.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

inline constexpr double coefficient_share = 0.15;                   // of the joint test's weight
inline constexpr double coefficient_handicap = 0.8239087409443188;  // -log10 of that

/// The stored products that a pair's shapes need, by their scores of x and y.
inline constexpr int most_products = 8;
KOKKOS_FORCEINLINE_FUNCTION constexpr Kokkos::pair<int, int> product_at(int i) {
  return i < 4   ? Kokkos::pair<int, int>(i % 2, i / 2)
         : i < 6 ? Kokkos::pair<int, int>(i - 2, 0)
                 : Kokkos::pair<int, int>(0, i - 4);
}

/// Two scored sets, and what their pairs' tests share.
struct ShapeSides {
  ScoredTable x;
  ScoredTable y;
  const Quantile* quantiles;
  Design design;  ///< Without a rank if there is no adjustment.
  NullWidth width;
  Units units;
  std::int32_t min_objects;
  bool is_joint;
  float* products = nullptr;  ///< By product and pair of the block, where panels have found them.
  std::int64_t block_pairs = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t objects() const { return x.features.objects; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_gaps(std::int32_t a, std::int32_t b) const {
    return smaller(x.features.infos[a].present, y.features.infos[b].present) < objects();
  }
  [[nodiscard]] KOKKOS_FUNCTION ShapeNull null(std::int32_t a, std::int32_t b, std::int32_t count) const {
    return {1.0 * count, larger(1.0, 1.0 * count - larger(design.rank, 1)), width(a, b)};
  }

  /// Calls visit(i, score of x, score of y) for the products that two scored features have.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void each_product(const Scored& a, const Scored& b, const Visit& visit) {
    const int count = a.stored + b.stored == 2 ? 1 : a.is_smooth() && b.is_smooth() ? most_products : 4;
    for (int i = 0; i < most_products; ++i) {
      if (i < count && product_at(i).first < a.stored && product_at(i).second < b.stored)
        visit(i, product_at(i).first, product_at(i).second);
    }
  }
};

/// Keeps a panel's products, and raises its pairs' ceilings to what their shapes may reach.
struct ScreenShapes {
  ShapeSides sides;
  ScorePanel panel;
  float* ceilings;
  bool has_gaps;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    panel.each(row, first, last, [&](std::int64_t slot, std::int32_t x, std::int32_t y) {
      const bool is_complete = !has_gaps || !sides.has_gaps(x, y);
      double least = is_complete || sides.design.rank > 0 ? 0 : log_of_zero;
      bool is_tested = false;
      for (std::int32_t i = sides.x.firsts[x]; i < sides.x.firsts[x + 1]; ++i) {
        for (std::int32_t j = sides.y.firsts[y]; j < sides.y.firsts[y + 1]; ++j) {
          const Scored& a = sides.x.scored[i];
          const Scored& b = sides.y.scored[j];
          ScoreProducts products;
          ShapeSides::each_product(a, b, [&](int which, int s, int t) {
            const auto product = static_cast<float>(panel(smaller(s, 2), a.layer_rows[smaller(s, 2)] + s / 3,
                                                          smaller(t, 2), b.layer_rows[smaller(t, 2)] + t / 3));
            products.of[s][t] = sides.products[which * sides.block_pairs + slot] = product;
          });
          if ((sides.is_joint && a.is_classes && b.is_classes) || !a.is_defined() || !b.is_defined()) continue;
          is_tested = is_complete;
          least = smaller(least, ShapePair(a, b, products, sides.null(x, y, sides.objects())).log_least());
        }
      }
      if (ceilings == nullptr) return;
      const float own = ceiling_of_log(least);
      ceilings[slot] = sides.is_joint ? larger(own, ceilings[slot] - (is_tested ? 0.82F : 0)) : own;
    });
  }
};

/// Stands in for the coefficients where none are computed: 0, or NaN for a pair that is undefined.
struct MarkUndefined {
  ShapeSides sides;
  Block block;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const auto is_defined = [](const ScoredTable& table, std::int32_t i) {
      return table.firsts[i] < table.firsts[i + 1];
    };
    block.cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
      const std::int32_t common = sides.has_gaps(x, y)
                                      ? common_objects(sides.x.features[x], sides.y.features[y], sides.objects())
                                      : sides.objects();
      if (!is_defined(sides.x, x) || !is_defined(sides.y, y) || common < sides.min_objects)
        block.results.doubles()[i] = not_a_number;
    });
  }
};

/// What the shapes say of a pair, until its coefficient is tested.
struct Finding {
  PairShape shape;
  double evidence = not_a_number;
  double log_share_p = log_of_zero;
  bool is_exact = true;   ///< Or else the evidence is a bound, which is under what is wanted.
  bool is_clear = false;  ///< A shape has p < 0.001.
  bool is_tested = false;
};

struct FindShapes {
  ShapeSides sides;
  Block block;
  const double* wanted;
  Finding* findings;
  double* needed;     ///< Of the coefficient's own evidence, to matter.
  bool is_last_step;  ///< The coefficient has its evidence, or gets none.

  static std::int64_t rescoring_doubles(std::int64_t objects) { return objects + divide_up(objects, 8) + 64; }

  KOKKOS_FUNCTION void operator()(std::int64_t i, double* scratch) const {
    const double least = wanted == nullptr ? 0 : larger(0.0, below_rounding(wanted[i]));
    const bool is_open = !is_nan(block.results.doubles()[i]) && (wanted == nullptr || wanted[i] != out_of_reach);
    Finding found = sides.is_joint && is_last_step ? findings[i] : is_open ? find(i, least, scratch) : Finding{};
    const double handicap = found.is_tested ? coefficient_handicap : 0;
    if (!is_last_step) {
      findings[i] = found;
      needed[i] = !is_open ? out_of_reach : (found.is_tested ? larger(least, found.evidence) : least) + handicap;
      return;
    }
    const double own = sides.is_joint && is_open ? block.results.evidence[i] - handicap : -1;
    if (is_open && sides.is_joint && (!found.is_tested || own > found.evidence)) {
      if (!found.is_exact && own >= least) found = find(i, 0, scratch);
      if (!found.is_clear || !found.is_tested) found.shape.shape = Shape::clusters;
      found.evidence = own;
    }
    if (found.log_share_p > -3 * log_of_ten) found.evidence = smaller(found.evidence, -found.log_share_p / log_of_ten);
    block.results.evidence[i] = is_nan(found.evidence) ? not_a_number : evidence_at(evidence_step(found.evidence));
    if (block.results.shapes != nullptr) block.results.shapes[i] = found.shape;
  }

 private:
  /// A pair with gaps and no adjustment is scored anew on its common objects.
  struct Rescored {
    Scored own;
    float floats[most_stored + 2 * score_count];
    double scratch[32];

    KOKKOS_FORCEINLINE_FUNCTION void score(const Scored& whole, const Scorer& scorer, const Design& design,
                                           double* words, std::int32_t objects) {
      own = {.words = reinterpret_cast<std::uint32_t*>(words),
             .size = objects,
             .feature = whole.feature,
             .category = whole.category,
             .fits = {floats, floats + 1, floats + 2, floats + 3},
             .moments = floats + most_stored,
             .is_trait = whole.is_trait};
      scorer.write(own);
      ScoreFitter(design, own, scratch).find_fits();
      find_parts(own, 1);
    }
  };

  KOKKOS_FUNCTION Finding find(std::int64_t i, double least, double* scratch) const {
    const PairIndex pair = block.cursor.pair(i);
    const auto x = static_cast<std::int32_t>(pair.x);
    const auto y = static_cast<std::int32_t>(pair.y);
    const std::int32_t objects = sides.objects();
    const bool has_gaps = sides.has_gaps(x, y);
    const bool is_rescored = has_gaps && sides.design.rank == 0;
    auto* kept = is_rescored ? reinterpret_cast<std::uint8_t*>(scratch + objects + 1) : nullptr;
    const std::int32_t common = has_gaps ? find_common(x, y, kept) : objects;
    if (common < sides.design.rank + 3 && has_gaps) return {};
    ShapeNull null = sides.null(x, y, is_rescored ? common : objects);
    if (has_gaps && !is_rescored) {
      null.overlap =
          shared_gaps_factor(objects, sides.x.features.infos[x].present, sides.y.features.infos[y].present, common);
      null.freedom = objects * (1 - 1.0 * sides.design.rank / common), null.common = common;
    }
    const MeanDesign mean(is_rescored ? common : objects);
    const Design& design = sides.design.rank > 0 ? sides.design : mean.design;
    const UnitTest among{sides.units, design, kept, objects, scratch + (is_rescored ? rescoring_doubles(objects) : 0)};
    const std::int32_t x_count = sides.x.firsts[x + 1] - sides.x.firsts[x];
    const std::int32_t count = x_count * (sides.y.firsts[y + 1] - sides.y.firsts[y]);
    Finding found;
    Verdict best{.log_p = HUGE_VAL};
    double bound = 0;
    std::int32_t tests = 0;
    const Scored* winners[2] = {};
    for (std::int32_t k = 0; k < count; ++k) {
      const Scored* wholes[2] = {sides.x.scored + sides.x.firsts[x] + k % x_count,
                                 sides.y.scored + sides.y.firsts[y] + k / x_count};
      Rescored anew[2];
      const Scored& a = is_rescored ? anew[0].own : *wholes[0];
      const Scored& b = is_rescored ? anew[1].own : *wholes[1];
      ScoreProducts products;
      if (is_rescored || count > 1 || sides.products == nullptr) {
        simd::with_vectors([&] {
          for (int side = 0; side < 2 && is_rescored; ++side)
            anew[side].score(
                *wholes[side],
                Scorer(sides.quantiles, (side == 0 ? sides.x : sides.y).features, side == 0 ? x : y, kept, common),
                design, scratch + side * divide_up(objects, 2), objects);
          const ScoreProducts all = multiply_scored(a, b, design.columns());
          ShapeSides::each_product(a, b,
                                   [&](int, int s, int t) { products.of[s][t] = static_cast<float>(all.of[s][t]); });
        });
      } else {
        ShapeSides::each_product(a, b, [&](int which, int s, int t) {
          products.of[s][t] = sides.products[which * sides.block_pairs + block.place(i)];
        });
      }
      if (!a.is_defined() || !b.is_defined()) continue;
      ++tests;
      found.is_tested = !(sides.is_joint && a.is_classes && b.is_classes);
      const ShapePair shapes(a, b, products, null);
      if (const double own = shapes.log_least(); least > 0 && (!found.is_tested || own > -least * log_of_ten)) {
        bound = smaller(bound, own), found.is_exact = false;
        continue;
      }
      for (int side = 0; side < 2 && is_rescored; ++side)
        ScoreFitter(design, anew[side].own, anew[side].scratch).find_moments();
      Verdict own = shapes.judge(design.columns(), sides.units.count > 0 ? &among : nullptr);
      own.shape.category = b.category >= 0 ? b.category : a.category;
      if (own.log_p < best.log_p) best = own, winners[0] = wholes[0], winners[1] = wholes[1];
    }
    if (tests == 0) return {};
    const double log_p = smaller(bound, best.log_p) + log(tests / (sides.is_joint ? 1 - coefficient_share : 1));
    found.evidence = larger(0.0, -log_p / log_of_ten);
    found.shape = best.shape;
    found.is_clear = best.log_own_p < -3 * log_of_ten;
    for (int side = 0; side < 2 && winners[0] != nullptr; ++side) {
      const ScoredTable& of_counts = side == 0 ? sides.x : sides.y;
      const ScoredTable& of_classes = side == 0 ? sides.y : sides.x;
      const Scored& members = *winners[1 - side];
      const bool is_class = members.category >= 0 || (members.is_classes && of_classes.totals == nullptr);
      if (of_counts.counts != nullptr && winners[side]->category < 0 && is_class &&
          !of_classes.features.infos[members.feature].is_sparse())
        found.log_share_p = log_share_tail(of_counts, winners[side]->feature, of_classes.features, members);
    }
    return found;
  }

  /// Marks them in `kept`, if that is given.
  KOKKOS_FUNCTION std::int32_t find_common(std::int32_t x, std::int32_t y, std::uint8_t* kept) const {
    const Feature both[2] = {sides.x.features[x], sides.y.features[y]};
    std::int32_t common = sides.objects();
    if (kept == nullptr) return common_objects(both[0], both[1], common);
    memset(kept, 1, common);
    for (const Feature& own : both) {
      for (std::int32_t i = 0; i < sides.objects() - own.present; ++i)
        common -= kept[own.missing_object(i)], kept[own.missing_object(i)] = 0;
    }
    return common;
  }
};

}  // namespace ccc::detail
