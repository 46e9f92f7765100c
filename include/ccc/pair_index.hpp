// Pairs of features, and their places in SciPy's condensed order: (0,1), (0,2), ..., (1,2), ...
#pragma once

#include <ccc/math/pair_order.hpp>
#include <ccc/options.hpp>
#include <ccc/policy.hpp>

namespace ccc {

/// The number of pairs among this many features.
KOKKOS_INLINE_FUNCTION constexpr std::int64_t pair_count(std::int64_t features) { return detail::choose_two(features); }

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
