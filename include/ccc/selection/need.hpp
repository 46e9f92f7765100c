// The memory that a selection takes.
#pragma once

#include <ccc/selection/bounds.hpp>

namespace ccc::detail {

/// A selected pair's bytes on the host: as it is found, as it is sorted, and its keys.
inline constexpr std::size_t selected_pair_bytes = 2 * sizeof(SelectedPair) + 48;

/// For each pair that a filter may let through at once.
inline Footprint survivor_bytes() {
  return {Survivors::bytes() + sizeof(std::uint32_t) + sizeof(SelectedPair), 2 * sizeof(SelectedPair)};
}

/// The most pairs that `neighbors` and `top` hold, or all.
inline std::int64_t most_held(const Selection& selection, std::int64_t x_features, std::int64_t pairs) {
  return selection.neighbors ? std::min(2 * pairs, x_features * std::min(*selection.neighbors, max_features))
                             : std::min(pairs, selection.top.value_or(pairs));
}

/// What a selection is sure to hold. Results that depend on the data come out of what is spare.
struct SelectionNeed {
  std::int64_t reserved_pairs = 0;
  Footprint state{};
};

inline SelectionNeed selection_need(const Selection& selection, std::int64_t x_features, std::int64_t pairs) {
  SelectionNeed need;
  if (!selection.min && !selection.fdr && !selection.max && bounds_of(selection).empty())
    need.reserved_pairs = most_held(selection, x_features, pairs);
  constexpr std::int64_t beyond_any_memory = std::int64_t{1} << 54;
  need.state = Footprint{4 * sizeof(std::uint64_t), 0} + survivor_bytes() +
               Footprint{0, selected_pair_bytes} * std::min(need.reserved_pairs, beyond_any_memory);
  if (selection.neighbors)
    need.state = need.state + Footprint{sizeof(Standing), 2 * sizeof(Standing) + 16} * x_features;
  return need;
}

template <class Exec>
std::int64_t survivor_capacity(const Footprint& spare, std::int64_t block_pairs) {
  const Footprint share{spare.space / 4, spare.host / 4};
  return 1 + units_within<Exec>(share, survivor_bytes(), std::min(selection_candidates, block_pairs) - 1);
}

}  // namespace ccc::detail
