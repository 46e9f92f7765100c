// A set of partitioned features, ready for any number of calls.
#pragma once

#include <ccc/features/feature_set.hpp>

#include <memory>

namespace ccc {

namespace detail {
struct Access;
}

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
  /// Whether the values that are present are all equal.
  [[nodiscard]] bool is_constant(std::int64_t feature) const { return info(feature).is_constant; }
  /// How many of the feature's values are missing.
  [[nodiscard]] std::int64_t missing(std::int64_t feature) const { return objects() - info(feature).present; }
  /// 0 for a numeric feature.
  [[nodiscard]] std::int64_t categories(std::int64_t feature) const {
    return is_categorical(feature) ? info(feature).cells : 0;
  }

 private:
  friend struct detail::Access;
  explicit Features(detail::FeatureSet<Memory> set)
      : set_(std::make_shared<const detail::FeatureSet<Memory>>(std::move(set))) {}

  [[nodiscard]] const detail::FeatureInfo& info(std::int64_t feature) const {
    detail::require(feature >= 0 && feature < size(), "feature ", feature, " is not among the ", size(), " features");
    return set_->host_infos[feature];
  }

  std::shared_ptr<const detail::FeatureSet<Memory>> set_;
};

namespace detail {

/// The library's way into its public handles.
struct Access {
  template <class Handle, class... Arguments>
  static Handle make(Arguments&&... arguments) {
    return Handle(std::forward<Arguments>(arguments)...);
  }

  template <class Handle>
  static const auto& set(const Handle& handle) {
    return handle.set_;
  }
};

template <class Exec>
using FeaturesOn = Features<typename Exec::memory_space>;

template <class Memory>
void check_same_k_rule(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.grid->host.is_default() == y.grid->host.is_default(),
          "one feature set has the default k list and the other an explicit one, which differ once values are missing");
}

/// Throws unless two sets can meet in pairs.
template <class Memory>
void check_compatible(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.objects == y.objects, "the features have different numbers of objects: ", x.objects, " and ", y.objects);
  const HostGrid& x_grid = x.grid->host;
  const HostGrid& y_grid = y.grid->host;
  if (x_grid.k().empty() || y_grid.k().empty()) return;
  require(x_grid.k() == y_grid.k(), "the feature sets were partitioned with different k lists");
  if (x.has_gaps() || y.has_gaps()) check_same_k_rule(x, y);
}

}  // namespace detail
}  // namespace ccc
