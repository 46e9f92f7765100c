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

/// Tensor cores were measured to win on Hopper, and on no other card.
template <class Exec>
bool is_taken_unasked(const Exec& exec, Counting counting) {
  return has_path(exec, counting) && (counting != Counting::tensor || tensor::is_on_hopper(exec));
}

template <class Exec>
Counting fastest_counting(const Exec& exec) {
  for (const Counting counting : {Counting::tensor, Counting::avx512, Counting::avx2, Counting::simd128}) {
    if (is_taken_unasked(exec, counting)) return counting;
  }
  return Counting::portable;
}

}  // namespace ccc::detail
