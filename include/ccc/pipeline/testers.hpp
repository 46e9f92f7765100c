// Which method of testing a call takes.
#pragma once

#include <ccc/pipeline/call.hpp>
#include <ccc/significance/draws/method.hpp>
#include <ccc/significance/draws/tester.hpp>

namespace ccc::detail {

template <class Exec>
std::unique_ptr<Tester> make_drawn(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan,
                                   const PermutationOptions& options, bool expects_more) {
  return std::make_unique<DrawnTester<Exec>>(call.exec, pairs, options, call.drawing, call.method.policy, plan.tests,
                                             expects_more, call.progress);
}
CCC_COMPILED(make_drawn);

template <class Exec>
std::unique_ptr<Tester> make_closed_form(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan) {
  std::unique_ptr<Tester> all;
  for (const auto& route : pairs.routes()) {
    auto own = std::make_unique<ClosedForm<Exec>>(call.exec, route, plan.closed_form, call.progress);
    all = all ? std::unique_ptr<Tester>(std::make_unique<SplitTester>(std::move(all), std::move(own))) : std::move(own);
  }
  return all;
}
CCC_COMPILED(make_closed_form);

/// The method that gives these pairs their evidence.
template <class Exec>
std::unique_ptr<Tester> make_undrawn(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan) {
  if (pairs.differences) return std::make_unique<DifferenceTester<Exec>>(call.exec, pairs);
  auto coefficient = pairs.test == Test::shapes ? nullptr : make_closed_form(call, pairs, plan);
  if (pairs.test == Test::coefficient) return coefficient;

  if (!call.scored)
    call.scored = std::make_shared<const ScoredPairs<typename Exec::memory_space>>(
        call.exec, pairs, placed<Exec>(plan.shapes.for_scoring), call.progress);
  return std::make_unique<ShapeTester<Exec>>(call.exec, pairs, *call.scored, std::move(coefficient), plan.shapes,
                                             call.method.policy.counting, call.progress);
}
CCC_COMPILED(make_undrawn);

/// For the coefficient of pairs that are no differences.
template <class Exec>
std::unique_ptr<Tester> make_coefficient_tester(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs,
                                                const Plan& plan) {
  const PermutationOptions& options = plan.request.permutations;
  return options.is_drawn() ? make_drawn(call, pairs, plan, options, pairs.size() > plan.block_pairs)
                            : make_closed_form(call, pairs, plan);
}

template <class Exec>
std::unique_ptr<Tester> make_tester(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan) {
  return plan.request.permutations.is_drawn() ? make_coefficient_tester(call, pairs, plan)
                                              : make_undrawn(call, pairs, plan);
}
CCC_COMPILED(make_tester);

/// A call that needs only some methods names their maker, and does not compile the others.
template <class Exec, PolicyOrTag Given>
Call<Exec> testing_call(const Exec& exec, const Given& policy,
                        decltype(Call<Exec>::make_tester) make = make_tester<Exec>) {
  Call<Exec> call = counting_call(exec, policy);
  call.make_tester = make;
  call.drawing = draw_method_for<Exec, Given>();
  return call;
}

}  // namespace ccc::detail
