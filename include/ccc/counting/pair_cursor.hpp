// Tells a kernel which pairs a run of results belongs to.
#pragma once

#include <ccc/math/pair_order.hpp>

namespace ccc::detail {

inline constexpr std::int64_t unwanted = -1;

struct ListedPair {
  std::int32_t x;
  std::int32_t y;
};

/// For pairs of features that were picked from a set and put in another order: which of its features they are.
struct Renaming {
  const std::int32_t* x = nullptr;
  const std::int32_t* y = nullptr;
  PairOrder order{};  ///< Of the set's own pairs.
};

/// Walks consecutive pairs of an order or of a list.
struct PairCursor {
  PairOrder order{};
  const ListedPair* listed = nullptr;
  std::int64_t offset = 0;  ///< The index in the order, or the whole list, of the cursor's pair 0.
  Renaming renaming{};

  /// Calls visit(i, x, y) for the pairs [first, last).
  template <class Visit>
  KOKKOS_FUNCTION void each(std::int64_t first, std::int64_t last, const Visit& visit) const {
    if (first >= last) return;
    PairIndex pair = listed == nullptr ? order.at(offset + first) : PairIndex{};
    for (std::int64_t i = first; i < last; ++i) {
      const PairIndex named = listed == nullptr ? rename(pair) : PairIndex{.x = listed[i].x, .y = listed[i].y};
      visit(i, static_cast<std::int32_t>(named.x), static_cast<std::int32_t>(named.y));
      if (++pair.y == order.columns) pair.y = order.first_column(++pair.x);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION PairIndex pair(std::int64_t i) const {
    return listed == nullptr ? rename(order.at(offset + i)) : PairIndex{.x = listed[i].x, .y = listed[i].y};
  }

  /// Of pair i, which is (x, y), in the whole set.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t index(std::int64_t i, std::int64_t x, std::int64_t y) const {
    return renaming.x == nullptr ? offset + i : renaming.order.index(x, y);
  }

  [[nodiscard]] KOKKOS_FUNCTION PairIndex rename(PairIndex pair) const {
    if (renaming.x == nullptr) return pair;
    const std::int64_t x = renaming.x[pair.x];
    const std::int64_t y = renaming.y[pair.y];
    return renaming.order.is_triangle && y < x ? PairIndex{.x = y, .y = x} : PairIndex{.x = x, .y = y};
  }
};

}  // namespace ccc::detail
