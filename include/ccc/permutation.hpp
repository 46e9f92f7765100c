// P-values: from the closed form, or from seeded permutations. With B of those,
// p = (1 + permuted coefficients that reach the observed one) / (B + 1).
#pragma once

#include <ccc/coefficient.hpp>
#include <ccc/pipeline/p_values.hpp>

namespace ccc {

/// Fills `values` with coefficients and `p` with their p-values. The Views are as for `coefficients`.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues,
          detail::PolicyOrTag Given = Policy>
void p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values, const PValues& p,
              const PermutationOptions& options = {}, const Given& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  write_tests(call, Access::set(pairs), Request::for_p_values(options), values, p);
}

/// Also fills `details`, a View of PairDetails.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues, detail::AnyView Details,
          detail::PolicyOrTag Given = Policy>
void p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values, const PValues& p,
              const Details& details, const PermutationOptions& options = {}, const Given& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  write_tests(call, Access::set(pairs), Request::for_p_values(options), values, p, details);
}

/// All pairs, in condensed order.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues,
          detail::PolicyOrTag Given = Policy>
void p_values(const Exec& exec, const Features<typename Exec::memory_space>& features, const Values& condensed,
              const PValues& p, const PermutationOptions& options = {}, const Given& policy = {}) {
  p_values(exec, all_pairs(features), condensed, p, options, policy);
}

/// One set against another, into rank-2 Views (x, y).
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView PValues,
          detail::PolicyOrTag Given = Policy>
void p_values(const Exec& exec, const Features<typename Exec::memory_space>& x,
              const Features<typename Exec::memory_space>& y, const Values& matrix, const PValues& p,
              const PermutationOptions& options = {}, const Given& policy = {}) {
  p_values(exec, cross_pairs(x, y), matrix, p, options, policy);
}

/// One pair, as for `coefficient`.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y, detail::PolicyOrTag Given = Policy>
TestResult p_value(const Exec& exec, const X& x, const Y& y, const PermutationOptions& permutations,
                   const Options& options = {}, const Given& policy = {}) {
  using namespace detail;
  return test_one_pair(testing_call(exec, policy, make_coefficient_tester<Exec>), x, y, permutations, options);
}

/// In closed form. It compiles no draws.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y>
TestResult p_value(const Exec& exec, const X& x, const Y& y) {
  using namespace detail;
  auto call = counting_call(exec, OnePairPolicy{});
  call.make_tester = make_closed_form<Exec>;
  return test_one_pair(call, x, y, {}, {});
}

/// The same two on the default execution space.
template <detail::Sequence X, detail::Sequence Y>
TestResult p_value(const X& x, const Y& y, const PermutationOptions& permutations, const Options& options = {}) {
  return p_value(detail::default_space(), x, y, permutations, options);
}

template <detail::Sequence X, detail::Sequence Y>
TestResult p_value(const X& x, const Y& y) {
  return p_value(detail::default_space(), x, y);
}

/// The permuted coefficients behind the p-value of `pairs[index]`, in the order in which they are drawn.
/// They are NaN if the pair is undefined.
template <detail::ExecutionSpace Exec, detail::PolicyOrTag Given = Policy>
std::vector<double> null_distribution(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
                                      std::int64_t index, const PermutationOptions& options, const Given& policy = {}) {
  using namespace detail;
  check_permutations(options.most_draws());
  static_cast<void>(pairs[index]);
  auto call = testing_call(exec, policy);
  return draw_null(call, Access::set(pairs.range(index, index + 1)), options);
}

}  // namespace ccc
