// Copies a large array to a device through pinned memory, which all host threads fill while the last part travels.
#pragma once

#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

template <class T>
struct FillStage {
  Strided<const T> values;
  T* stage;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) stage[i] = values(0, i);
  }
};

/// Of one row.
template <class Exec, class T>
Buffer<T, typename Exec::memory_space> upload_in_stages(const Exec& exec, const char* label,
                                                        const Strided<const T>& values) {
  const Buffer<T, typename Exec::memory_space> copy(label, values.size());
  const std::int64_t half = std::min<std::int64_t>(values.size(), upload_stage_bytes / sizeof(T));
  const Buffer<T, PinnedSpace> stages("ccc::upload::stages", 2 * half);
  const FenceOnExit<Exec> fence(exec);
  for (std::int64_t first = 0, offset = 0; first < values.size(); first += half, offset = half - offset) {
    const std::int64_t count = std::min(half, values.size() - first);
    launch_runs("ccc::upload::stage", HostExec{}, 0, count,
                FillStage<T>{.values = values.run(0, first, first + count), .stage = stages.data() + offset});
    exec.fence();  // frees the other half
    copy_bytes(exec, copy.bytes(first, count), stages.bytes(offset, count));
  }
  return copy;
}

}  // namespace ccc::detail
