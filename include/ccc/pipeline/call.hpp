// What the steps of one call share.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/dispatch.hpp>
#include <ccc/counting/paths.hpp>
#include <ccc/pipeline/plan.hpp>

namespace ccc::detail {

/// Fills in the p-values of a block.
using Tester = std::function<void(const Block&)>;

template <class Exec>
struct Call {
  using Pairs = PairSet<typename Exec::memory_space>;

  Exec exec;
  Method<Exec> method;
  Progress progress{method.policy};
  /// A pointer, so that a program without p-values does not compile them.
  Tester (*make_tester)(Call&, const Pairs&, const PermutationOptions&, const Plan&, Dispatcher<Exec>&) = nullptr;

  /// Checks the policy and the budget. Nothing is allocated or computed yet.
  [[nodiscard]] Plan plan(const Pairs& pairs, const Request& request) const {
    check_scratch(method, *pairs.x);
    check_scratch(method, *pairs.y);
    return make_plan(exec, size_of(pairs), request, method.policy);
  }
};

/// For a call without p-values.
template <class Exec, PolicyOrTag Given>
Call<Exec> counting_call(const Exec& exec, const Given& policy) {
  require_kokkos();
  return {.exec = exec, .method = method_for(exec, policy)};
}

}  // namespace ccc::detail
