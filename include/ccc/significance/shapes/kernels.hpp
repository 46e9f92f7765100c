// The kernels of the shapes: one that bounds the evidence of all pairs in a panel, and one that finds that of a pair.
#pragma once

#include <ccc/counting/simd/instruction_sets.hpp>
#include <ccc/significance/evidence.hpp>
#include <ccc/significance/shapes/pair_test.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

inline constexpr double coefficient_share = 0.15;                   // of the joint test's weight
inline constexpr double coefficient_handicap = 0.8239087409443188;  // -log10 of that

inline constexpr int most_products = 8;

/// Scores on the design that has only a mean, with room for their fits and moments.
struct MeanScored {
  Scored own;
  float floats[most_stored + 2 * score_count];

  KOKKOS_FUNCTION void point_to_floats() {
    for (int k = 0; k < most_stored; ++k) own.fits[k] = floats + k;
    own.moments = floats + most_stored;
  }

  KOKKOS_FUNCTION void describe(std::int32_t objects, bool has_parts) {
    double scratch[32];
    const SoloWorker worker;
    const MeanDesign mean(objects);
    const ScoreFitter<SoloWorker> fitter(worker, mean.design, own, scratch);
    fitter.find_fits();
    has_parts ? fitter.find_moments() : find_parts(worker, own, 1);
  }
};

/// All features without ties have the same scores on so many objects, in some order.
struct WriteUntied {
  const Quantiles* quantiles;
  MeanScored* untied;

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const auto objects = static_cast<std::int32_t>(item);
    if (objects < 3) return;
    MeanScored& all = untied[item];
    all.own = {.words = reinterpret_cast<std::uint32_t*>(scratch),
               .size = objects,
               .stored = most_stored,
               .log_floor = static_cast<float>(-log_factorial(objects))};
    for (std::int32_t i = 0; i < objects; ++i)
      all.own.words[i] = quantiles->words[(2 * std::uint64_t(i) + 1) * Quantiles::step(objects) >> 32];
    all.point_to_floats();
    all.describe(objects, false), all.describe(objects, true);
  }
};

/// Two scored sets, and what their pairs' tests share.
struct ShapeSides {
  ScoredTable x;
  ScoredTable y;
  const Quantiles* quantiles;
  Design design;  ///< Without a rank if there is no adjustment.
  NullWidth width;
  Units units;
  std::int32_t min_objects;
  bool is_joint;
  const MeanScored* untied = nullptr;  ///< By the number of objects, if they are worth storing.
  /// By pair of the block, if panels have run. With a `plane`, that many floats apart lie all of its products.
  /// Otherwise it has the one of two one-sided features, or else its log_least.
  float* screened = nullptr;
  std::int64_t plane = 0;

  [[nodiscard]] KOKKOS_FUNCTION float& product(std::int64_t slot, int a, int b) const {
    return screened[slot + plane * (b == 0 ? a : a == 0 ? 3 + b : 7)];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t objects() const { return x.features.objects; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_gaps(std::int32_t a, std::int32_t b) const {
    return smaller(x.features.infos[a].present, y.features.infos[b].present) < objects();
  }
  [[nodiscard]] KOKKOS_FUNCTION ShapeNull null(std::int32_t a, std::int32_t b, std::int32_t count) const {
    return {1.0 * count, larger(1.0, 1.0 * count - larger(design.rank, 1)), width(a, b)};
  }
};

/// Raises the ceilings of a panel's pairs to what their shapes may reach.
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
      bool is_kept = false;
      for (std::int32_t i = sides.x.firsts[x]; i < sides.x.firsts[x + 1]; ++i) {
        for (std::int32_t j = sides.y.firsts[y]; j < sides.y.firsts[y + 1]; ++j) {
          const Scored& a = sides.x.scored[i];
          const Scored& b = sides.y.scored[j];
          const auto product = [&](int s, int t) -> double {
            if (s >= a.stored || t >= b.stored) return 0;
            const auto own = static_cast<float>(panel(smaller(s, 2), a.layer_rows[smaller(s, 2)] + s / 3, smaller(t, 2),
                                                      b.layer_rows[smaller(t, 2)] + t / 3));
            if (sides.plane > 0 || a.stored + b.stored == 2) sides.product(slot, s, t) = own, is_kept = true;
            return own;
          };
          const ShapePair shapes(a, b, product, sides.null(x, y, sides.objects()));
          if ((sides.is_joint && a.is_classes && b.is_classes) || !a.is_defined() || !b.is_defined()) continue;
          is_tested = is_complete;
          least = smaller(least, shapes.log_least());
        }
      }
      if (!is_kept) sides.screened[slot] = static_cast<float>(least * (1 + 1e-6));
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

  /// For two features' words, the kept objects, their ties, and the rest of the two.
  KOKKOS_FUNCTION static std::int64_t rescoring_doubles(std::int64_t objects) {
    return objects + 1 + divide_up(objects, 8) + TieList::scratch_doubles(objects) + 2 * sizeof(MeanScored) / 8;
  }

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
  /// A pair with gaps and no adjustment is scored anew on its common objects. Returns whether it has its moments too.
  KOKKOS_FORCEINLINE_FUNCTION bool rescore(MeanScored& anew, const Scored& whole, const FeatureTable& table,
                                           const std::uint8_t* kept, std::int32_t common, double* words,
                                           double* ties) const {
    const Scorer scorer(sides.quantiles, table, whole.feature, kept, common);
    const bool is_stored = sides.untied != nullptr && scorer.is_untied(whole);
    Scored& own = anew.own = is_stored ? sides.untied[common].own : whole;
    own.words = reinterpret_cast<std::uint32_t*>(words), own.size = table.objects, own.is_trait = whole.is_trait;
    is_stored ? scorer.write_untied(own) : scorer.write(SoloWorker{}, own, ties);
    if (!is_stored) anew.point_to_floats(), anew.describe(common, false);
    return is_stored;
  }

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
    auto* anew = reinterpret_cast<MeanScored*>(
        scratch + (is_rescored ? rescoring_doubles(objects) - 2 * sizeof(MeanScored) / 8 : 0));
    for (std::int32_t k = 0; k < count; ++k) {
      const Scored* wholes[2] = {sides.x.scored + sides.x.firsts[x] + k % x_count,
                                 sides.y.scored + sides.y.firsts[y] + k / x_count};
      const Scored& a = is_rescored ? anew[0].own : *wholes[0];
      const Scored& b = is_rescored ? anew[1].own : *wholes[1];
      bool has_moments[2] = {true, true};
      ScoreProducts products;
      const bool is_screened = !is_rescored && count == 1 && sides.screened != nullptr;
      const bool is_kept = is_screened && (sides.plane > 0 || a.stored + b.stored == 2);
      if (is_screened && !is_kept && a.is_defined() && b.is_defined() &&
          sides.screened[block.place(i)] > -least * log_of_ten)
        return {.shape = {}, .evidence = 0, .is_exact = false, .is_tested = true};
      if (!is_kept) {
        simd::with_vectors([&] {
          for (int side = 0; side < 2 && is_rescored; ++side)
            has_moments[side] =
                rescore(anew[side], *wholes[side], (side == 0 ? sides.x : sides.y).features, kept, common,
                        scratch + side * divide_up(objects, 2), scratch + objects + 1 + divide_up(objects, 8));
          products = multiply_scored(a, b, design.columns());
        });
      }
      if (!a.is_defined() || !b.is_defined()) continue;
      ++tests;
      found.is_tested = !(sides.is_joint && a.is_classes && b.is_classes);
      const auto product = [&](int s, int t) -> double {
        return s >= a.stored || t >= b.stored ? 0
               : is_kept                      ? sides.product(block.place(i), s, t)
                                              : static_cast<float>(products.of[s][t]);
      };
      const ShapePair shapes(a, b, product, null);
      if (const double own = shapes.log_least(); least > 0 && (!found.is_tested || own > -least * log_of_ten)) {
        bound = smaller(bound, own), found.is_exact = false;
        continue;
      }
      for (int side = 0; side < 2; ++side) {
        if (!has_moments[side]) anew[side].describe(common, true);
      }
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
