// The execution space, for the parts of the engine that meet Kokkos.
#pragma once

#include "study.hpp"

#include <ccc/ccc.hpp>

namespace engine {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
auto host_view(T* data, std::int64_t size) {
  return Kokkos::View<T*, Kokkos::HostSpace>(data, size);
}

ccc::Options options_for(const Settings& settings, bool keeps_values);
/// With what is left of the budget beside so many bytes on the host.
ccc::Policy policy_for(Task task, const Settings& settings, const Front& front, std::size_t held);
ccc::Features<> partition(const Values& values, const ccc::Options& options, const ccc::Policy& policy);

}  // namespace engine
