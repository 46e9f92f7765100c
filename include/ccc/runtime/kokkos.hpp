// Spaces and Views as the library asks about them, alike from Kokkos 3.4 to 5.2.
#pragma once

#include <ccc/runtime/tuning.hpp>
#include <ccc/types/checks.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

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

}  // namespace ccc::detail
