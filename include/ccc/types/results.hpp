// What is said of one pair, or of a run of pairs.
#pragma once

#include <cstdint>
#include <span>

#include <ccc/types/shapes.hpp>

namespace ccc {

/// A feature of each set, by number.
struct PairIndex {
  std::int64_t x = 0;
  std::int64_t y = 0;

  bool operator==(const PairIndex&) const = default;
};

/// How a pair's coefficient came about.
struct PairDetails {
  std::int32_t objects = 0;  ///< Objects that both features have.
  std::int32_t k_x = 0;      ///< The winning cluster count, a categorical's categories, or 0 beside NaN.
  std::int32_t k_y = 0;

  bool operator==(const PairDetails&) const = default;
};

/// What a drawn p-value rests on. Both are 0 for any other.
struct Draws {
  std::int32_t draws = 0;
  std::int32_t exceedances = 0;  ///< The draws that reached the coefficient.

  bool operator==(const Draws&) const = default;
};

struct TestResult {
  double coefficient = 0;
  double p_value = 1;
};

/// Consecutive results in host memory, valid until the sink returns.
struct ResultBlock {
  std::int64_t first = 0;  ///< The block begins with `pairs[first]`.
  std::span<const double> coefficients;
  std::span<const double> p_values;      ///< Empty unless asked for.
  std::span<const PairDetails> details;  ///< Likewise.
  std::span<const Draws> draws;          ///< Beside sequential p-values.
  std::span<const PairShape> shapes{};   ///< Beside the p-values of pairs `with_shapes`.
};

}  // namespace ccc
