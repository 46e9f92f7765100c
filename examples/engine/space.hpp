// The execution space, for the parts of the engine that meet Kokkos.
#pragma once

#include "values.hpp"

#include <ccc/ccc.hpp>

namespace engine {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
auto host_view(T* data, std::int64_t size) {
  return Kokkos::View<T*, Kokkos::HostSpace>(data, size);
}

ccc::Features<> partition(const Values& values, const ccc::Options& options, const ccc::Policy& policy);

}  // namespace engine
