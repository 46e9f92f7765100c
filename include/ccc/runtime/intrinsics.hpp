// What kernels need from a vendor's compiler.
#pragma once

#include <ccc/runtime/kokkos.hpp>

// For a loop that must be vectorised: in a large file, a CPU's compiler stops inlining lambdas.
#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__HIPCC__)
#define CCC_FLAT_FUNCTION [[gnu::flatten]] inline
#else
#define CCC_FLAT_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#endif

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

/// Takes `count` places at the end of a list that many threads add to, and returns the first.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t claim(std::uint64_t* size, std::int64_t count) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(size), count);
#else
  return static_cast<std::int64_t>(Kokkos::atomic_fetch_add(size, static_cast<std::uint64_t>(count)));
#endif
}

/// Reads what other threads may be changing. The value may be stale.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T* shared) {
  return *static_cast<const volatile T*>(shared);
}

/// A product that is rounded before it is added to anything, on every machine.
KOKKOS_FORCEINLINE_FUNCTION double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  const volatile double product = a * b;
  return product;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t count_bits(std::uint32_t word) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return __popc(word);
#else
  // Without -mpopcnt the built-in is a call, while this vectorises.
  word -= word >> 1 & 0x55555555;
  word = (word & 0x33333333) + (word >> 2 & 0x33333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

/// Adds the four products of two words' signed bytes.
KOKKOS_FORCEINLINE_FUNCTION std::int32_t add_byte_products(std::uint32_t a, std::uint32_t b, std::int32_t sum) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  return __dp4a(static_cast<int>(a), static_cast<int>(b), sum);
#elif defined(__HIP_DEVICE_COMPILE__) && (defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__))
  return __builtin_amdgcn_sdot4(static_cast<int>(a), static_cast<int>(b), sum, false);
#else
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::int8_t>(a >> shift) * static_cast<std::int8_t>(b >> shift);
  return sum;
#endif
}

/// Lets the compiler unroll vector loops without dividing by the vector length at run time.
template <unsigned Lanes>
KOKKOS_FORCEINLINE_FUNCTION void assume_vector_length() {
#ifdef __CUDA_ARCH__
  __builtin_assume(blockDim.x == Lanes && threadIdx.x < Lanes);
#endif
}

/// Threads of a flat kernel that do one item in step, and share out its long loops. On CUDA they may be a warp, which
/// takes 32 consecutive indices of a range. Elsewhere there is one.
struct Lockstep {
#ifdef KOKKOS_ENABLE_CUDA
  static constexpr std::int32_t most = 32;
#else
  static constexpr std::int32_t most = 1;
#endif
  std::int32_t own = 0;
  std::int32_t count = 1;

  KOKKOS_FORCEINLINE_FUNCTION void meet() const {
#ifdef __CUDA_ARCH__
    if (count > 1) __syncwarp();
#endif
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int64_t first, std::int64_t last, const Body& body) const {
#ifdef __CUDA_ARCH__
    for (std::int64_t i = first + own; i < last; i += count) body(i);
#else
    for (std::int64_t i = first; i < last; ++i) body(i);
#endif
    meet();
  }
};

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
