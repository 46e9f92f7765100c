// The memory that a selection takes.
#pragma once

#include <ccc/selection/bounds.hpp>
#include <ccc/significance/p_value_tally.hpp>

namespace ccc::detail {

/// A selected pair's bytes on the host, from candidate to result.
inline constexpr std::size_t selected_pair_bytes = 2 * sizeof(Candidate) + sizeof(SelectedPair) + 32;

/// What a selection is sure to hold. Results that depend on the data come out of what is spare.
struct SelectionNeed {
  std::int64_t reserved_pairs = 0;
  Footprint state{};
};

inline constexpr Footprint candidate_bytes{sizeof(Candidate), 3 * sizeof(Candidate)};

template <class Exec>
SelectionNeed selection_need(const Selection& selection, std::int64_t x_features, std::int64_t pairs) {
  SelectionNeed need;
  if (!selection.min && !selection.fdr && !selection.max && bounds_of(selection).empty()) {
    need.reserved_pairs = selection.neighbors
                              ? std::min(2 * pairs, x_features * std::min(*selection.neighbors, max_features))
                              : std::min(pairs, selection.top.value_or(pairs));
  }
  constexpr std::int64_t beyond_any_memory = std::int64_t{1} << 54;
  need.state = Footprint{4 * sizeof(std::uint64_t), 0} + candidate_bytes +
               Footprint{0, selected_pair_bytes} * std::min(need.reserved_pairs, beyond_any_memory);
  if (selection.neighbors) need.state = need.state + Footprint{sizeof(double), 48} * x_features;
  if (selection.p_values)
    need.state = need.state + PValueTally<Exec>::footprint(PValueRule::of(*selection.p_values), pairs);
  return need;
}

template <class Exec>
std::int64_t candidate_capacity(const Footprint& spare, std::int64_t block_pairs) {
  const Footprint share{spare.space / 4, spare.host / 4};
  return 1 + units_within<Exec>(share, candidate_bytes, std::min(selection_candidates, block_pairs) - 1);
}

}  // namespace ccc::detail
