// The instruction sets of the SIMD paths, and which of them this machine has.
#pragma once

#include <ccc/types/policy.hpp>

#if defined(__GNUC__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && \
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define CCC_HAS_SIMD
#ifdef __x86_64__
#define CCC_HAS_X86_SIMD
#endif
#endif

/// Makes a call in the namespace of an instruction set that runs here.
#if defined(CCC_HAS_X86_SIMD)
#define CCC_SIMD_CALL(counting, call)                  \
  ((counting) == Counting::avx512 ? simd::avx512::call \
   : (counting) == Counting::avx2 ? simd::avx2::call   \
                                  : simd::simd128::call)
#elif defined(CCC_HAS_SIMD)
#define CCC_SIMD_CALL(counting, call) simd::simd128::call
#else
#define CCC_SIMD_CALL(counting, call) static_cast<void>(0)
#endif

namespace ccc::detail::simd {

/// The bytes of a vector.
constexpr int lanes_of(Counting counting) {
  if (counting == Counting::avx512) return 64;
  return counting == Counting::avx2 ? 32 : 16;
}

inline bool runs_here([[maybe_unused]] Counting counting) {
#ifdef CCC_HAS_X86_SIMD
  if (counting == Counting::avx2) return __builtin_cpu_supports("avx2");
  if (counting == Counting::avx512) {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
  }
#endif
#ifdef CCC_HAS_SIMD
  return counting == Counting::simd128;
#else
  return false;
#endif
}

inline Counting widest() {
  if (runs_here(Counting::avx512)) return Counting::avx512;
  return runs_here(Counting::avx2) ? Counting::avx2 : Counting::simd128;
}

}  // namespace ccc::detail::simd
