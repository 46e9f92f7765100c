// What the steps of one call share.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/dispatch.hpp>
#include <ccc/counting/paths.hpp>
#include <ccc/pipeline/plan.hpp>
#include <ccc/significance/draws/task.hpp>

namespace ccc::detail {

template <class Exec>
struct Call {
  using Pairs = PairSet<typename Exec::memory_space>;

  Exec exec;
  Method<Exec> method;
  Progress progress{method.policy};
  /// A pointer, so that a program without p-values does not compile them.
  std::unique_ptr<Tester> (*make_tester)(Call&, const Pairs&, const Plan&) = nullptr;
  DrawMethod<Exec> drawing{};
  std::shared_ptr<const ScoredPairs<typename Exec::memory_space>> scored{};  ///< While several passes need them.

  /// Checks the policy and the budget. Nothing is allocated or computed yet.
  [[nodiscard]] CCC_RARE Plan plan(const Pairs& pairs, const Request& request) const {
    check_scratch(method, *pairs.x);
    check_scratch(method, *pairs.y);
    require(!pairs.is_grouped() || !pairs.by_group().empty(), "no group has enough objects for both feature sets");
    require(!request.permutations.is_drawn() || !pairs.is_grouped() || pairs.x->combine == Combine::mean,
            "permutations test the mean over the groups. Their range is tested by ccc::differences, and their min not "
            "at all");
    require(!request.with_closed_form || pairs.has_evidence(),
            "grouped features have no closed form: give permutations");
    require(!request.permutations.is_drawn() || pairs.test == Test::coefficient,
            "permutations test the coefficient, and have no shapes");
    if (pairs.x->adjusted && pairs.test != Test::shapes &&
        (request.with_closed_form || request.permutations.is_drawn()))
      require(pairs.x->adjusted->overload.empty(),
              "the coefficient cannot be tested, and only the shapes can: ", pairs.x->adjusted->overload);
    const auto first = pairs.by_group().front();
    require(!request.permutations.is_drawn() || !first.x->adjustment().is_by_tables(),
            "features that are adjusted by tables cannot be shuffled: use the closed form, or AdjustBy::ranks");
    require(!first.x->adjusted || first.x->adjustment().is_by_tables() || first.x->adjusted->design.rank == 1 ||
                !has_categorical_pair(pairs),
            "ranks and permutations cannot adjust a pair of two categorical features. Use the closed form, which can");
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
