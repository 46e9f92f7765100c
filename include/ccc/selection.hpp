// What to select, and what a selection returns. The calls are in select.hpp and select_in_parts.hpp.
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

}  // namespace ccc
