// What the steps of one call share.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/dispatch.hpp>
#include <ccc/counting/paths.hpp>
#include <ccc/pipeline/plan.hpp>
#include <ccc/significance/draws/task.hpp>

namespace ccc::detail {

/// The share of a call's time that lies before a block, before its p-values, and before the next block.
struct BlockTimes {
  double start;
  double counted;
  double end;
};

/// What happens to each block between counting and its consumer.
struct Testing {
  Consumer test{};  ///< Fills in the p-values.
  std::function<BlockTimes(IndexRange)> times{};
};

template <class Exec>
struct Call {
  using Pairs = PairSet<typename Exec::memory_space>;

  Exec exec;
  Method<Exec> method;
  Progress progress{method.policy};
  /// A pointer, so that a program without p-values does not compile them.
  Testing (*make_testing)(Call&, const Pairs&, const Plan&) = nullptr;
  DrawMethod<Exec> drawing{};

  /// Checks the policy and the budget. Nothing is allocated or computed yet.
  [[nodiscard]] CCC_RARE Plan plan(const Pairs& pairs, const Request& request) const {
    check_scratch(method, *pairs.x);
    check_scratch(method, *pairs.y);
    require(!pairs.is_grouped() || !pairs.by_group().empty(), "no group has enough objects for both feature sets");
    require(!request.has_p_values() || !pairs.is_grouped() || pairs.x->combine == Combine::mean,
            "p-values are for the mean over the groups, and not for their min or range");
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
