// The Clustermatch Correlation Coefficient. Every call returns once its results are complete.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/pairs.hpp>
#include <ccc/partition.hpp>
#include <ccc/pipeline/dense.hpp>
#include <ccc/pipeline/one_pair.hpp>

namespace ccc {

/// Fills `values`, a View of floats or doubles in the execution space's memory or the host's.
/// Here and below, `policy` is a `Policy` or a scratch tag such as `scratch_for<10>{}`.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::PolicyOrTag Given = Policy>
void coefficients(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
                  const Given& policy = {}) {
  const auto& set = detail::Access::set(pairs);
  auto call = detail::counting_call(exec, policy);
  detail::write_dense(call, set, detail::dense_outputs<Exec>(set, values));
}

/// Also fills `details`, a View of PairDetails: the objects used, and the winning cluster counts.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView Details,
          detail::PolicyOrTag Given = Policy>
void coefficients(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
                  const Details& details, const Given& policy = {}) {
  const auto& set = detail::Access::set(pairs);
  auto call = detail::counting_call(exec, policy);
  detail::write_dense(call, set, detail::dense_outputs<Exec>(set, values, details));
}

/// All pairs, into a rank-1 View of pair_count(features.size()) places.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::PolicyOrTag Given = Policy>
void coefficients(const Exec& exec, const Features<typename Exec::memory_space>& features, const Values& condensed,
                  const Given& policy = {}) {
  coefficients(exec, all_pairs(features), condensed, policy);
}

/// One set against another, into a rank-2 View (x, y).
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::PolicyOrTag Given = Policy>
void coefficients(const Exec& exec, const Features<typename Exec::memory_space>& x,
                  const Features<typename Exec::memory_space>& y, const Values& matrix, const Given& policy = {}) {
  coefficients(exec, cross_pairs(x, y), matrix, policy);
}

/// One pair, each a rank-1 View, std::vector or std::span. In `options.categorical`, 0 means x and 1 means y.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y, detail::PolicyOrTag Given = Policy>
double coefficient(const Exec& exec, const X& x, const Y& y, const Options& options = {}, const Given& policy = {}) {
  double value = 0;
  auto call = detail::counting_call(exec, policy);
  detail::write_dense(call, detail::one_pair(exec, x, y, options, call.method.policy),
                      detail::single_outputs<Exec>(&value));
  return value;
}

/// The same on the default execution space.
template <detail::Sequence X, detail::Sequence Y>
double coefficient(const X& x, const Y& y, const Options& options = {}) {
  return coefficient(detail::default_space(), x, y, options, detail::OnePairPolicy{});
}

}  // namespace ccc
