// How groups are shuffled to test whether a pair's dependence differs between them, and what the shuffles give.
#pragma once

#include <ccc/types/histogram.hpp>

namespace ccc {

struct ShuffleOptions {
  std::int64_t shuffles = 0;  ///< Or 0 for as many as the pairs need, and at least 1 / level.
  double level = 0.05;        ///< The false discovery rate that one pair alone should be able to reach.
  std::uint64_t seed = 0;
  /// Each object's donor or the like, by any numbers. If each lies in one group, whole units are shuffled, and
  /// otherwise the labels within each unit.
  std::vector<std::int32_t> units{};
};

/// The scores of all pairs in all shuffles.
struct ShuffledScores {
  Histogram pooled{};  ///< In bins of the library's own. Those of the parts of a set of pairs merge.
  std::int64_t shuffles = 0;
  /// The shuffles are all the ways to make such groups, with the observed one. No q-value is then under 1 / shuffles.
  bool is_exhaustive = false;
  bool moves_whole_units = false;
};

}  // namespace ccc
