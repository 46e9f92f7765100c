// What to select, and what a selection returns. The calls are in select.hpp.
#pragma once

#include <ccc/fdr.hpp>

#include <optional>
#include <vector>

namespace ccc {

/// The criteria apply in this order. Ties go to the lower pair index, and NaN is never selected.
struct Selection {
  std::optional<double> min{};  ///< Coefficients at or above this.
  std::optional<double> fdr{};  ///< Q-values at or below this. Needs `p_values`, and a second pass over the pairs.
  /// Pairs among this many strongest of either feature; of x alone where one set meets another.
  std::optional<std::int64_t> neighbors{};
  std::optional<std::int64_t> top{};  ///< This many strongest.
  std::optional<PermutationOptions> p_values{};
};

struct SelectedPair {
  std::int64_t index = 0;  ///< In the whole set of pairs.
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

}  // namespace ccc
