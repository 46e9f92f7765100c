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
  /// Of a number's broken line, which gets more as the objects grow.
  std::int32_t most_pieces = 32;
  /// Its effect multiplies with those of the categories, so it has a line of its own in each stratum.
  bool is_depth = false;
  /// The share of a depth's variance that is error. It widens the null of the pairs that follow depth closely.
  double error = 0;
};

enum class AdjustBy {
  automatic,  ///< By ranks between two smooth features, and by tables for every other pair. Nothing is drawn.
  ranks,      ///< For all pairs, with ties broken from the seed. The result is dense, and can be permuted.
  tables,     ///< For all pairs.
};

/// Two sets that meet need the same covariates, method and slack.
struct Adjustment {
  std::vector<Covariate> covariates{};
  AdjustBy method = AdjustBy::automatic;
  double slack = 1;  ///< Widens the null of every pair.
  /// Ranks break a feature's ties by the seed and its place. A second set must go on from the first one's places.
  std::uint64_t seed = 0;
  std::int64_t first_place = 0;
  /// A promise that all sets that meet have only smooth features, which then need no tables.
  bool is_all_smooth = false;
};

}  // namespace ccc
