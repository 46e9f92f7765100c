// A worker is whatever handles one pair or one feature: a CPU thread, a GPU team, or the vector lanes
// of one GPU thread. Kernels are written once against its loops, each of which ends in a barrier.
#pragma once

#include <ccc/runtime/launch.hpp>

#include <array>
#include <atomic>

namespace ccc::detail {

/// The first maximum of a list.
struct Maximum {
  double value = -2;  // below every ARI
  std::int64_t index = 0;

  KOKKOS_FUNCTION void offer(double other, std::int64_t other_index) {
    if (other > value || (other == value && other_index < index)) *this = {other, other_index};
  }
};

inline constexpr std::int64_t no_index = std::numeric_limits<std::int64_t>::max();

/// One thread. Its tables have one writer, so nothing is atomic.
struct SoloWorker {
  static constexpr bool is_solo = true;
  static constexpr int words_per_load = 1;
  std::int64_t id = 0;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    for (std::int32_t i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    body();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t sum(std::int32_t count, const Term& term) const {
    std::int64_t total = 0;
    for (std::int32_t i = 0; i < count; ++i) total += term(i);
    return total;
  }

  /// Calls use(i, sum of the terms before i, term i).
  template <class Term, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void scan(std::int32_t count, const Term& term, const Use& use) const {
    std::int64_t before = 0;
    for (std::int32_t i = 0; i < count; ++i) {
      const std::int64_t own = term(i);
      use(i, before, own);
      before += own;
    }
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool /*with_index*/, const Term& term) const {
    Maximum best;
    for (std::int32_t i = 0; i < count; ++i) {
      const double value = term(i);
      best.index = value > best.value ? i : best.index;
      best.value = larger(best.value, value);
    }
    return best;
  }

  /// Returns the value before the increment.
  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t increment(std::int32_t* counter) { return (*counter)++; }
};

struct SharedCounters {
  static constexpr bool is_solo = false;

  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t increment(std::int32_t* counter) { return atomic_increment(counter); }
};

template <class Member>
struct TeamWorker : SharedCounters {
  static constexpr int words_per_load = 4;  // few teams fit a multiprocessor, so each must keep more in flight
  const Member& team;
  std::int64_t id;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), body);
    team.team_barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    Kokkos::single(Kokkos::PerTeam(team), body);
    team.team_barrier();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t sum(std::int32_t count, const Term& term) const {
    std::int64_t total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count), [&](std::int32_t i, std::int64_t& part) { part += term(i); }, total);
    team.team_barrier();
    return total;
  }

  template <class Term, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void scan(std::int32_t count, const Term& term, const Use& use) const {
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, count), [&](std::int32_t i, std::int64_t& before, bool final) {
      const std::int64_t own = term(i);
      if (final) use(i, before, own);
      before += own;
    });
    team.team_barrier();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool with_index, const Term& term) const {
    Maximum own;
    each(count, [&](std::int32_t i) { own.offer(term(i), i); });
    Maximum best = own;
    team.team_reduce(Kokkos::Max<double>(best.value));
    team.team_barrier();
    if (with_index) {
      if (own.value != best.value) best.index = no_index;
      team.team_reduce(Kokkos::Min<std::int64_t>(best.index));
      team.team_barrier();
    }
    return best;
  }
};

/// The vector lanes of one thread: no team-wide barrier, for kernels with short steps.
template <class Member>
struct LaneWorker : SharedCounters {
  static constexpr int words_per_load = 1;
  const Member& team;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, count), body);
    finish_lane_loop();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    Kokkos::single(Kokkos::PerThread(team), body);
    finish_lane_loop();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool with_index, const Term& term) const {
    Maximum best;
    const auto range = Kokkos::ThreadVectorRange(team, count);
    Kokkos::parallel_reduce(
        range, [&](std::int32_t i, double& value) { value = larger(value, term(i)); }, Kokkos::Max<double>(best.value));
    if (with_index) {
      const auto first_equal = [&](std::int32_t i, std::int64_t& index) {
        if (i < index && term(i) == best.value) index = i;
      };
      Kokkos::parallel_reduce(range, first_equal, Kokkos::Min<std::int64_t>(best.index));
    }
    return best;
  }
};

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

inline constexpr std::int32_t lanes_per_worker = 32;
inline constexpr std::int32_t lane_workers_per_team = 4;
inline constexpr std::int32_t largest_team = 256;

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
      for (std::int64_t item = first + id; item < last; item += step) kernel(LaneWorker<Member>{{}, team}, item, local);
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
    const std::int64_t run_length = std::clamp<std::int64_t>((last - first) / (16 * count), 1, 256);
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
    const DeviceWorkers<Exec, Kernel> body{kernel, first, last, bytes};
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
    const std::int32_t team_size = steps_per_item >= 8192 ? largest_team : 64;
    return {.count = std::max(1, exec.concurrency() / team_size), .team_size = team_size};
  }
}

}  // namespace ccc::detail
