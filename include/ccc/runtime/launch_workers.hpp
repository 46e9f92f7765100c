// Kernels whose items each take a whole worker.
#pragma once

#include <ccc/runtime/launch.hpp>
#include <ccc/runtime/worker.hpp>

#include <array>
#include <atomic>

namespace ccc::detail {

/// Has `workers` host threads take runs of [first, last) as they come free: body(worker, first, last).
template <class Exec, class Body>
void share_on_host(const char* label, const Exec& exec, std::int64_t workers, std::int64_t first, std::int64_t last,
                   std::int64_t run_length, const Body& body) {
  std::atomic<std::int64_t> next{first};
  launch(label, exec, std::min(workers, divide_up(last - first, run_length)), [&](std::int64_t worker) {
    for (std::int64_t start = next.fetch_add(run_length); start < last; start = next.fetch_add(run_length)) {
      body(worker, start, std::min(start + run_length, last));
    }
  });
}

enum class Crew { team, lanes };

/// How a kernel's workers are laid out on a GPU. On a CPU only `count` applies.
struct Workers {
  std::int64_t count = 1;
  std::int32_t team_size = 32;
  std::int32_t local_words = 0;
};

template <class Exec, class Kernel>
struct DeviceWorkers {
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;
  Kernel kernel;
  std::int64_t first;
  std::int64_t last;
  std::int32_t local_bytes;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    if constexpr (Kernel::crew == Crew::lanes) {
      assume_vector_length<lanes_per_worker>();
      auto* local = static_cast<std::int32_t*>(team.thread_scratch(0).get_shmem(local_bytes));
      const std::int64_t id = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
      const std::int64_t step = std::int64_t{team.league_size()} * team.team_size();
      for (std::int64_t item = first + id; item < last; item += step)
        kernel(LaneWorker<Member>{{}, team, id}, item, local);
    } else {
      auto* local = static_cast<std::int32_t*>(team.team_scratch(0).get_shmem(local_bytes));
      const TeamWorker<Member> worker{{}, team, team.league_rank()};
      for (std::int64_t item = first + worker.id; item < last; item += team.league_size()) kernel(worker, item, local);
    }
  }
};

/// Calls kernel(worker, item, local scratch) for each item in [first, last).
template <class Exec, class Kernel>
void launch_workers(const char* label, const Exec& exec, const Workers& workers, std::int64_t first, std::int64_t last,
                    const Kernel& kernel) {
  if (first >= last) return;
  const std::int64_t count = std::min(workers.count, last - first);
  if constexpr (on_host<Exec>) {
    const std::int64_t run_length =
        std::clamp<std::int64_t>((last - first) / (runs_per_host_worker * count), 1, longest_host_run);
    share_on_host(label, exec, count, first, last, run_length,
                  [&](std::int64_t id, std::int64_t start, std::int64_t end) {
                    alignas(64) std::array<std::int32_t, Kernel::max_local_words> local;
                    for (std::int64_t item = start; item < end; ++item) kernel(SoloWorker{id}, item, local.data());
                  });
  } else {
    // The bound is there to cap registers. It asks for one large team, since Kokkos refuses to launch when it cannot
    // fit the scratch of as many teams as were asked for.
    using Teams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<1024, 1>>;
    const std::int32_t bytes = workers.local_words * std::int32_t{sizeof(std::int32_t)};
    constexpr int alignment_slack = 16;
    const DeviceWorkers<Exec, Kernel> body{.kernel = kernel, .first = first, .last = last, .local_bytes = bytes};
    if constexpr (Kernel::crew == Crew::lanes) {
      Teams teams(exec, static_cast<int>(divide_up(count, lane_workers_per_team)), lane_workers_per_team,
                  lanes_per_worker);
      Kokkos::parallel_for(label, light_weight(teams.set_scratch_size(0, Kokkos::PerThread(bytes + alignment_slack))),
                           body);
    } else {
      Teams teams(exec, static_cast<int>(count), workers.team_size);
      Kokkos::parallel_for(label, light_weight(teams.set_scratch_size(0, Kokkos::PerTeam(bytes + alignment_slack))),
                           body);
    }
  }
}

/// Enough workers to fill the space, in teams that suit items of this many steps.
template <class Exec>
Workers workers_for(const Exec& exec, std::int64_t steps_per_item) {
  if constexpr (on_host<Exec>) {
    return {.count = exec.concurrency()};
  } else {
    const std::int32_t team_size = steps_per_item >= long_item_steps ? large_team : small_team;
    return {.count = std::max(1, exec.concurrency() / team_size), .team_size = team_size};
  }
}

}  // namespace ccc::detail
