// The tests of a pair, and what they say its dependence looks like. See docs/shapes.md.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace ccc {

enum class Test {
  joint,        ///< The shapes and the coefficient, as one weighted Bonferroni bound.
  coefficient,  ///< Groups and draws have only this.
  shapes,
};

enum class Shape : std::int32_t {
  none,  ///< No shapes were tested.
  rising,
  falling,
  both_high,
  both_low,
  high_x_low_y,
  low_x_high_y,
  y_dips,  ///< In the middle of x.
  y_peaks,
  x_dips,
  x_peaks,
  cross,
  ring,
  y_waves,
  x_waves,
  clusters,  ///< The coefficient finds what no shape does.
};

inline constexpr std::array<std::string_view, 16> shape_names{
    "",        "rising", "falling", "both high", "both low", "high x, low y", "low x, high y", "y dips",
    "y peaks", "x dips", "x peaks", "cross",     "ring",     "y waves",       "x waves",       "clusters"};

constexpr std::string_view name(Shape shape) { return shape_names[static_cast<std::size_t>(shape)]; }

/// A bit of Selection::shapes.
constexpr std::uint32_t bit(Shape shape) { return 1U << static_cast<int>(shape); }

struct PairShape {
  double trend = std::numeric_limits<double>::quiet_NaN();  ///< The correlation of the two features' rank scores.
  Shape shape = Shape::none;
  /// The class that these are of, by its rank among the categories of y, or else of x. -1 between numbers.
  std::int32_t category = -1;
};

struct ShapeOptions {
  Test test = Test::joint;
  /// Each object's donor or the like, by any numbers. A shape must then hold among the units too, and the coefficient
  /// is not tested.
  std::vector<std::int32_t> units{};
};

}  // namespace ccc
