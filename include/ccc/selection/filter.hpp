// Picks out of a run of results the few pairs that could still be selected.
#pragma once

#include <ccc/counting/pair_cursor.hpp>
#include <ccc/runtime/intrinsics.hpp>

namespace ccc::detail {

struct Candidate {
  double value;
  double p_value;
  std::int64_t index;
};

/// Results in the execution space.
struct Scored {
  std::int64_t size;
  double* values;
  const double* p_values;
  PairCursor cursor;
  const std::int64_t* indices =
      nullptr;  ///< If set, the pairs are these of the whole set. The cursor then has its order, or none.
};

/// What a pair must beat. Ties go to the lower index.
struct Cutoffs {
  double least_value = 0;
  Candidate top{.value = -1, .p_value = 0, .index = 0};
  const double* neighbors = nullptr;  ///< By feature, if neighbours are wanted.
  bool is_symmetric = false;          ///< A pair also counts for the neighbours of its y.
  bool is_in_order = true;            ///< No pair that is still to come wins a tie.

  [[nodiscard]] KOKKOS_FUNCTION bool may_admit(double value) const {
    return value >= least_value && value >= top.value;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool admits(double value, std::int64_t index) const {
    return may_admit(value) && (value > top.value || index < top.index);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool may_be_neighbor(double value, std::int64_t x, std::int64_t y) const {
    if (neighbors == nullptr) return true;
    const double cutoff = is_symmetric ? smaller(neighbors[x], neighbors[y]) : neighbors[x];
    return value > cutoff || (!is_in_order && value == cutoff);
  }
};

struct FilterPairs {
  Scored scored;
  Cutoffs cutoffs;
  double largest_p_value;
  Candidate* candidates;
  std::int64_t capacity;
  std::uint64_t* found;  ///< May pass the capacity, and then the caller tries fewer pairs.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const auto may_pass = [&](std::int64_t i) {
      return cutoffs.may_admit(scored.values[i]) &&
             (scored.p_values == nullptr || scored.p_values[i] <= largest_p_value);
    };
    while (first < last && !may_pass(first)) ++first;  // usually all, and finding a pair's features costs more
    if (scored.indices == nullptr) {
      return scored.cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
        if (may_pass(i) && cutoffs.may_be_neighbor(scored.values[i], x, y)) offer(i, scored.cursor.index(i, x, y));
      });
    }
    for (std::int64_t i = first; i < last; ++i) {
      if (!may_pass(i)) continue;
      if (cutoffs.neighbors != nullptr && scored.cursor.order.columns > 0) {
        const PairIndex pair = scored.cursor.order.at(scored.indices[i]);
        if (!cutoffs.may_be_neighbor(scored.values[i], pair.x, pair.y)) continue;
      }
      offer(i, scored.indices[i]);
    }
  }

  KOKKOS_FUNCTION void offer(std::int64_t i, std::int64_t index) const {
    if (!cutoffs.admits(scored.values[i], index)) return;
    const std::int64_t place = claim(found, 1);
    if (place < capacity)
      candidates[place] = {.value = scored.values[i],
                           .p_value = scored.p_values == nullptr ? not_a_number : scored.p_values[i],
                           .index = index};
  }
};

}  // namespace ccc::detail
