// Picks the features that vary most.
#pragma once

#include "values.hpp"

#include <ccc/types/depth.hpp>

namespace engine {

/// Categorical features stay. Counts are judged for their mean, given depth.
void keep_most_variable(Places& features, const Values& values, const ccc::Depth& depth, std::int64_t count);

}  // namespace engine
