// What to select, and what a selection returns.
#pragma once

#include <ccc/types/options.hpp>
#include <ccc/types/p_value_counts.hpp>
#include <ccc/types/results.hpp>

#include <optional>
#include <vector>

namespace ccc {

/// The criteria apply in this order. Ties go to the lower pair index, and NaN is never selected.
struct Selection {
  std::optional<double> min{};  ///< Coefficients at or above this.
  std::optional<double> fdr{};  ///< Q-values at or below this. Needs `p_values`.
  /// Pairs among this many strongest of either feature; of x alone where one set meets another.
  std::optional<std::int64_t> neighbors{};
  std::optional<std::int64_t> top{};  ///< This many strongest.
  std::optional<PermutationOptions> p_values{};
  /// Bounds apply first, and include their ends. A pair that fails one stays a test, with p = 1.
  std::optional<double> max{};
  /// On the absolute value, which an undefined correlation fails. Pearson's needs `Options::keeps_values`.
  std::optional<double> min_pearson{};
  std::optional<double> max_pearson{};
  std::optional<double> min_spearman{};
  std::optional<double> max_spearman{};
  /// Leaves out the pairs (i, i), for a set against itself. They are no tests either.
  bool skips_self = false;

  bool operator==(const Selection&) const = default;
};

struct SelectedPair {
  std::int64_t index = 0;  ///< In the whole set of pairs, also where a range of it was searched.
  std::int64_t x = 0;
  std::int64_t y = 0;
  double coefficient = 0;
  double p_value = 0;  ///< NaN unless asked for.
  double q_value = 0;  ///< Among all tested pairs, selected or not.
  PairDetails details{};
};

struct Selected {
  std::vector<SelectedPair> pairs;  ///< Strongest first, each once.
  PValueCounts tested;
};

/// What a part was asked for, by which `merge` knows whether its parts belong together.
struct PartScope {
  std::int64_t first = 0;  ///< The part searched the pairs [first, last) of the whole set.
  std::int64_t last = 0;
  Selection selection{};
  double largest_p_value = 1;  ///< That passed the FDR level.
};

struct SelectedPart {
  std::vector<SelectedPair> pairs;  ///< By ascending index, and still without q-values.
  PValueCounts tested;
  PartScope scope;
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
  require(selection.p_values.has_value(), "an FDR level needs permutations");
}

}  // namespace detail
}  // namespace ccc
