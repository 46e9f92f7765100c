// Calls that test their pairs.
#pragma once

#include <ccc/pipeline/dense.hpp>
#include <ccc/significance/p_value_tally.hpp>
#include <ccc/significance/significance.hpp>

namespace ccc::detail {

template <class Exec>
Tester make_tester(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const PermutationOptions& options,
                   const Plan& plan, Dispatcher<Exec>& dispatcher) {
  return [tests = std::make_shared<Significance<Exec>>(call.exec, pairs, options, plan.drawing, plan.block_pairs,
                                                       dispatcher, call.progress)](const Block& block) {
    tests->compute({block.cursor.offset, block.cursor.offset + block.size}, block.results.doubles(),
                   block.results.p_values);
  };
}
CCC_COMPILED(make_tester);

template <class Exec, PolicyOrTag Given>
Call<Exec> testing_call(const Exec& exec, const Given& policy) {
  Call<Exec> call = counting_call(exec, policy);
  call.make_tester = make_tester<Exec>;
  return call;
}

template <class Exec, class Values, class PValues, class... Details>
void write_p_values(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const PermutationOptions& options,
                    const Values& values, const PValues& p, const Details&... details) {
  assert_outputs<Exec, PValues, Values>();
  DenseOutputs out = dense_outputs<Exec>(pairs, values, details...);
  out.p_values = output_for(pairs, p, "p-values");
  check_permutations(options.permutations);
  require(!share_memory(readable(values), readable(p)), "the coefficients and the p-values must not share memory");
  write_dense(call, pairs, out, {.permutations = options});
}

template <class Exec>
PValueCounts count_tests(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const PermutationOptions& options) {
  const Region region("ccc::count_p_values");
  const Plan plan = call.plan(
      pairs, {.permutations = options, .state = PValueTally<Exec>::footprint(options.permutations, pairs.size())});
  PValueTally<Exec> tally(call.exec, options.permutations, pairs.size());
  run_blocks(call, pairs, plan, [&](const Block& block) { tally.add(block); });
  return tally.finish();
}
CCC_COMPILED(count_tests);

/// Of the first pair.
template <class Exec>
std::vector<double> draw_null(Call<Exec>& call, const typename Call<Exec>::Pairs& set,
                              const PermutationOptions& options) {
  const Region region("ccc::null_distribution");
  const Exec& exec = call.exec;
  Progress& progress = call.progress;
  const Request request{.permutations = options, .state = {0, options.permutations * sizeof(double)}};
  const Plan plan = call.plan(set, request);

  std::vector<std::int32_t> scratch;
  Pattern x_pattern;
  Pattern y_pattern;
  spell_pair(HostFeatures(exec, *set.x, set.has_gaps()), HostFeatures(exec, *set.y, set.has_gaps()), set.at(set.first),
             scratch, x_pattern, y_pattern);
  std::vector<double> values(options.permutations, not_a_number);
  if (!x_pattern.empty()) {
    PatternBook book;
    const Null null = book.null_of(book.number(x_pattern), book.number(y_pattern));
    Dispatcher<Exec> dispatcher(exec, call.method, plan.workspace_bytes, progress);
    NullEvaluator<Exec> evaluator(exec, set.grid(), options.seed, plan.drawing.shuffle_bytes, dispatcher, progress);
    const Buffer<double, typename Exec::memory_space> batch("ccc::nulls::values", plan.drawing.null_values);
    for (std::int64_t first = 0; first < options.permutations; first += batch.size()) {
      const std::int64_t size = std::min(batch.size(), options.permutations - first);
      const Progress::Step step(progress, first, size, options.permutations);
      evaluator.evaluate(book, {&null, 1}, {first, first + size}, batch.data());
      copy_bytes(exec, host_bytes(values.data() + first, size), batch.bytes(0, size));
      exec.fence();
    }
  }
  progress.finish();
  return values;
}
CCC_COMPILED(draw_null);

}  // namespace ccc::detail
