// How deeply each object was measured.
#pragma once

#include "values.hpp"

namespace engine {

struct Depth {
  std::vector<double> by_object;
  double slack = 1;  ///< Depth is measured with error, which leaves a trace behind. The null widens by this much.
  int pieces = 0;    ///< That a broken line in depth needs, to follow the cuts of the most abundant features.
};

/// Each object's sum of log(1 + value), which a few abundant features cannot rule. With a negative value, its total.
Depth depth_of(const Values& values, int threads);

}  // namespace engine
