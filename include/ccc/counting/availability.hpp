// Which counting paths a space has on this machine.
#pragma once

#include <ccc/counting/cuda/tensor_pairs.hpp>
#include <ccc/counting/simd/instruction_sets.hpp>

namespace ccc::detail {

template <class Exec>
bool has_path(const Exec& exec, Counting counting) {
  if (counting == Counting::automatic || counting == Counting::portable || counting == Counting::masks) return true;
  if (counting == Counting::tensor) return tensor::capability(exec) >= 80;
  return on_host<Exec> && simd::runs_here(counting);
}

/// Hopper is where tensor cores were measured to win. Later chips emulate one-bit products.
template <class Exec>
bool is_taken_unasked(const Exec& exec, Counting counting) {
  return counting == Counting::tensor ? tensor::capability(exec) == 90 : has_path(exec, counting);
}

}  // namespace ccc::detail
