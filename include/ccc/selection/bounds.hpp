// Rules out the pairs that fail a bound on a correlation. Each of three steps takes those that the one before leaves in
// doubt: a product of 8-bit scores, a dot product in doubles, and the exact formula.
#pragma once

#include <ccc/counting/product/score_panels.hpp>
#include <ccc/selection/correlations.hpp>
#include <ccc/selection/filter.hpp>
#include <ccc/types/selection.hpp>

namespace ccc::detail {

struct Bound {
  Correlation kind;
  double low;
  double high;

  [[nodiscard]] KOKKOS_FUNCTION bool holds(double correlation) const {
    return fabs(correlation) >= low && fabs(correlation) <= high;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool surely_fails(const Estimate& estimate) const {
    return fabs(estimate.value) + estimate.error < low || fabs(estimate.value) - estimate.error > high;
  }
};

inline std::vector<Bound> bounds_of(const Selection& selection) {
  std::vector<Bound> bounds;
  const auto add = [&](Correlation kind, std::optional<double> low, std::optional<double> high) {
    if (low || high) bounds.push_back({.kind = kind, .low = low.value_or(0), .high = high.value_or(1)});
  };
  add(Correlation::pearson, selection.min_pearson, selection.max_pearson);
  add(Correlation::spearman, selection.min_spearman, selection.max_spearman);
  return bounds;
}

/// How a feature's scores were rounded to 8 bits.
struct Rounding {
  float step;
  float length;  ///< Of the scores, as a vector. NaN for a feature that has none.
  float error;   ///< The length of what rounding has lost.
};

struct RoundScores {
  Scores from;
  std::int8_t* bytes;
  float* fits;
  ScoreRow* rows;
  Rounding* roundings;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item);
    const Feature feature = from.table[index];
    const bool has_scores = !is_nan(*from.offsets_of(index));
    const std::int32_t size = !has_scores ? 0 : feature.cell_of == nullptr ? feature.sparse.size : from.table.objects;
    const double* scores = from.of(index);
    std::int8_t* own = bytes + from.table.infos[index].first_index;
    double step = 0;
    double squares = 0;
    double lost = 0;
    for (std::int32_t i = 0; i < size; ++i)
      step = larger(step, fabs(scores[i]) / 127), squares += scores[i] * scores[i];
    for (std::int32_t i = 0; i < size; ++i) {
      own[i] = static_cast<std::int8_t>(rint(scores[i] / step));
      lost += (scores[i] - own[i] * step) * (scores[i] - own[i] * step);
    }
    for (std::int32_t i = 0; i < from.width; ++i)
      fits[item * from.width + i] = has_scores ? static_cast<float>(from.offsets_of(index)[i] / step) : 0;
    rows[item] = {.bytes = own, .objects = feature.sparse.objects, .size = size};
    constexpr double floats_lose = 1e-5;
    roundings[item] = {.step = static_cast<float>(step),
                       .length = static_cast<float>(has_scores ? sqrt(squares) : not_a_number),
                       .error = static_cast<float>(sqrt(lost) + floats_lose * sqrt(squares))};
  }
};

struct ScreenPanel {
  ScorePanel panel;
  Route route;
  Bound bound;
  const Rounding* x;
  const Rounding* y;
  float* ceilings;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    panel.each(row, first, last, [&](std::int64_t slot, std::int32_t i, std::int32_t j) {
      const double error = x[i].error * (y[j].length + y[j].error) + x[i].length * y[j].error;  // by Cauchy and Schwarz
      if (bound.surely_fails({.value = panel(0, i, 0, j) * x[i].step * y[j].step, .error = error}) && route.takes(i, j))
        ceilings[slot] = -1;
    });
  }
};

/// Rules out the pairs that are sure to fail, and lists those that are in doubt.
struct ScreenPairs {
  PairCursor cursor;
  Route route;
  Bound bound;
  Scores x;
  Scores y;
  double* wanted;
  std::uint32_t* in_doubt;
  std::uint64_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    cursor.each(first, last, [&](std::int64_t i, std::int32_t x_feature, std::int32_t y_feature) {
      if (wanted[i] == out_of_reach || !route.takes(x_feature, y_feature)) return;
      const Estimate estimate = estimate_correlation(x, x_feature, y, y_feature);
      const double least = fabs(estimate.value) - estimate.error;
      const double most = fabs(estimate.value) + estimate.error;
      if (bound.surely_fails(estimate)) {
        wanted[i] = out_of_reach;
      } else if (!(larger(least, 0.0) >= bound.low && smaller(most, 1.0) <= bound.high) || is_nan(least)) {
        in_doubt[claim(found, 1)] = static_cast<std::uint32_t>(i);
      }
    });
  }
};

struct MarkFailing {
  Bound bound;
  double* wanted;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double correlation) const {
    if (!bound.holds(correlation)) wanted[i] = out_of_reach;
  }
};

inline std::int64_t rounded_bytes(std::int64_t features, std::int64_t indices, std::int64_t columns) {
  return features * std::int64_t{sizeof(ScoreRow) + sizeof(Rounding)} + 4 * score_words(features, 0, columns) + indices;
}

/// Beside a word for each survivor. `indices` are those of all features' orders.
inline Footprint bounds_bytes(const Selection& selection, const JobSize& job, std::int64_t indices) {
  const std::int64_t features = job.features * (job.has_two_routes ? 2 : 1);
  const std::size_t each = sizeof(double) * score_words(features, indices, job.each.columns) +
                           rounded_bytes(features, indices, job.each.columns);
  const std::size_t thread =
      sizeof(double) * correlating_doubles(job.each.objects, job.each.columns, job.each.fitter_doubles);
  return bounds_of(selection).empty() ? Footprint{} : Footprint{each * bounds_of(selection).size() + thread, 0};
}

template <class Exec>
class Bounds {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Bounds(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, const Footprint& spare,
                  Counting counting, Progress& progress)
      : exec_(exec),
        counting_(counting),
        progress_(progress),
        y_features_(pairs.y->size()),
        spare_(spare),
        found_(exec) {
    for (const Bound& bound : bounds_of(selection)) {
      for (const auto& route : pairs.routes()) {
        const Correlator correlate = correlator_of(route, bound.kind);
        const Side x = score(*route.x, bound.kind);
        screens_.push_back({.bound = bound,
                            .correlate = correlate,
                            .x = x,
                            .y = route.x == route.y ? x : score(*route.y, bound.kind)});
      }
    }
  }

  [[nodiscard]] bool empty() const { return screens_.empty(); }

  /// Gives a negative ceiling to the pairs of a whole block that are sure to fail. Returns whether it could look.
  bool screen(const Block& block, float* ceilings) {
    bool has_looked = false;
    for (const Screen& own : screens_) {
      const ScoreSides sides{
          {&own.x.layer, 1}, {&own.y.layer, 1}, y_features_, own.x.scores.table.objects, own.x.scores.width};
      has_looked = multiply_scores(exec_, counting_, sides, block, progress_, [&](const ScorePanel& panel) {
        launch_rows("ccc::select::screen_panel", exec_, panel.x.features.size(), panel.y.features.size(),
                    ScreenPanel{panel, own.correlate.route, own.bound, own.x.roundings, own.y.roundings, ceilings});
      });
    }
    return has_looked;
  }

  /// Puts the pairs of a short list that fail out of reach.
  void settle(const Block& block, double* wanted) {
    for (const Screen& screen : screens_) {
      auto* in_doubt = reinterpret_cast<std::uint32_t*>(in_doubt_(exec_, 4 * block.size));
      const ScreenPairs kernel{block.cursor,    screen.correlate.route, screen.bound,
                               screen.x.scores, screen.y.scores,        wanted,
                               in_doubt,        found_.cleared()};
      progress_.paced(exec_, block.size, 0.3 * kernel.x.table.objects, [&](std::int64_t first, std::int64_t last) {
        launch_runs("ccc::select::screen", exec_, first, last, kernel);
      });
      correlate_pairs(exec_,
                      CorrelatePairs<MarkFailing>{screen.correlate, block.cursor, in_doubt, {screen.bound, wanted}},
                      found_.read(), spare_, progress_);
    }
  }

 private:
  struct Side {
    Scores scores;
    ScoreLayer layer;
    const Rounding* roundings;
  };

  struct Screen {
    Bound bound;
    Correlator correlate;
    Side x;
    Side y;
  };

  Side score(const FeatureSet<Memory>& set, Correlation kind) {
    const Scores scores = scores_in(held_.template add<double>("ccc::select::scores", score_words(set)), set);
    launch("ccc::select::scores", exec_, set.size(),
           WriteScores{.out = scores,
                       .design = set.adjustment().design,
                       .values = kind == Correlation::pearson ? set.values.data() : nullptr});
    const RoundScores round{
        .from = scores,
        .bytes = held_.template add<std::int8_t>("ccc::select::bytes", set.order.size()),
        .fits = held_.template add<float>("ccc::select::fits", std::int64_t{set.size()} * scores.width),
        .rows = held_.template add<ScoreRow>("ccc::select::rows", set.size()),
        .roundings = held_.template add<Rounding>("ccc::select::roundings", set.size())};
    launch("ccc::select::round", exec_, set.size(), round);
    return {.scores = scores, .layer = {.rows = round.rows, .fits = round.fits}, .roundings = round.roundings};
  }

  Exec exec_;
  Counting counting_;
  Progress& progress_;
  std::int64_t y_features_;
  Footprint spare_;
  Counter<Exec> found_;
  Holdings<Memory> held_;
  std::vector<Screen> screens_;
  Workspace<Exec> in_doubt_;
};

}  // namespace ccc::detail
