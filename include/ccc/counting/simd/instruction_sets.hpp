// The SIMD path for each instruction set, each in its own namespace so that the linker cannot merge them.
// A set brings its vector type and four operations; the .inl files are written against those.
#pragma once

#include <ccc/counting/simd/table_rows.hpp>
#include <ccc/counting/simd/tile.hpp>

#include <cstring>
#include <utility>

#if defined(__GNUC__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && \
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define CCC_HAS_SIMD
#ifdef __x86_64__
#define CCC_HAS_X86_SIMD
#include <immintrin.h>
#endif
#endif

#define CCC_SIMD_FUNCTION CCC_SIMD_TARGET inline __attribute__((noinline))
#define CCC_SIMD_INLINE CCC_SIMD_TARGET inline __attribute__((always_inline))
// Without this the compiler puts off a chain of additions, and spills their terms.
#define CCC_SIMD_SETTLE(sum) __asm__("" : "+x"(sum))
#ifdef __NVCC__
#define CCC_SIMD_UNROLL
#else
#define CCC_SIMD_UNROLL _Pragma("GCC unroll 32")
#endif

namespace ccc::detail::simd {

#ifdef CCC_HAS_SIMD
namespace simd128 {
#define CCC_SIMD_TARGET
inline constexpr int lanes = 16;
typedef std::uint32_t Vector __attribute__((vector_size(16), may_alias));  // NOLINT(modernize-use-using)

#include <ccc/counting/simd/logic.inl>

/// Adds the squares of both 16-bit halves of each word.
CCC_SIMD_INLINE Vector add_squared_halves(Vector sum, Vector halves) {
#ifdef CCC_HAS_X86_SIMD
  sum += (Vector)_mm_madd_epi16((__m128i)halves, (__m128i)halves);
  CCC_SIMD_SETTLE(sum);
  return sum;
#else
  return sum + (halves & 0xffffU) * (halves & 0xffffU) + (halves >> 16) * (halves >> 16);
#endif
}

#include <ccc/counting/simd/rows.inl>
#undef CCC_SIMD_TARGET
}  // namespace simd128
#endif

#ifdef CCC_HAS_X86_SIMD
namespace avx2 {
#define CCC_SIMD_TARGET __attribute__((target("avx2")))
inline constexpr int lanes = 32;
typedef std::uint32_t Vector __attribute__((vector_size(32), may_alias));  // NOLINT(modernize-use-using)

#include <ccc/counting/simd/logic.inl>

CCC_SIMD_INLINE Vector add_squared_halves(Vector sum, Vector halves) {
  sum += (Vector)_mm256_madd_epi16((__m256i)halves, (__m256i)halves);
  CCC_SIMD_SETTLE(sum);
  return sum;
}

#include <ccc/counting/simd/rows.inl>
#undef CCC_SIMD_TARGET
}  // namespace avx2

namespace avx512 {
#define CCC_SIMD_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")))
inline constexpr int lanes = 64;
typedef std::uint32_t Vector __attribute__((vector_size(64), may_alias));  // NOLINT(modernize-use-using)

template <int TruthTable>
CCC_SIMD_INLINE Vector logic(Vector a, Vector b, Vector c) {
  return (Vector)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, TruthTable);
}

CCC_SIMD_INLINE Vector parity(Vector a, Vector b, Vector c) { return logic<0x96>(a, b, c); }
CCC_SIMD_INLINE Vector majority(Vector a, Vector b, Vector c) { return logic<0xe8>(a, b, c); }
CCC_SIMD_INLINE Vector blend(Vector mask, Vector set, Vector clear) { return logic<0xe4>(set, clear, mask); }

CCC_SIMD_INLINE Vector add_squared_halves(Vector sum, Vector halves) {
  return (Vector)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)halves, (__m512i)halves);
}

#include <ccc/counting/simd/rows.inl>
#undef CCC_SIMD_TARGET
}  // namespace avx512
#endif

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

inline void compute_tile([[maybe_unused]] Counting counting, [[maybe_unused]] const TileTask& task) {
#ifdef CCC_HAS_X86_SIMD
  if (counting == Counting::avx512) return avx512::compute_tile(task);
  if (counting == Counting::avx2) return avx2::compute_tile(task);
#endif
#ifdef CCC_HAS_SIMD
  simd128::compute_tile(task);
#endif
}

}  // namespace ccc::detail::simd

#undef CCC_SIMD_FUNCTION
#undef CCC_SIMD_INLINE
#undef CCC_SIMD_SETTLE
#undef CCC_SIMD_UNROLL
#undef CCC_HAS_SIMD
#undef CCC_HAS_X86_SIMD
