// What features are adjusted for, and how.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ccc {

/// A value for each object. None may be missing.
struct Covariate {
  std::string name;  ///< For messages.
  std::vector<double> values;
  bool is_categorical = false;
  /// Of a number's broken line, which gets one for each 50 objects. By tables, a feature that follows the number
  /// closely needs more, since each of its cuts is then a steep step.
  std::int32_t most_pieces = 5;
};

enum class AdjustBy {
  ranks,   ///< For any data. The result is dense and has no ties.
  tables,  ///< For data that is mostly zeros and low counts. See ccc::suits_tables.
};

/// Two sets that meet need the same covariates, method and slack.
struct Adjustment {
  std::vector<Covariate> covariates;
  AdjustBy method = AdjustBy::ranks;
  double slack = 1;  ///< Widens the null, for covariates that are measured with error.
  /// Ranks break a feature's ties by the seed and its place. A second set must go on from the first one's places.
  std::uint64_t seed = 0;
  std::int64_t first_place = 0;
};

}  // namespace ccc
