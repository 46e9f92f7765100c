// Everything that differs between Kokkos versions (3.4 to 5.2) or needs a vendor's runtime.
#pragma once

#include <ccc/policy.hpp>
#include <ccc/runtime/host_memory.hpp>
#include <ccc/types/checks.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace ccc::detail {

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

template <class T>
concept AnyView = Kokkos::is_view<T>::value;

template <class T, unsigned Rank>
concept ViewOfRank = AnyView<T> &&(unsigned{T::rank} == Rank);

template <class Exec, class Memory>
inline constexpr bool can_access = Kokkos::SpaceAccessibility<Exec, Memory>::accessible;

template <class Exec>
inline constexpr bool on_host = can_access<Exec, Kokkos::HostSpace>;

template <class Exec>
inline constexpr Tuning tuning = on_host<Exec> ? host_tuning : device_tuning;

using HostExec = Kokkos::DefaultHostExecutionSpace;

#if KOKKOS_VERSION >= 40000
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// The space for host work inside a call: the caller's own if that is a host space.
template <class Exec>
auto host_side(const Exec& exec) {
  if constexpr (on_host<Exec>) {
    return exec;
  } else {
    return HostExec{};
  }
}

inline void require_kokkos() {
  require(Kokkos::is_initialized(), "Kokkos is not initialised: create a Kokkos::ScopeGuard at the start of main");
}

inline Kokkos::DefaultExecutionSpace default_space() {
  require_kokkos();
  return {};
}

/// A named phase for profiling tools.
class Region {
 public:
  explicit Region(const char* label) {
    require_kokkos();
    Kokkos::Profiling::pushRegion(label);
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { Kokkos::Profiling::popRegion(); }
};

/// Sorting and the SIMD tiles jump about in large host blocks, where small pages cost faults and TLB misses.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2 * mebibyte;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

template <class Exec>
std::size_t free_bytes() {
  if constexpr (!on_host<Exec>) {
    [[maybe_unused]] std::size_t free = 0;
    [[maybe_unused]] std::size_t total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
    if (cudaMemGetInfo(&free, &total) == cudaSuccess) return free;
#elif defined(KOKKOS_ENABLE_HIP)
    if (hipMemGetInfo(&free, &total) == hipSuccess) return free;
#endif
  }
  return free_host_bytes();
}

/// Returns the value before the increment. On CUDA, Kokkos's atomics are inline assembly that hides a scratch address
/// from the compiler, which then cannot use the instruction that merges a warp's increments of one counter.
KOKKOS_FORCEINLINE_FUNCTION std::int32_t atomic_increment(std::int32_t* counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, 1);
#else
  return Kokkos::atomic_fetch_add(counter, 1);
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

// Kokkos 3.4 has none of these for device code.

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
KOKKOS_INLINE_FUNCTION constexpr bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

KOKKOS_INLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

KOKKOS_INLINE_FUNCTION std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The first index in [low, high) at which `holds` does, or `high`. It must hold from there on.
template <class Index, class Predicate>
KOKKOS_INLINE_FUNCTION Index first_where(Index low, Index high, const Predicate& holds) {
  Index length = high - low;
  if (length <= 0) return low;
  while (length > 1) {
    const Index half = length / 2;
    low += holds(low + half - 1) ? 0 : half;
    length -= half;
  }
  return holds(low) ? low : low + 1;
}

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace ccc::detail
