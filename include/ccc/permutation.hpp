// Seeded permutation p-values: p = (1 + permuted coefficients that reach the observed one) / (permutations + 1).
#pragma once

#include <ccc/coefficient.hpp>

namespace ccc {

namespace detail {

template <class OutMemory, class Exec, class Value, class PValue>
void compute_p_values(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs, const Strided<Value>& values,
                      const Strided<PValue>& p_values, const Strided<PairDetails>& details,
                      const PermutationOptions& options, const Policy& policy) {
  static_assert(std::is_floating_point_v<PValue>, "ccc: p-values are float or double");
  const Region region("ccc::p_values");
  check_permutations(options.permutations);
  require(!share_memory(values, p_values), "the coefficients and the p-values must not share memory");
  Progress progress(policy);
  compute_dense<OutMemory, Significance>(exec, pairs, values, p_values, details, {.permutations = options}, policy,
                                         progress);
  progress.finish();
}

}  // namespace detail

/// Fills `values` with coefficients and `p` with their p-values. The Views are as for `coefficients`.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues>
void p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values, const PValues& p,
              const PermutationOptions& options, const Policy& policy = {}) {
  using namespace detail;
  assert_outputs<Exec, Values, PValues>();
  const auto& set = Access::set(pairs);
  compute_p_values<typename Values::memory_space>(exec, set, output_for(set, values, "coefficients"),
                                                  output_for(set, p, "p-values"), {}, options, policy);
}

/// Also fills `details`, a View of PairDetails.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues, detail::AnyView Details>
void p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values, const PValues& p,
              const Details& details, const PermutationOptions& options, const Policy& policy = {}) {
  using namespace detail;
  assert_outputs<Exec, Values, PValues, Details>();
  const auto& set = Access::set(pairs);
  compute_p_values<typename Values::memory_space>(exec, set, output_for(set, values, "coefficients"),
                                                  output_for(set, p, "p-values"), output_for(set, details, "details"),
                                                  options, policy);
}

/// All pairs, in condensed order.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues>
void p_values(const Exec& exec, const Features<typename Exec::memory_space>& features, const Values& condensed,
              const PValues& p, const PermutationOptions& options, const Policy& policy = {}) {
  p_values(exec, all_pairs(features), condensed, p, options, policy);
}

/// One set against another, into rank-2 Views (x, y).
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues>
void p_values(const Exec& exec, const Features<typename Exec::memory_space>& x,
              const Features<typename Exec::memory_space>& y, const Values& matrix, const PValues& p,
              const PermutationOptions& options, const Policy& policy = {}) {
  p_values(exec, cross_pairs(x, y), matrix, p, options, policy);
}

struct TestResult {
  double coefficient = 0;
  double p_value = 1;
};

/// One pair, as for `coefficient`.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y>
TestResult p_value(const Exec& exec, const X& x, const Y& y, const PermutationOptions& permutations,
                   const Options& options = {}, const Policy& policy = {}) {
  using namespace detail;
  check_permutations(permutations.permutations);
  TestResult result;
  compute_p_values<Kokkos::HostSpace>(exec, Access::set(one_pair(exec, x, y, options, policy)),
                                      single(result.coefficient), single(result.p_value), {}, permutations, policy);
  return result;
}

template <detail::Sequence X, detail::Sequence Y>
TestResult p_value(const X& x, const Y& y, const PermutationOptions& permutations, const Options& options = {}) {
  return p_value(detail::default_space(), x, y, permutations, options);
}

/// The permuted coefficients behind the p-value of `pairs[index]`, in the order in which they are drawn.
/// They are NaN if the pair is undefined.
template <detail::ExecutionSpace Exec>
std::vector<double> null_distribution(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
                                      std::int64_t index, const PermutationOptions& options,
                                      const Policy& policy = {}) {
  using namespace detail;
  const Region region("ccc::null_distribution");
  check_permutations(options.permutations);
  const PairIndex pair = pairs[index];
  const auto set = Access::set(pairs.range(index, index + 1));
  Progress progress(policy);
  const Request request{.permutations = options, .state = {0, options.permutations * sizeof(double)}};
  const Plan plan = BlockLoop<Exec>(exec, set, request, policy, progress).plan();

  std::vector<std::int32_t> scratch;
  Pattern x_pattern;
  Pattern y_pattern;
  spell_pair(HostFeatures(exec, *set.x, set.has_gaps()), HostFeatures(exec, *set.y, set.has_gaps()), pair, scratch,
             x_pattern, y_pattern);
  std::vector<double> values(options.permutations, not_a_number);
  if (!x_pattern.empty()) {
    PatternBook book;
    const Null null = book.null_of(book.number(x_pattern), book.number(y_pattern));
    Dispatcher<Exec> dispatcher(exec, policy, plan.workspace_bytes, progress);
    NullEvaluator<Exec> evaluator(exec, set.grid(), options.seed, plan.shuffle_bytes, dispatcher, progress);
    const Buffer<double, typename Exec::memory_space> batch("ccc::nulls::values", plan.null_values);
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

}  // namespace ccc
