// Tells a kernel which pairs a run of results belongs to.
#pragma once

#include <ccc/math/pair_order.hpp>

namespace ccc::detail {

inline constexpr std::int64_t unwanted = -1;

struct ListedPair {
  std::int32_t x;
  std::int32_t y;
};

/// Walks consecutive pairs of an order or of a list.
struct PairCursor {
  PairOrder order{};
  const ListedPair* listed = nullptr;
  std::int64_t offset = 0;  ///< The index in the order, or the whole list, of the cursor's pair 0.

  /// Calls visit(i, x, y) for the pairs [first, last).
  template <class Visit>
  KOKKOS_FUNCTION void each(std::int64_t first, std::int64_t last, const Visit& visit) const {
    if (first >= last) return;
    PairIndex next = pair(first);
    for (std::int64_t i = first; i < last; ++i) {
      if (listed != nullptr) next = pair(i);
      visit(i, static_cast<std::int32_t>(next.x), static_cast<std::int32_t>(next.y));
      if (++next.y == order.columns) next.y = order.first_column(++next.x);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION PairIndex pair(std::int64_t i) const {
    return listed == nullptr ? order.at(offset + i) : PairIndex{.x = listed[i].x, .y = listed[i].y};
  }
};

}  // namespace ccc::detail
