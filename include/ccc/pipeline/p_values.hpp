// Calls that give a p-value for every pair, in the pairs' order.
#pragma once

#include <ccc/pipeline/dense.hpp>
#include <ccc/pipeline/one_pair.hpp>
#include <ccc/pipeline/testers.hpp>
#include <ccc/significance/p_value_tally.hpp>

namespace ccc::detail {

template <class Exec, class Values, class PValues, class... Details>
void write_tests(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Request& request,
                 const Values& values, const PValues& p, const Details&... details) {
  assert_outputs<Exec, PValues, Values>();
  DenseOutputs out = dense_outputs<Exec>(pairs, values, details...);
  (request.wanted.with_evidence ? out.evidence : out.p_values) = output_for(pairs, p, "p-values");
  require(!share_memory(readable(values), readable(p)), "the coefficients and the p-values must not share memory");
  write_dense(call, pairs, out, request);
}

template <class Exec, class X, class Y>
TestResult test_one_pair(Call<Exec> call, const X& x, const Y& y, const PermutationOptions& permutations,
                         const Options& options) {
  const Request request = Request::for_p_values(permutations);
  TestResult result;
  write_dense(call, one_pair(call.exec, x, y, options, call.method.policy),
              single_outputs<Exec>(&result.coefficient, &result.p_value), request);
  return result;
}

template <class Exec>
PValueCounts count_tests(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const PermutationOptions& options) {
  const Region region("ccc::count_p_values");
  Request request = Request::for_p_values(options);
  request.state = PValueTally<Exec>::footprint(PValueBins(options), pairs.size());
  const Plan plan = call.plan(pairs, request);
  PValueTally<Exec> tally(call.exec, PValueBins(options), pairs.size());
  run_blocks(call, pairs, plan, [&](const Block& block) { tally.add(block); });
  call.progress.finish();
  return tally.finish();
}
CCC_COMPILED(count_tests);

/// Of one pair.
template <class Exec>
std::vector<double> draw_null(Call<Exec>& call, const typename Call<Exec>::Pairs& pair,
                              const PermutationOptions& options) {
  using Memory = typename Exec::memory_space;
  const Region region("ccc::null_distribution");
  const std::int64_t draws = options.most_draws();
  const Plan plan = call.plan(
      pair, {.permutations = {.permutations = draws, .seed = options.seed}, .state = {16, draws * sizeof(double)}});
  DrawnTester<Exec> tester(call.exec, pair, plan.request.permutations, call.drawing, call.method.policy, plan.tests,
                           false, call.progress);
  const auto value = upload(call.exec, "ccc::block", std::vector{1.0});
  Buffer<ListedPair, Memory> listed;
  if (pair.listed) listed = upload(call.exec, "ccc::block::pairs", std::vector{(*pair.listed)[pair.first]});
  Tests tests;
  const NullList list = tester.start({.first = 0,
                                      .size = 1,
                                      .results = {.values = value.data()},
                                      .cursor = {.order = pair.order, .listed = listed.data(), .offset = pair.first}},
                                     tests);
  std::vector<double> values(draws, not_a_number);
  tester.nulls.draw_in_pieces(list, {0, draws}, draws, nullptr, [&](IndexRange, IndexRange piece, double* drawn) {
    copy_bytes(call.exec, host_bytes(values.data() + piece.first, piece.size()),
               Bytes<Memory>(reinterpret_cast<char*>(drawn), piece.size() * sizeof(double)));
  });
  call.progress.finish();
  return values;
}
CCC_COMPILED(draw_null);

}  // namespace ccc::detail
