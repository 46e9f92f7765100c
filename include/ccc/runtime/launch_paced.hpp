// Long kernels whose threads each need scratch.
#pragma once

#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

/// At most, for items that each need so many doubles.
template <class Exec>
std::int64_t scratch_threads(const Exec& exec, std::int64_t items, std::int64_t doubles) {
  const auto fitting = static_cast<std::int64_t>(tuning<Exec>.thread_scratch_bytes / sizeof(double)) /
                       std::max<std::int64_t>(doubles, 1);
  return std::max<std::int64_t>(1, std::min({std::int64_t{exec.concurrency()}, items, fitting}));
}

template <class Kernel>
struct WorkerWithScratch {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  Kernel kernel;
  ThreadScratch scratch;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    kernel(worker, item, scratch.data + worker.id * scratch.doubles);
  }
};

/// Calls kernel(item, scratch) for each item, on one thread and on as many more as fit what is `spare`. A kernel that
/// says how many `steps` an item has takes a whole worker for each, as its first argument.
template <class Exec, class Kernel>
void paced_with_scratch(const char* label, const Exec& exec, std::int64_t items, std::int64_t doubles,
                        const Footprint& spare, Progress& progress, double nanoseconds_each, const Kernel& kernel) {
  if (items == 0) return;
  constexpr bool takes_workers = requires { kernel.steps(); };
  Workers workers{.count = exec.concurrency()};
  if constexpr (takes_workers) workers = workers_for(exec, kernel.steps());
  workers.count = 1 + units_within<Exec>(spare, {sizeof(double) * doubles, 0},
                                         std::min(workers.count, scratch_threads(exec, items, doubles)) - 1);
  const Buffer<double, typename Exec::memory_space> held("ccc::thread_scratch", workers.count * doubles);
  const ThreadScratch scratch{workers.count, doubles, held.data()};
  const FenceOnExit<Exec> fence(exec);
  progress.paced(exec, items, nanoseconds_each, [&](std::int64_t first, std::int64_t last) {
    if constexpr (takes_workers) {
      launch_workers(label, exec, workers, first, last, WorkerWithScratch<Kernel>{kernel, scratch});
    } else {
      launch_with_scratch(label, exec, scratch, {first, last}, kernel);
    }
  });
}

}  // namespace ccc::detail
