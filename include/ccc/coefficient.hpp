// The Clustermatch Correlation Coefficient. Every call returns once its results are complete.
#pragma once

#include <ccc/pairs.hpp>
#include <ccc/partition.hpp>
#include <ccc/pipeline/dense.hpp>

namespace ccc {

/// Fills `values`, a View of floats or doubles in the execution space's memory or the host's.
template <detail::ExecutionSpace Exec, detail::AnyView Values>
void coefficients(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
                  const Policy& policy = {}) {
  detail::assert_outputs<Exec, Values>();
  const auto& set = detail::Access::set(pairs);
  detail::compute_coefficients<typename Values::memory_space>(
      exec, set, detail::output_for(set, values, "coefficients"), {}, policy);
}

/// Also fills `details`, a View of PairDetails: the objects used, and the winning cluster counts.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView Details>
void coefficients(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
                  const Details& details, const Policy& policy = {}) {
  detail::assert_outputs<Exec, Values, Details>();
  const auto& set = detail::Access::set(pairs);
  detail::compute_coefficients<typename Values::memory_space>(
      exec, set, detail::output_for(set, values, "coefficients"), detail::output_for(set, details, "details"), policy);
}

/// All pairs, into a rank-1 View of pair_count(features.size()) places.
template <detail::ExecutionSpace Exec, detail::AnyView Values>
void coefficients(const Exec& exec, const Features<typename Exec::memory_space>& features, const Values& condensed,
                  const Policy& policy = {}) {
  coefficients(exec, all_pairs(features), condensed, policy);
}

/// One set against another, into a rank-2 View (x, y).
template <detail::ExecutionSpace Exec, detail::AnyView Values>
void coefficients(const Exec& exec, const Features<typename Exec::memory_space>& x,
                  const Features<typename Exec::memory_space>& y, const Values& matrix, const Policy& policy = {}) {
  coefficients(exec, cross_pairs(x, y), matrix, policy);
}

namespace detail {

template <class Values>
inline constexpr bool holds_integers =
    std::is_integral_v<typename decltype(as_view(std::declval<const Values&>()))::value_type>;

/// The pair of two sequences. In `options.categorical`, 0 means x and 1 means y.
template <class Exec, class X, class Y>
PairsOn<Exec> one_pair(const Exec& exec, const X& x, const Y& y, const Options& options, Policy policy,
                       Kind kind = Kind::by_options) {
  const auto x_size = as_view(x).extent(0);
  const auto y_size = as_view(y).extent(0);
  require(x_size == y_size, "x has ", x_size, " objects and y has ", y_size);
  for (const std::int64_t feature : options.categorical) {
    require(feature == 0 || feature == 1, "categorical feature ", feature, " is neither 0 for x nor 1 for y");
  }
  policy.progress = {};
  const bool has_integers = holds_integers<X> || holds_integers<Y>;
  const auto build = [&]<class Values>(const Values& values, std::int64_t feature) {
    Options own = options;
    own.categorical.assign(std::count(options.categorical.begin(), options.categorical.end(), feature), 0);
    if (has_integers && !holds_integers<Values>) own.missing_label.reset();
    own.missing = Missing::pairwise;
    auto set = features_from(exec, as_view(values), kind, own, policy);
    if (options.missing == Missing::error) reject_missing(exec, set, feature);
    return Access::make<FeaturesOn<Exec>>(std::move(set));
  };
  const auto x_features = build(x, 0);
  return cross_pairs(x_features, build(y, 1));
}

}  // namespace detail

/// One pair, each a rank-1 View, std::vector or std::span. In `options.categorical`, 0 means x and 1 means y.
template <detail::ExecutionSpace Exec, detail::Sequence X, detail::Sequence Y>
double coefficient(const Exec& exec, const X& x, const Y& y, const Options& options = {}, const Policy& policy = {}) {
  double value = 0;
  detail::compute_coefficients<Kokkos::HostSpace>(
      exec, detail::Access::set(detail::one_pair(exec, x, y, options, policy)), detail::single(value), {}, policy);
  return value;
}

/// The same on the default execution space.
template <detail::Sequence X, detail::Sequence Y>
double coefficient(const X& x, const Y& y, const Options& options = {}) {
  return coefficient(detail::default_space(), x, y, options);
}

}  // namespace ccc
