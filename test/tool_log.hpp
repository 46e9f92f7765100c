// Records what a Kokkos tool would see while it lives.
#pragma once

#include <Kokkos_Core.hpp>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

class ToolLog {
 public:
  ToolLog() {
    current = this;
    namespace tools = Kokkos::Tools::Experimental;
    const auto kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
      current->kernels.emplace_back(label);
      current->instances.insert(instance);
      if (current->on_kernel) current->on_kernel();
    };
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_begin_parallel_scan_callback(kernel);
    tools::set_push_region_callback([](const char* label) { current->regions.emplace_back(label); });
    tools::set_pop_region_callback([] { ++current->regions_ended; });
    tools::set_allocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle space, const char* label, const void*, std::uint64_t size) {
          if (size > 0)
            current->allocations.emplace_back(label);  // Kokkos reports an empty one for each GPU team launch
          current->change(space.name, label, static_cast<std::int64_t>(size));
        });
    tools::set_deallocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle space, const char* label, const void*, std::uint64_t size) {
          current->change(space.name, label, -static_cast<std::int64_t>(size));
        });
    tools::set_begin_deep_copy_callback([](Kokkos_Profiling_SpaceHandle, const char* to, const void*,
                                           Kokkos_Profiling_SpaceHandle, const char* from, const void*,
                                           std::uint64_t) { current->copies.emplace_back(is_ours(to) ? to : from); });
  }
  ToolLog(const ToolLog&) = delete;
  ToolLog& operator=(const ToolLog&) = delete;
  ~ToolLog() { Kokkos::Tools::Experimental::set_callbacks({}); }

  static bool is_ours(const std::string& label) { return label.starts_with("ccc::"); }

  std::vector<std::string> kernels, regions, allocations, copies;
  std::set<std::uint32_t> instances;  ///< On which kernels ran.
  std::function<void()> on_kernel;
  std::size_t regions_ended = 0;
  std::map<std::string, std::int64_t> held, peak;  ///< The library's bytes, by memory space.

 private:
  void change(const std::string& space, const std::string& label, std::int64_t bytes) {
    if (!is_ours(label)) return;
    held[space] += bytes;
    peak[space] = std::max(peak[space], held[space]);
  }

  static inline ToolLog* current = nullptr;
};
