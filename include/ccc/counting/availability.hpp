// Which counting paths a space has on this machine.
#pragma once

#include <ccc/counting/cuda/tensor_pairs.hpp>
#include <ccc/counting/simd/instruction_sets.hpp>

#include <atomic>

namespace ccc::detail {

template <class Exec>
bool has_path(const Exec& exec, Counting counting) {
  if (counting == Counting::automatic || counting == Counting::portable || counting == Counting::masks) return true;
  if (counting == Counting::tensor) return tensor::capability(exec) >= 80;
  return on_host<Exec> && simd::runs_here(counting);
}

enum class TensorCores { untried, faster, slower };

/// They were measured to win on Hopper. On any other card a long job times them, once in a process.
template <class Exec>
std::atomic<TensorCores>& tensor_verdict(const Exec& exec) {
  static std::atomic<TensorCores> verdict = !has_path(exec, Counting::tensor) ? TensorCores::slower
                                            : tensor::is_on_hopper(exec)      ? TensorCores::faster
                                                                              : TensorCores::untried;
  return verdict;
}

template <class Exec>
bool is_taken_unasked(const Exec& exec, Counting counting) {
  return counting == Counting::tensor ? tensor_verdict(exec) == TensorCores::faster : has_path(exec, counting);
}

}  // namespace ccc::detail
