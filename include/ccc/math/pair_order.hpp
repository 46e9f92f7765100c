// Where a pair stands among all pairs.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/results.hpp>

#include <cmath>

namespace ccc::detail {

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
    if (!is_triangle) return {.x = index / columns, .y = index % columns};
    // Counted from the end, the rows are triangular numbers. The root is a guess that integers correct.
    const auto from_end = static_cast<double>(choose_two(columns) - 1 - index);
    auto x = larger<std::int64_t>(0, columns - 2 - static_cast<std::int64_t>((sqrt(8 * from_end + 1) - 1) / 2));
    while (condensed_row_start(columns, x) > index) --x;
    while (condensed_row_start(columns, x + 1) <= index) ++x;
    return {.x = x, .y = index - condensed_row_start(columns, x) + x + 1};
  }
};

}  // namespace ccc::detail
