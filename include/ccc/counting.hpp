// Which counting paths a space has on this machine, and which it takes by itself.
#pragma once

#include <ccc/counting/cuda/tensor_pairs.hpp>
#include <ccc/counting/simd/instruction_sets.hpp>

namespace ccc {

template <detail::ExecutionSpace Exec>
bool is_available(const Exec& exec, Counting counting) {
  if (counting == Counting::automatic || counting == Counting::portable) return true;
  if (counting == Counting::tensor) return detail::tensor::capability(exec) >= 80;
  return detail::on_host<Exec> && detail::simd::runs_here(counting);
}

/// The path that `Counting::automatic` takes for many pairs of complete numeric features at the default k.
template <detail::ExecutionSpace Exec>
Counting default_counting(const Exec& exec) {
  // Hopper is where tensor cores were measured to win. Later chips emulate one-bit products.
  if (detail::tensor::capability(exec) == 90) return Counting::tensor;
  for (const Counting counting : {Counting::avx512, Counting::avx2, Counting::simd128}) {
    if (is_available(exec, counting)) return counting;
  }
  return Counting::portable;
}

}  // namespace ccc
