// The functions that the target ccc::compiled holds. A header names each once, in CCC_COMPILED, and CMake makes a
// source file for it. They are templates of the execution space alone.
#pragma once

#include <ccc/runtime/kokkos.hpp>

// NOLINTNEXTLINE(bugprone-macro-parentheses): a template's name and argument take none
#define CCC_INSTANCE(prefix, name, Exec) prefix template decltype(name<Exec>) name<Exec>

#if defined(KOKKOS_ENABLE_SERIAL) && (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
#define CCC_HOST_INSTANCES(prefix, name)      \
  CCC_INSTANCE(prefix, name, Kokkos::Serial); \
  CCC_INSTANCE(prefix, name, Kokkos::DefaultHostExecutionSpace)
#else
#define CCC_HOST_INSTANCES(prefix, name) CCC_INSTANCE(prefix, name, Kokkos::DefaultHostExecutionSpace)
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define CCC_INSTANCES(prefix, name) \
  CCC_HOST_INSTANCES(prefix, name); \
  CCC_INSTANCE(prefix, name, Kokkos::DefaultExecutionSpace)
#else
#define CCC_INSTANCES CCC_HOST_INSTANCES
#endif

#ifdef CCC_USE_COMPILED
#define CCC_COMPILED(name) CCC_INSTANCES(extern, name)
#else
#define CCC_COMPILED(name) static_assert(true)
#endif
