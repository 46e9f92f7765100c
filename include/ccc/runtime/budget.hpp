// The bytes that a call may hold, and the refusal when its least need is more.
#pragma once

#include <ccc/runtime/host_memory.hpp>
#include <ccc/runtime/kokkos.hpp>
#include <ccc/types/errors.hpp>
#include <ccc/types/policy.hpp>

namespace ccc::detail {

template <class Exec>
std::size_t free_bytes() {
  if constexpr (!on_host<Exec>) {
    [[maybe_unused]] std::size_t free = 0;
    [[maybe_unused]] std::size_t total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
    if (cudaMemGetInfo(&free, &total) == cudaSuccess) return free;
#elif defined(KOKKOS_ENABLE_HIP)
    if (hipMemGetInfo(&free, &total) == hipSuccess) return free;
#endif
  }
  return free_host_bytes();
}

/// Bytes in the execution space's memory, and bytes on the host beside them.
struct Footprint {
  std::size_t space = 0;
  std::size_t host = 0;

  Footprint operator+(const Footprint& other) const { return {space + other.space, host + other.host}; }
  Footprint operator*(std::int64_t count) const { return {space * count, host * count}; }
};

struct Room {
  Footprint budget{};
  Footprint spare{};  ///< Left for results that pile up.
};

/// On a CPU the two memories are one, and everything counts as the host's.
template <class Exec>
Footprint placed(const Footprint& bytes) {
  return on_host<Exec> ? Footprint{0, bytes.space + bytes.host} : bytes;
}

/// What is left of the budgets after `least`, of which `held` is allocated already.
template <class Exec>
CCC_RARE Footprint spare_after(const Policy& policy, const Footprint& least, const Footprint& held) {
  const auto spare = [](const char* what, std::size_t needed, std::size_t allowed) {
    if (needed > allowed) {
      throw OverBudget(what, needed, allowed, "raise the memory budget, or take fewer features at a time");
    }
    return allowed - needed;
  };
  const auto most_of = [](std::size_t free) { return free / 5 * 4; };
  const Footprint needed = placed<Exec>(least);
  std::size_t host = policy.host_memory_budget;
  if (on_host<Exec> && policy.memory_budget != 0 && (host == 0 || policy.memory_budget < host)) {
    host = policy.memory_budget;
  }
  if (host == 0) host = most_of(free_host_bytes()) + placed<Exec>(held).host;
  if constexpr (on_host<Exec>) {
    return {0, spare("this job", needed.host, host)};
  } else {
    const std::size_t device =
        policy.memory_budget != 0 ? policy.memory_budget : most_of(free_bytes<Exec>()) + held.space;
    return {spare("on the device, this job", needed.space, device), spare("on the host, this job", needed.host, host)};
  }
}

/// For the part of a GPU's call that runs on the host.
inline Policy host_policy(const Policy& policy) {
  return {.host_memory_budget = policy.host_memory_budget, .progress = policy.progress};
}

/// For a step that reports no progress of its own.
inline Policy budgets_of(const Policy& policy) {
  return {.memory_budget = policy.memory_budget, .host_memory_budget = policy.host_memory_budget};
}

/// What is left of a policy's budgets for a step, while the call holds some bytes beside it.
template <class Exec>
CCC_RARE Policy policy_beside(Policy policy, const Footprint& held) {
  spare_after<Exec>(policy, held + Footprint{1, 1}, held);
  const Footprint own = placed<Exec>(held);
  if (policy.memory_budget != 0)
    policy.memory_budget -= std::min(policy.memory_budget - 1, on_host<Exec> ? own.host : own.space);
  if (policy.host_memory_budget != 0) policy.host_memory_budget -= own.host;
  return policy;
}

/// How many units of `each` bytes fit into `spare`, up to `most`.
template <class Exec>
std::int64_t units_within(const Footprint& spare, const Footprint& each, std::int64_t most) {
  const Footprint unit = placed<Exec>(each);
  auto units = static_cast<std::size_t>(std::max<std::int64_t>(most, 0));
  if (unit.space != 0) units = std::min(units, spare.space / unit.space);
  if (unit.host != 0) units = std::min(units, spare.host / unit.host);
  return static_cast<std::int64_t>(units);
}

/// Gives each part of a plan its least need, and a share of what is spare.
template <class Exec>
struct Shares {
  Footprint spare{};
  Footprint taken{};

  /// Returns how many units a part gets, from `least` up to `most`.
  CCC_RARE std::int64_t operator()(std::size_t parts, const Footprint& each, std::int64_t most,
                                   std::int64_t least = 1) {
    const std::int64_t units =
        least + units_within<Exec>({spare.space / parts, spare.host / parts}, each, most - least);
    taken = taken + each * units;
    return units;
  }
};

}  // namespace ccc::detail
