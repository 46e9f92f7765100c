// A set of partitioned features, ready for any number of calls.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/options.hpp>
#include <ccc/policy.hpp>
#include <ccc/types/access.hpp>

#include <memory>

namespace ccc {

/// An immutable handle: copies share the data. Like a View, it must not outlive Kokkos.
template <class Memory = Kokkos::DefaultExecutionSpace::memory_space>
class Features {
 public:
  using memory_space = Memory;

  [[nodiscard]] std::int64_t size() const { return set_->size(); }
  [[nodiscard]] std::int64_t objects() const { return set_->objects; }
  /// The k list of the numeric features.
  [[nodiscard]] const std::vector<int>& cluster_counts() const { return set_->grid->host.k(); }

  [[nodiscard]] bool is_categorical(std::int64_t feature) const { return info(feature).is_categorical; }
  /// Whether the values that are present are all equal, or too few of them are not zero.
  [[nodiscard]] bool is_constant(std::int64_t feature) const { return info(feature).is_constant; }
  /// What the set holds of its space's memory.
  [[nodiscard]] std::size_t bytes() const { return set_->bytes(); }
  /// How many of the feature's values are missing.
  [[nodiscard]] std::int64_t missing(std::int64_t feature) const { return objects() - info(feature).present; }
  /// How many of a numeric feature's values are neither zero nor missing.
  [[nodiscard]] std::int64_t nonzero(std::int64_t feature) const { return info(feature).nonzero; }
  /// Whether it is numeric, and no tie holds more than two objects and more than a tenth of them.
  [[nodiscard]] bool is_smooth(std::int64_t feature) const { return info(feature).kind == detail::Kind::smooth; }
  /// Whether it is adjusted, and has residuals for its pairs with others that have them.
  [[nodiscard]] bool is_by_ranks(std::int64_t feature) const {
    const bool is_ranked = is_smooth(feature) && set_->adjusted && set_->adjusted->ranked;
    return is_ranked || (set_->adjusted && set_->groups.empty() && !set_->adjustment().is_by_tables());
  }
  /// 0 for a numeric feature.
  [[nodiscard]] std::int64_t categories(std::int64_t feature) const {
    return is_categorical(feature) ? info(feature).cells : 0;
  }

 private:
  friend struct detail::Access;
  explicit Features(detail::FeatureSet<Memory> set)
      : set_(std::make_shared<const detail::FeatureSet<Memory>>(std::move(set))) {}
  explicit Features(std::shared_ptr<const detail::FeatureSet<Memory>> set) : set_(std::move(set)) {}

  [[nodiscard]] const detail::FeatureInfo& info(std::int64_t feature) const {
    detail::require(feature >= 0 && feature < size(), "feature ", feature, " is not among the ", size(), " features");
    return set_->host_infos[feature];
  }

  std::shared_ptr<const detail::FeatureSet<Memory>> set_;
};

}  // namespace ccc
