// Long kernels whose threads each need scratch.
#pragma once

#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

/// At most, for items that each need so many doubles.
template <class Exec>
std::int64_t scratch_threads(const Exec& exec, std::int64_t items, std::int64_t doubles) {
  const auto fitting = static_cast<std::int64_t>(tuning<Exec>.thread_scratch_bytes / sizeof(double)) /
                       std::max<std::int64_t>(doubles, 1);
  return std::max<std::int64_t>(1, std::min({std::int64_t{exec.concurrency()}, items, fitting}));
}

/// Calls kernel(item, scratch) for each item, on one thread and on as many more as fit what is `spare`.
template <class Exec, class Kernel>
void paced_with_scratch(const char* label, const Exec& exec, std::int64_t items, std::int64_t doubles,
                        const Footprint& spare, Progress& progress, double nanoseconds_each, const Kernel& kernel) {
  if (items == 0) return;
  const std::int64_t threads =
      1 + units_within<Exec>(spare, {sizeof(double) * doubles, 0}, scratch_threads(exec, items, doubles) - 1);
  const Buffer<double, typename Exec::memory_space> scratch("ccc::thread_scratch", threads * doubles);
  const FenceOnExit<Exec> fence(exec);
  progress.paced(exec, items, nanoseconds_each, [&](std::int64_t first, std::int64_t last) {
    launch_with_scratch(label, exec, {threads, doubles, scratch.data()}, {first, last}, kernel);
  });
}

}  // namespace ccc::detail
