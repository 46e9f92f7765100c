// Which counting paths a space has on this machine, and which it takes by itself.
#pragma once

#include <ccc/counting/availability.hpp>
#include <ccc/pair_index.hpp>

namespace ccc {

/// Whether a policy may force this path.
template <detail::ExecutionSpace Exec>
bool is_available(const Exec& exec, Counting counting) {
  return detail::has_path(exec, counting);
}

/// The path that `Counting::automatic` takes for many pairs of complete numeric features at the default k.
template <detail::ExecutionSpace Exec>
Counting default_counting(const Exec& exec) {
  return detail::fastest_counting(exec);
}

}  // namespace ccc
