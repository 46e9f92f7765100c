// What changes only time and memory. No policy changes a bit of a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace ccc {

/// Where the portable kernels keep a pair's cell table.
enum class Scratch {
  automatic,  ///< Local where the table fits, global elsewhere.
  local,      ///< Thread-private or level-0 memory: k up to 16, and up to 80 categories.
  global,     ///< Slices of a bounded workspace: any k and any number of categories.
};

/// How pairs of numeric features are counted. Pairs that a path cannot take get the portable kernels.
enum class Counting {
  automatic,  ///< The fastest path for the job, or `portable` when a scratch is forced.
  portable,   ///< The Kokkos kernels, on any execution space.
  simd128,    ///< 128-bit vectors, on any processor.
  avx2,
  avx512,
  tensor,  ///< One-bit tensor-core products on CUDA.
  masks,   ///< Of the Kokkos kernels, the one with a bit mask for each distinct cut.
};

/// The enumerator as text.
inline constexpr std::string_view name(Counting counting) {
  switch (counting) {
    case Counting::portable: return "portable";
    case Counting::simd128: return "simd128";
    case Counting::avx2: return "avx2";
    case Counting::avx512: return "avx512";
    case Counting::tensor: return "tensor";
    case Counting::masks: return "masks";
    case Counting::automatic: break;
  }
  return "automatic";
}

struct Policy {
  Scratch scratch = Scratch::automatic;
  Counting counting = Counting::automatic;
  /// Bytes that a call may hold in the execution space's memory, with its feature sets and without
  /// the caller's Views. 0 takes the budget from what is free.
  std::size_t memory_budget = 0;
  /// The same for host memory. On a CPU the two are one memory, and the smaller budget applies.
  std::size_t host_memory_budget = 0;
  /// Called on the caller's thread with the fraction done. Returning false throws `Cancelled`.
  std::function<bool(double)> progress{};
  /// Told the draws so far and the pairs still open, while an FDR level's sequential p-values have no known end.
  std::function<void(std::int64_t draws, std::int64_t open)> on_draws{};
};

}  // namespace ccc
