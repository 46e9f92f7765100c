// Whether values are counts, or were made from counts.
#pragma once

#include "table.hpp"

#include <optional>

namespace engine {

enum class CountsAre { raw, scaled, scaled_and_logged };

/// Nothing unless the numeric features are counts, or were made from counts.
std::optional<CountsAre> recognise_counts(const Values& values, int threads);

/// The counts that normalised values were made from.
Values recover_counts(const Values& values, CountsAre kind);

/// Whether nine in ten of all the values are 0, a count under 20 or a category.
bool are_mostly_low(const std::vector<const Values*>& tables, int threads);

}  // namespace engine
