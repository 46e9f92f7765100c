// Includes the file that CCC_SIMD_BODY names once for each instruction set that is built, each in its own namespace so
// that the linker cannot merge them.

#define CCC_SIMD_FUNCTION CCC_SIMD_TARGET inline __attribute__((noinline))
#define CCC_SIMD_INLINE CCC_SIMD_TARGET inline __attribute__((always_inline))
#ifdef __NVCC__
#define CCC_SIMD_UNROLL
#else
#define CCC_SIMD_UNROLL _Pragma("GCC unroll 32")
#endif

#if defined(CCC_HAS_SIMD) && defined(CCC_WITH_SIMD128)
namespace ccc::detail::simd::simd128 {
#define CCC_SIMD_TARGET
#define CCC_SIMD_BYTES 16
#include CCC_SIMD_BODY
#undef CCC_SIMD_BYTES
#undef CCC_SIMD_TARGET
}  // namespace ccc::detail::simd::simd128
#endif

#if defined(CCC_HAS_SIMD) && defined(CCC_WITH_AVX2)
namespace ccc::detail::simd::avx2 {
#define CCC_SIMD_TARGET __attribute__((target("avx2")))
#define CCC_SIMD_BYTES 32
#include CCC_SIMD_BODY
#undef CCC_SIMD_BYTES
#undef CCC_SIMD_TARGET
}  // namespace ccc::detail::simd::avx2
#endif

#if defined(CCC_HAS_SIMD) && defined(CCC_WITH_AVX512)
namespace ccc::detail::simd::avx512 {
#define CCC_SIMD_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")))
#define CCC_SIMD_BYTES 64
#include CCC_SIMD_BODY
#undef CCC_SIMD_BYTES
#undef CCC_SIMD_TARGET
}  // namespace ccc::detail::simd::avx512
#endif

#undef CCC_SIMD_BODY
#undef CCC_SIMD_FUNCTION
#undef CCC_SIMD_INLINE
#undef CCC_SIMD_UNROLL
