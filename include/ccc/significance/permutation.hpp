// The steps around a null: drawing its shuffles, and reading p-values off it.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/math/random.hpp>
#include <ccc/significance/p_value.hpp>

namespace ccc::detail {

struct Shuffle {
  std::uint32_t* orders;
  std::uint64_t seed;
  std::int64_t first_permutation;
  std::uint32_t objects;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    shuffle(seed, static_cast<std::uint32_t>(first_permutation + i), objects, orders + i * objects);
  }
};

struct IdentityOrder {
  std::uint32_t* order;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) order[i] = static_cast<std::uint32_t>(i);
  }
};

/// Looks each pair's null up by the patterns of its two features.
struct AssignNulls {
  PairCursor cursor;
  const std::int32_t* row_of;     ///< By feature of x, from `first_x`: a row of `null_at`, or `unwanted`.
  const std::int32_t* column_of;  ///< Likewise for y.
  const std::int32_t* null_at;
  std::int64_t first_x;
  std::int64_t first_y;
  std::int64_t columns;
  std::int32_t* null_of;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    cursor.each(first, last, [&](std::int64_t pair, std::int64_t x, std::int64_t y) {
      const std::int32_t row = row_of[x - first_x];
      const std::int32_t column = column_of[y - first_y];
      null_of[pair] = row == unwanted || column == unwanted ? std::int32_t{unwanted} : null_at[row * columns + column];
    });
  }
};

/// Adds up the permuted coefficients that reach each observed one, from whichever nulls are at hand.
struct CountReaching {
  const double* observed;
  const std::int32_t* null_of;
  const double* const* sorted_nulls;
  std::int32_t length;
  double* reaching;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t pair = first; pair < last; ++pair) {
      const double* null = null_of[pair] == unwanted ? nullptr : sorted_nulls[null_of[pair]];
      if (null == nullptr) continue;
      const double value = observed[pair];
      reaching[pair] += length - first_where(0, length, [&](std::int32_t i) { return null[i] >= value; });
    }
  }
};

struct ReachingToPValues {
  const double* observed;
  double* values;
  std::int64_t permutations;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t pair = first; pair < last; ++pair) {
      values[pair] = is_nan(observed[pair]) ? not_a_number : p_value_of(values[pair], permutations);
    }
  }
};

}  // namespace ccc::detail
