// The functions that the target ccc::compiled holds. A header names each once, in CCC_COMPILED, and CMake makes a
// source file for each folder. They are templates of the execution space alone, and are compiled for the default one.
// A program that uses another space compiles its calls itself.
#pragma once

#include <ccc/runtime/kokkos.hpp>

// NOLINTNEXTLINE(bugprone-macro-parentheses): a template's name and argument take none
#define CCC_INSTANCE(prefix, name, Exec) prefix template decltype(name<Exec>) name<Exec>

// The tests ask for the host's other space too.
#if defined(CCC_FOR_TWO_SPACES) && (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP))
#define CCC_SECOND_SPACE Kokkos::DefaultHostExecutionSpace
#elif defined(CCC_FOR_TWO_SPACES) && defined(KOKKOS_ENABLE_SERIAL) && defined(KOKKOS_ENABLE_OPENMP)
#define CCC_SECOND_SPACE Kokkos::Serial
#endif

#ifdef CCC_SECOND_SPACE
#define CCC_INSTANCES(prefix, name)             \
  CCC_INSTANCE(prefix, name, CCC_SECOND_SPACE); \
  CCC_INSTANCE(prefix, name, Kokkos::DefaultExecutionSpace)
#else
#define CCC_INSTANCES(prefix, name) CCC_INSTANCE(prefix, name, Kokkos::DefaultExecutionSpace)
#endif

namespace ccc::detail {

/// A header-only build for a CPU leaves out the portable kernels for the default k list. Its SIMD kernels do nearly all
/// of their work, and the general ones the rest.
#if defined(CCC_USE_COMPILED) || defined(CCC_ALL_KERNELS)
template <class Exec>
inline constexpr bool has_all_kernels = true;
#else
template <class Exec>
inline constexpr bool has_all_kernels = !on_host<Exec>;
#endif

}  // namespace ccc::detail

#ifdef CCC_USE_COMPILED
#define CCC_COMPILED(name) CCC_INSTANCES(extern, name)
#else
#define CCC_COMPILED(name) static_assert(true)
#endif
