// What the paths with a worker for each pair share.
#pragma once

#include <ccc/counting/path.hpp>
#include <ccc/runtime/launch_workers.hpp>

#include <string>

namespace ccc::detail {

/// Of one pair on one CPU thread, by which progress is paced on every space.
inline double host_pair_nanoseconds(const PairTraits& traits, bool may_walk) {
  const double by_table = traits.nanoseconds(host_table_costs);
  const double by_order = host_table_costs.pair + walking_nanoseconds * traits.candidates() * traits.objects;
  return (traits.has_gaps ? dropping_nanoseconds * traits.objects : 0) +
         (may_walk ? std::min(by_table, by_order) : by_table);
}

template <class ScratchPolicy>
std::string kernel_label(const char* step) {
  if constexpr (ScratchPolicy::is_local) {
    return step + ("::local_" + std::to_string(ScratchPolicy::max_k));
  } else {
    return step + std::string("::global");
  }
}

template <class Exec, class Kernel>
void launch_pairs(const std::string& label, const Exec& exec, const Workers& workers, const PairTraits& traits,
                  const Kernel& kernel, Progress& progress) {
  progress.paced(exec, traits.items, host_pair_nanoseconds(traits, true), [&](std::int64_t first, std::int64_t last) {
    launch_workers(label.c_str(), exec, workers, first, last, kernel);
  });
}

}  // namespace ccc::detail
