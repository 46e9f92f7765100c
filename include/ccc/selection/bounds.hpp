// Marks the pairs that fail a bound on a correlation.
#pragma once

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

/// Marks the pairs that are sure to fail, and lists those that are in doubt.
struct ScreenPairs {
  Block block;
  Bound bound;
  Scores x;
  Scores y;
  std::uint32_t* in_doubt;
  std::uint64_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    double* values = block.results.doubles();
    block.cursor.each(first, last, [&](std::int64_t i, std::int32_t x_feature, std::int32_t y_feature) {
      if (values[i] == out_of_bounds) return;
      const Estimate estimate = estimate_correlation(x, x_feature, y, y_feature);
      const double least = fabs(estimate.value) - estimate.error;
      const double most = fabs(estimate.value) + estimate.error;
      if (most < bound.low || least > bound.high) {
        values[i] = out_of_bounds;
      } else if (!(larger(least, 0.0) >= bound.low && smaller(most, 1.0) <= bound.high) || is_nan(least)) {
        in_doubt[claim(found, 1)] = static_cast<std::uint32_t>(i);
      }
    });
  }
};

struct MarkFailing {
  Bound bound;
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double correlation) const {
    if (!bound.holds(correlation)) values[i] = out_of_bounds;
  }
};

/// Beside a word for each survivor. `indices` are those of all features' orders.
inline Footprint bounds_bytes(const Selection& selection, std::int64_t features, std::int64_t indices,
                              std::int64_t objects, std::int64_t columns) {
  const std::int64_t bounds = std::ssize(bounds_of(selection));
  return bounds == 0 ? Footprint{}
                     : Footprint{sizeof(double) * score_words(features, indices, columns), 0} * bounds +
                           correlating_thread_bytes(objects, columns);
}

template <class Exec>
class Bounds {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Bounds(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, const Footprint& spare)
      : exec_(exec), threads_(correlating_threads(exec, *pairs.x, spare)), found_(exec) {
    for (const Bound& bound : bounds_of(selection)) {
      const Correlator correlate = correlator_of(pairs, bound.kind);
      const Scores x = score(*pairs.x, bound.kind);
      screens_.push_back(
          {.bound = bound, .correlate = correlate, .x = x, .y = pairs.x == pairs.y ? x : score(*pairs.y, bound.kind)});
    }
  }

  void apply(const Block& block, Progress& progress) {
    for (const Screen& screen : screens_) {
      auto* in_doubt = reinterpret_cast<std::uint32_t*>(in_doubt_(exec_, 4 * block.size));
      const ScreenPairs kernel{.block = block,
                               .bound = screen.bound,
                               .x = screen.x,
                               .y = screen.y,
                               .in_doubt = in_doubt,
                               .found = found_.cleared()};
      progress.paced(exec_, block.size, 0.3 * screen.x.table.objects, [&](std::int64_t first, std::int64_t last) {
        launch_runs("ccc::select::screen", exec_, first, last, kernel);
      });
      correlate_pairs(exec_, screen.correlate, block.cursor, in_doubt, found_.read(), threads_, progress,
                      MarkFailing{.bound = screen.bound, .values = block.results.doubles()});
    }
  }

 private:
  struct Screen {
    Bound bound;
    Correlator correlate;
    Scores x;
    Scores y;
  };

  Scores score(const FeatureSet<Memory>& set, Correlation kind) {
    const Scores scores = scores_in(held_.emplace_back("ccc::select::scores", score_words(set)).data(), set);
    launch("ccc::select::scores", exec_, set.size(),
           WriteScores{.out = scores,
                       .design = set.adjustment().design,
                       .values = kind == Correlation::pearson ? set.values.data() : nullptr});
    return scores;
  }

  Exec exec_;
  std::int64_t threads_;
  Counter<Exec> found_;
  std::vector<Buffer<double, Memory>> held_;
  std::vector<Screen> screens_;
  Workspace<Exec> in_doubt_;
};

}  // namespace ccc::detail
