// What changes only time and memory. No policy changes a bit of a result.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace ccc {

/// Where the portable kernels keep a pair's cell table.
enum class Scratch {
  automatic,  ///< Local where the table fits, global elsewhere.
  local,      ///< Thread-private or level-0 memory: k up to 16, and up to 80 categories.
  global,     ///< Slices of a bounded workspace: any k and any number of categories.
};

/// How pairs of complete numeric features are counted. Other pairs take the portable kernels.
enum class Counting {
  automatic,  ///< The fastest path for the job, or `portable` when a scratch is forced.
  portable,   ///< The Kokkos kernels, on any execution space.
  simd128,    ///< 128-bit vectors, on any processor.
  avx2,
  avx512,
  tensor,  ///< One-bit tensor-core products on CUDA, for k up to 64 and 13,777 objects.
};

/// The enumerator as text.
inline constexpr std::string_view name(Counting counting) {
  switch (counting) {
    case Counting::portable: return "portable";
    case Counting::simd128: return "simd128";
    case Counting::avx2: return "avx2";
    case Counting::avx512: return "avx512";
    case Counting::tensor: return "tensor";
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
};

}  // namespace ccc
