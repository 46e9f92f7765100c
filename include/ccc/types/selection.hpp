// What to select, and what a selection returns.
#pragma once

#include <ccc/types/options.hpp>
#include <ccc/types/results.hpp>

#include <cmath>
#include <optional>
#include <vector>

namespace ccc {

/// What makes a pair strong.
enum class Sort {
  evidence,  ///< And then the coefficient. A mean or a min of groups has no evidence, and goes by the coefficient.
  coefficient,
};

/// The bounds apply first, then `neighbors`, `top` and `fdr`. A pair that is left out stays a test, with p = 1. Ties go
/// to the lower pair index, and NaN is never selected.
struct Selection {
  std::optional<double> min{};  ///< Coefficients at or above this.
  std::optional<double> fdr{};  ///< Q-values at or below this.
  /// Pairs among this many strongest of either feature; of x alone where one set meets another.
  std::optional<std::int64_t> neighbors{};
  std::optional<std::int64_t> top{};  ///< This many strongest.
  /// To draw the p-values. For an FDR level on grouped features, which have no closed form, they are sequential by
  /// default.
  std::optional<PermutationOptions> p_values{};
  /// Bounds include their ends.
  std::optional<double> max{};
  /// On the absolute value, which an undefined correlation fails. Pearson's needs `Options::keeps_values`.
  std::optional<double> min_pearson{};
  std::optional<double> max_pearson{};
  std::optional<double> min_spearman{};
  std::optional<double> max_spearman{};
  /// Leaves out the pairs (i, i), for a set against itself. They are no tests either.
  bool skips_self = false;
  Sort sort = Sort::evidence;
  /// What gives the evidence. With the shapes alone, pairs of equal evidence go by their index.
  Test test = Test::joint;
  std::uint32_t shapes = ~0U;  ///< Pairs with one of these, as a sum of `bit(shape)`.

  bool operator==(const Selection&) const = default;
};

struct SelectedPair {
  std::int64_t index = 0;  ///< In the whole set of pairs, also where a range of it was searched.
  std::int64_t x = 0;
  std::int64_t y = 0;
  double coefficient = 0;
  double p_value = 0;  ///< NaN for grouped features, unless it is drawn.
  double q_value = 0;  ///< Among all tests.
  PairDetails details{};
  Draws draws{};
  double evidence = 0;               ///< -log10 of the p-value that is not drawn, or NaN for a mean or a min of groups.
  double trend = PairShape{}.trend;  ///< These three are as in PairShape.
  Shape shape = Shape::none;
  std::int32_t category = -1;
};

struct Selected {
  std::vector<SelectedPair> pairs{};  ///< Strongest first, each once.
  std::int64_t tests = 0;             ///< The pairs that have a coefficient, selected or not.
};

/// What a part was asked for, by which `merge` knows whether its parts belong together.
struct PartScope {
  std::int64_t first = 0;  ///< The part searched the pairs [first, last) of the whole set.
  std::int64_t last = 0;
  Selection selection{};
  /// It left out the pairs that cannot pass an FDR level among these pairs, if any.
  std::int64_t whole_first = 0;
  std::int64_t whole_last = 0;
};

struct SelectedPart {
  std::vector<SelectedPair> pairs{};  ///< Candidates for `merge`, which completes them.
  std::int64_t tests = 0;
  PartScope scope{};
};

namespace detail {

CCC_RARE inline void check_selection(const Selection& selection) {
  require(!selection.min || !std::isnan(*selection.min), "the least coefficient must not be NaN");
  require(selection.top.value_or(1) >= 1, "top must be at least 1, not ", selection.top.value_or(1));
  require(selection.neighbors.value_or(1) >= 1, "neighbors must be at least 1, not ", selection.neighbors.value_or(1));
  if (selection.p_values) check_permutations(*selection.p_values);
  require(!std::isnan(selection.max.value_or(1)), "the greatest coefficient must not be NaN");
  for (const auto& bound :
       {selection.min_pearson, selection.max_pearson, selection.min_spearman, selection.max_spearman}) {
    require(bound.value_or(0) >= 0 && bound.value_or(0) <= 1,
            "a bound on the absolute value of a correlation must be from 0 to 1, not ", bound.value_or(0));
  }
  if (!selection.fdr) return;
  require(*selection.fdr > 0 && *selection.fdr <= 1, "the FDR level must be above 0 and at most 1, not ",
          *selection.fdr);
}

}  // namespace detail
}  // namespace ccc
