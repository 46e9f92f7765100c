// Picks out of a block the few pairs that could still be selected.
#pragma once

#include <ccc/counting/pair_batch.hpp>

namespace ccc::detail {

struct Candidate {
  double value;
  double p_value;
  std::int64_t index;
};

/// Pairs come in order, and ties go to the earlier pair, so a newcomer must beat a cutoff outright.
struct FilterPairs {
  PairCursor cursor;
  const double* values;
  const double* p_values;
  double least_value;
  double largest_p_value;
  double top_cutoff;
  const double* neighbor_cutoffs;  ///< By feature, if neighbours are wanted.
  bool is_symmetric;               ///< A pair also counts for the neighbours of its y.
  Candidate* candidates;
  std::uint64_t capacity;
  std::uint64_t* found;  ///< May pass the capacity, and then the caller tries fewer pairs.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    cursor.each(first, last, [&](std::int64_t i, std::int64_t x, std::int64_t y) {
      const double value = values[i];
      if (!(value >= least_value && value > top_cutoff)) return;
      if (p_values != nullptr && p_values[i] > largest_p_value) return;
      if (neighbor_cutoffs != nullptr && value <= neighbor_cutoffs[x] &&
          (!is_symmetric || value <= neighbor_cutoffs[y])) {
        return;
      }
      const std::uint64_t place = Kokkos::atomic_fetch_add(found, std::uint64_t{1});
      if (place < capacity)
        candidates[place] = {value, p_values == nullptr ? not_a_number : p_values[i], cursor.offset + i};
    });
  }
};

}  // namespace ccc::detail
