// What kernels need from a vendor's compiler.
#pragma once

#include <ccc/runtime/kokkos.hpp>

namespace ccc::detail {

/// Returns the value before the increment. On CUDA, Kokkos's atomics are inline assembly that hides a scratch address
/// from the compiler, which then cannot use the instruction that merges a warp's increments of one counter.
template <class Count>
KOKKOS_FORCEINLINE_FUNCTION Count atomic_increment(Count* counter) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Count) == 4)
    return atomicAdd(counter, 1);
  else
    return Kokkos::atomic_fetch_add(counter, Count{1});
#else
  return Kokkos::atomic_fetch_add(counter, Count{1});
#endif
}

/// Lets the compiler unroll vector loops without dividing by the vector length at run time.
template <unsigned Lanes>
KOKKOS_FORCEINLINE_FUNCTION void assume_vector_length() {
#ifdef __CUDA_ARCH__
  __builtin_assume(blockDim.x == Lanes && threadIdx.x < Lanes);
#endif
}

/// Kokkos ends a vector loop with a warp barrier on CUDA. On HIP nothing stops the compiler from moving memory
/// accesses across the end.
KOKKOS_FORCEINLINE_FUNCTION void finish_lane_loop() {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

}  // namespace ccc::detail
