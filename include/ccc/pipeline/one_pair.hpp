// Two sequences as a set of one pair.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/features/ranking.hpp>

namespace ccc::detail {

/// One pair gains nothing from the fast paths, so a header-only build compiles only the kernel that takes any pair.
#ifdef CCC_USE_COMPILED
using OnePairPolicy = Policy;
#else
using OnePairPolicy = PlainGlobalScratch;
#endif

template <class Values>
inline constexpr bool holds_integers =
    std::is_integral_v<typename decltype(as_view(std::declval<const Values&>()))::value_type>;

/// The pair of two sequences. In `options.categorical`, 0 means x and 1 means y.
template <class Exec, class X, class Y>
PairSet<typename Exec::memory_space> one_pair(const Exec& exec, const X& x, const Y& y, const Options& options,
                                              Policy policy, ReadAs read_as = ReadAs::by_options) {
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
    auto set = features_from(exec, as_view(values), read_as, own, policy);
    if (options.missing == Missing::error) reject_missing(exec, set, feature);
    return std::make_shared<const FeatureSet<typename Exec::memory_space>>(std::move(set));
  };
  const auto x_features = build(x, 0);
  return cross_set(x_features, build(y, 1));
}

}  // namespace ccc::detail
