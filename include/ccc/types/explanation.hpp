// The pair of partitions behind one coefficient.
#pragma once

#include <ccc/types/results.hpp>

#include <vector>

namespace ccc {

template <class Value>
struct WinningPartition {
  /// Each object's cluster, or -1 where the pair is undefined or either value is missing.
  std::vector<std::int32_t> labels;
  /// For a numeric feature, the largest value of each cluster that has objects, but for the last.
  std::vector<Value> cuts;
};

template <class X, class Y>
struct Explanation {
  double coefficient = 0;
  PairDetails details;
  WinningPartition<X> x;
  WinningPartition<Y> y;
};

}  // namespace ccc
