// The instruction sets of the SIMD paths, and which of them this machine has.
#pragma once

#include <ccc/runtime/kokkos.hpp>
#include <ccc/types/checks.hpp>
#include <ccc/types/policy.hpp>

// Each set takes seconds to compile, so a header-only build has one: AVX-512 if its flags allow that, and else AVX2,
// which nearly every x86 machine has. ccc::compiled has all, and chooses at run time.
#if !defined(__x86_64__)
#define CCC_INSTRUCTION_SETS Counting::simd128
#define CCC_WITH_SIMD128
#elif defined(CCC_USE_COMPILED) || defined(CCC_ALL_KERNELS)
#define CCC_INSTRUCTION_SETS Counting::avx512, Counting::avx2, Counting::simd128
#define CCC_WITH_AVX512
#define CCC_WITH_AVX2
#define CCC_WITH_SIMD128
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__AVX512VNNI__)
#define CCC_INSTRUCTION_SETS Counting::avx512
#define CCC_WITH_AVX512
#else
#define CCC_INSTRUCTION_SETS Counting::avx2
#define CCC_WITH_AVX2
#endif

#if defined(__GNUC__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && \
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define CCC_HAS_SIMD
#ifdef __x86_64__
#define CCC_HAS_X86_SIMD
#endif
#endif

/// Makes a call in the namespace of an instruction set that runs here.
#if !defined(CCC_HAS_SIMD)
#define CCC_SIMD_CALL(counting, call) static_cast<void>(0)
#elif defined(CCC_WITH_AVX512) && defined(CCC_WITH_AVX2)
#define CCC_SIMD_CALL(counting, call)                  \
  ((counting) == Counting::avx512 ? simd::avx512::call \
   : (counting) == Counting::avx2 ? simd::avx2::call   \
                                  : simd::simd128::call)
#elif defined(CCC_WITH_AVX512)
#define CCC_SIMD_CALL(counting, call) simd::avx512::call
#elif defined(CCC_WITH_AVX2)
#define CCC_SIMD_CALL(counting, call) simd::avx2::call
#else
#define CCC_SIMD_CALL(counting, call) simd::simd128::call
#endif

namespace ccc::detail::simd {

/// The bytes of a vector.
constexpr int lanes_of(Counting counting) {
  if (counting == Counting::avx512) return 64;
  return counting == Counting::avx2 ? 32 : 16;
}

inline bool runs_here(Counting counting) {
  bool is_built = false;
  for (const Counting built : {CCC_INSTRUCTION_SETS}) is_built |= built == counting;
  if (!is_built) return false;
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

#ifdef CCC_HAS_X86_SIMD
template <class Loops>
__attribute__((target("avx2"), flatten)) void with_avx2(const Loops& loops) {
  loops();
}
#endif

/// Lets the compiler vectorise plain loops with AVX2 where there is any. AVX-512 would fuse products, and change bits.
CCC_TAKES_HOST_LAMBDAS
template <class Loops>
KOKKOS_INLINE_FUNCTION void with_vectors(const Loops& loops) {
#if defined(CCC_HAS_X86_SIMD) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  if (__builtin_cpu_supports("avx2")) return with_avx2(loops);
#endif
  loops();
}

inline Counting widest() {
  if (runs_here(Counting::avx512)) return Counting::avx512;
  return runs_here(Counting::avx2) ? Counting::avx2 : Counting::simd128;
}

}  // namespace ccc::detail::simd
