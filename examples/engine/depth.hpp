// Counts, and how deeply each of their objects was measured.
#pragma once

#include "table.hpp"

#include <optional>

namespace engine {

enum class CountsAre { raw, scaled, scaled_and_logged };

struct Depth {
  std::vector<double> by_object;
  double slack = 1;  ///< Depth is measured with error, which leaves a trace behind. The null widens by this much.
  int pieces = 0;    ///< That a broken line in depth needs, to follow the cuts of the most abundant features.
};

/// Nothing unless the numeric features are counts, or were made from counts.
std::optional<CountsAre> recognise_counts(const Values& values, int threads);

/// The counts that normalised values were made from.
Values recover_counts(const Values& values, CountsAre kind);

/// Each object's sum of log(1 + value), which a few abundant features cannot rule. With a negative value, its total.
Depth depth_of(const Values& values, int threads);

/// Whether nine in ten of all the values are 0, a count under 20 or a category.
bool are_mostly_low(const std::vector<const Values*>& tables, int threads);

}  // namespace engine
