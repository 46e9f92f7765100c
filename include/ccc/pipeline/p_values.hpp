// Calls that give a p-value for every pair, in the pairs' order.
#pragma once

#include <ccc/pipeline/dense.hpp>
#include <ccc/pipeline/forecast.hpp>
#include <ccc/significance/draws/method.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

template <class Exec>
std::shared_ptr<Tester<Exec>> make_tester(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan) {
  return std::make_shared<Tester<Exec>>(call.exec, pairs, plan.request.permutations, call.drawing, call.method.policy,
                                        plan.tests, call.progress);
}

template <class Exec>
Testing make_testing(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan) {
  const auto tester = make_tester(call, pairs, plan);
  const std::int64_t draws = plan.request.permutations.most_draws();
  const Reuse reuse = pairs.size() > plan.block_pairs ? Reuse::all : Reuse::none;
  return {.test = [=](const Block& block) { tester->test(block, draws, reuse); },
          .times = [forecast = Forecast(pairs, tester->nulls.spellers()),
                    expected = expected_draws(plan.request.permutations, draws)](
                       IndexRange block) { return forecast.times(block, expected); }};
}
CCC_COMPILED(make_testing);

template <class Exec, PolicyOrTag Given>
Call<Exec> testing_call(const Exec& exec, const Given& policy) {
  Call<Exec> call = counting_call(exec, policy);
  call.make_testing = make_testing<Exec>;
  call.drawing = draw_method_for<Exec, Given>();
  return call;
}

template <class Exec, class Values, class PValues, class... Details>
void write_p_values(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const PermutationOptions& options,
                    const Values& values, const PValues& p, const Details&... details) {
  assert_outputs<Exec, PValues, Values>();
  DenseOutputs out = dense_outputs<Exec>(pairs, values, details...);
  out.p_values = output_for(pairs, p, "p-values");
  check_permutations(options);
  require(!share_memory(readable(values), readable(p)), "the coefficients and the p-values must not share memory");
  write_dense(call, pairs, out, {.permutations = options});
}

/// Of one pair.
template <class Exec>
std::vector<double> draw_null(Call<Exec>& call, const typename Call<Exec>::Pairs& pair,
                              const PermutationOptions& options) {
  using Memory = typename Exec::memory_space;
  const Region region("ccc::null_distribution");
  const std::int64_t draws = options.most_draws();
  const Plan plan = call.plan(
      pair, {.permutations = {.permutations = draws, .seed = options.seed}, .state = {16, draws * sizeof(double)}});
  const auto tester = make_tester(call, pair, plan);
  const auto value = upload(call.exec, "ccc::block", std::vector{1.0});
  Buffer<ListedPair, Memory> listed;
  if (pair.listed) listed = upload(call.exec, "ccc::block::pairs", std::vector{(*pair.listed)[pair.first]});
  Tests tests;
  const NullList list = tester->start({.first = 0,
                                       .size = 1,
                                       .results = {.values = value.data()},
                                       .cursor = {.order = pair.order, .listed = listed.data(), .offset = pair.first}},
                                      tests);
  std::vector<double> values(draws, not_a_number);
  tester->nulls.draw_in_pieces(list, {0, draws}, draws, nullptr, [&](IndexRange, IndexRange piece, double* drawn) {
    copy_bytes(call.exec, host_bytes(values.data() + piece.first, piece.size()),
               Bytes<Memory>(reinterpret_cast<char*>(drawn), piece.size() * sizeof(double)));
  });
  call.progress.finish();
  return values;
}
CCC_COMPILED(draw_null);

}  // namespace ccc::detail
