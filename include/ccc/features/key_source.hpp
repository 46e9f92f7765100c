// A caller's values as keys that sort as they do.
#pragma once

#include <ccc/features/rank.hpp>
#include <ccc/types/options.hpp>

#include <cmath>
#include <functional>

namespace ccc::detail {

/// A caller's values with their type hidden, so that the rest of ranking compiles once.
struct KeySource {
  std::int64_t features;
  std::int64_t objects;
  bool may_be_missing;
  bool is_staged;  ///< The values are on the host, out of the device's reach.
  /// Writes the entries for the row-major values [first, last).
  std::function<void(std::int64_t first, std::int64_t last, RankEntry* entries)> load;
  std::size_t host_bytes = 0;  ///< That `load` holds.
};

template <class Exec, class T>
KeySource key_source(const Exec& exec, const Strided<const T>& values, const Options& options, bool is_staged) {
  LoadKeys<T> keys{.values = values};
  if constexpr (std::is_integral_v<T>) {
    const std::int64_t label = options.missing_label.value_or(0);
    keys.has_missing_label = options.missing_label && (std::is_signed_v<T> || label >= 0);
    keys.label_key = std::is_signed_v<T> ? ordered_key(label) : static_cast<std::uint64_t>(label);
  }
  const auto load = [exec, keys](std::int64_t first, std::int64_t last, RankEntry* entries) {
    LoadKeys<T> kernel = keys;
    kernel.entries = entries;
    kernel.offset = first;
    launch_runs("ccc::partition::keys", exec, first, last, kernel);
  };
  return {.features = values.rows,
          .objects = values.columns,
          .may_be_missing = std::is_floating_point_v<T> || keys.has_missing_label,
          .is_staged = is_staged,
          .load = load};
}

/// Types wider than 64 bits have no key, so a value's rank within its feature stands in for one.
template <class T>
class LoadRanks {
 public:
  explicit LoadRanks(const Strided<const T>& values) : values_(values) {}

  void operator()(std::int64_t first, std::int64_t last, RankEntry* entries) {
    for (std::int64_t index = first; index < last; ++index) {
      const std::int64_t feature = index / values_.columns;
      const std::int64_t object = index % values_.columns;
      if (feature != sorted_feature_) sort(feature);
      const T value = values_(feature, object);
      const std::uint64_t rank = std::lower_bound(sorted_.begin(), sorted_.end(), value) - sorted_.begin();
      entries[index - first] = {std::isnan(value) ? missing_key : rank, static_cast<std::uint32_t>(object)};
    }
  }

 private:
  void sort(std::int64_t feature) {
    sorted_.clear();
    sorted_.reserve(values_.columns);
    for (std::int64_t object = 0; object < values_.columns; ++object) {
      if (!std::isnan(values_(feature, object))) sorted_.push_back(values_(feature, object));
    }
    std::sort(sorted_.begin(), sorted_.end());
    sorted_feature_ = feature;
  }

  Strided<const T> values_;
  std::vector<T> sorted_;
  std::int64_t sorted_feature_ = -1;
};

}  // namespace ccc::detail
