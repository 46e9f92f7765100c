// Pairs of features, and their places in SciPy's condensed order: (0,1), (0,2), ..., (1,2), ...
#pragma once

#include <ccc/options.hpp>
#include <ccc/runtime/kokkos.hpp>

#include <cmath>

namespace ccc {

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

KOKKOS_INLINE_FUNCTION constexpr std::int64_t pair_count(std::int64_t features) {
  return features * (features - 1) / 2;
}

namespace detail {

KOKKOS_INLINE_FUNCTION constexpr std::int64_t condensed_row_start(std::int64_t features, std::int64_t x) {
  return x * (2 * features - x - 1) / 2;
}

/// The row-major order of all pairs within one set, or of one set against another.
struct PairOrder {
  std::int64_t columns = 0;
  bool is_triangle = false;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t first_column(std::int64_t x) const { return is_triangle ? x + 1 : 0; }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t index(std::int64_t x, std::int64_t y) const {
    return is_triangle ? condensed_row_start(columns, x) + y - x - 1 : x * columns + y;
  }

  [[nodiscard]] KOKKOS_FUNCTION PairIndex at(std::int64_t index) const {
    if (!is_triangle) return {index / columns, index % columns};
    // Counted from the end, the rows are triangular numbers. The root is a guess that integers correct.
    const auto from_end = static_cast<double>(pair_count(columns) - 1 - index);
    auto x = larger<std::int64_t>(0, columns - 2 - static_cast<std::int64_t>((sqrt(8 * from_end + 1) - 1) / 2));
    while (condensed_row_start(columns, x) > index) --x;
    while (condensed_row_start(columns, x + 1) <= index) ++x;
    return {x, index - condensed_row_start(columns, x) + x + 1};
  }
};

}  // namespace detail

/// The place of the pair (x, y), x < y, among all pairs of this many features.
inline std::int64_t condensed_index(std::int64_t features, PairIndex pair) {
  detail::require(0 <= pair.x && pair.x < pair.y && pair.y < features && features <= max_features, "(", pair.x, ", ",
                  pair.y, ") is not an ascending pair of ", features, " features");
  return detail::PairOrder{features, true}.index(pair.x, pair.y);
}

/// The inverse of `condensed_index`.
inline PairIndex condensed_pair(std::int64_t features, std::int64_t index) {
  detail::require(features >= 0 && features <= max_features && 0 <= index && index < pair_count(features),
                  "there is no pair ", index, " of ", features, " features");
  return detail::PairOrder{features, true}.at(index);
}

}  // namespace ccc
