// Loops over the positions of a feature's order, by cell or by cluster.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/options.hpp>

namespace ccc::detail {

/// Calls visit(run, position) for the positions [first, last) of runs that begin at start_of(run).
template <class StartOf, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_positions(std::int32_t runs, const StartOf& start_of, std::int32_t first,
                                                 std::int32_t last, const Visit& visit) {
  std::int32_t run = first_where(0, runs, [&](std::int32_t other) { return start_of(other + 1) > first; });
  for (; first < last; ++run) {
    for (const std::int32_t end = smaller(last, start_of(run + 1)); first < end; ++first) visit(run, first);
  }
}

/// Positions for one search of the runs. A lone worker takes all at once.
template <class Worker>
inline constexpr std::int32_t positions_per_item = Worker::is_solo ? max_objects : 8;

/// The same for all positions of the runs, shared out within a worker.
template <class Worker, class StartOf, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_position(const Worker& worker, std::int32_t runs, const StartOf& start_of,
                                                   const Visit& visit) {
  constexpr std::int32_t share = positions_per_item<Worker>;
  const std::int32_t positions = start_of(runs);
  worker.each((positions + share - 1) / share, [&](std::int32_t i) {
    visit_positions(runs, start_of, i * share, smaller((i + 1) * share, positions), visit);
  });
}

}  // namespace ccc::detail
