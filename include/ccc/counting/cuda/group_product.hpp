// Hopper's one-bit product for a group of four warps: a twin of each of 32 features against all masks of 4.
#pragma once

#include <ccc/counting/cuda/squares.hpp>

#ifdef KOKKOS_ENABLE_CUDA

namespace ccc::detail::tensor {

inline constexpr int group_lanes = 4 * warp_lanes;
inline constexpr int group_rows = 32;
inline constexpr int group_columns = 4;

/// The table entries where a twin of a lane's x meets one of its y.
struct TwinCounts {
  std::uint32_t a[1], b[1], c[1], d[1];
};

/// One step of a twin of each of a group's columns, as the product reads it from shared memory.
struct SharedTwin {
  std::uint32_t words[2][group_columns][2][4];  ///< By half of the step, column, cluster and quarter of the half.
};

/// The instruction's name for `default_twins` of them in a row.
__device__ inline std::uint64_t descriptor_of(const SharedTwin* twins) {
  constexpr std::uint64_t unit = 16;
  return __cvta_generic_to_shared(twins) / unit % (1 << 14) | sizeof(SharedTwin) / 2 / unit << 16 |
         sizeof(SharedTwin) / unit << 32;
}

/// Added to a descriptor, it names the next step's twins.
inline constexpr std::uint64_t descriptor_step = default_twins * sizeof(SharedTwin) / 16;

#define CCC_TWIN(as, i) as(counts[i].a[0]), as(counts[i].b[0]), as(counts[i].c[0]), as(counts[i].d[0])
#define CCC_ELEVEN_TWINS(as, i)                                                                                \
  CCC_TWIN(as, i), CCC_TWIN(as, i + 1), CCC_TWIN(as, i + 2), CCC_TWIN(as, i + 3), CCC_TWIN(as, i + 4),         \
      CCC_TWIN(as, i + 5), CCC_TWIN(as, i + 6), CCC_TWIN(as, i + 7), CCC_TWIN(as, i + 8), CCC_TWIN(as, i + 9), \
      CCC_TWIN(as, i + 10)
#define CCC_PRODUCT(as, adds, x, y)                                                                          \
  asm volatile(                                                                                              \
      "wgmma.mma_async.sync.aligned.m64n176k256.s32.b1.b1.and.popc { "                                       \
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
      "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, " \
      "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, " \
      "%62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, " \
      "%82, %83, %84, %85, %86, %87 }, {%88, %89, %90, %91}, %92, " #adds ";"                                \
      : CCC_ELEVEN_TWINS(as, 0), CCC_ELEVEN_TWINS(as, 11)                                                    \
      : "r"(x.words[0]), "r"(x.words[1]), "r"(x.words[2]), "r"(x.words[3]), "l"(y))

/// All lanes of a group call it together, and wait for the counts. Meanwhile other groups have the integer units.
template <bool Adds, int Steps>
__device__ __forceinline__ void multiply_twin(const Fragment (&x)[Steps], std::uint64_t y,
                                              TwinCounts (&counts)[default_twins]) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  if constexpr (!Adds) CCC_PRODUCT("=r", 0, x[0], y);
#pragma unroll
  for (int step = Adds ? 0 : 1; step < Steps; ++step) CCC_PRODUCT("+r", 1, x[step], y + step * descriptor_step);
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  asm volatile("" : CCC_ELEVEN_TWINS("+r", 0), CCC_ELEVEN_TWINS("+r", 11)::"memory");  // no count is read earlier
#endif
}

#undef CCC_PRODUCT
#undef CCC_ELEVEN_TWINS
#undef CCC_TWIN

/// Whether it holds for any lane of the group.
__device__ inline bool any_in_group(bool holds, std::int32_t group) {
  std::uint32_t any = 0;
  asm volatile(
      "{ .reg .pred own, all; setp.ne.u32 own, %1, 0; barrier.red.or.pred all, %2, %3, own; selp.u32 %0, 1, 0, all; }"
      : "=r"(any)
      : "r"(holds ? 1U : 0U), "r"(group + 1), "n"(group_lanes));
  return __shfl_sync(~0U, any, 0) != 0;  // or the assembler would fear divergence, and wait after each product
}

}  // namespace ccc::detail::tensor

#endif
