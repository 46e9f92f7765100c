// A caller's values as keys that sort as they do.
#pragma once

#include <ccc/features/rank.hpp>

#include <cmath>
#include <functional>

namespace ccc::detail {

/// A caller's values with their type hidden, so that the rest of ranking compiles once.
struct KeySource {
  std::int64_t features;
  std::int64_t objects;
  KeyMeaning keys;
  bool is_staged;  ///< The values are on the host, out of the device's reach.
  /// Writes the entries for the row-major values [first, last).
  std::function<void(std::int64_t first, std::int64_t last, RankEntry* entries)> load;
  std::size_t host_bytes = 0;  ///< That `load` holds.
};

template <class T>
struct LoadKeys {
  Strided<const T> values;
  KeyOf<T> key_of;
  RankEntry* entries = nullptr;
  std::int64_t offset = 0;  ///< The row-major index of the value that goes to entries[0].

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    values.each(first, last, [&](std::int64_t index, std::int64_t feature, std::int64_t object) {
      entries[index - offset] = {.key = key_of(values(feature, object)), .object = static_cast<std::uint32_t>(object)};
    });
  }
};

template <class Exec, class Kernel>
auto key_loader(const Exec& exec, const Kernel& keys) {
  return [exec, keys](std::int64_t first, std::int64_t last, RankEntry* entries) {
    Kernel kernel = keys;
    kernel.entries = entries;
    kernel.offset = first;
    launch_runs("ccc::partition::keys", exec, first, last, kernel);
  };
}

template <class Exec, class T>
KeySource key_source(const Exec& exec, const Strided<const T>& values, const Options& options, bool is_staged) {
  const LoadKeys<T> keys{.values = values, .key_of = KeyOf<T>(options)};
  return {.features = values.rows,
          .objects = values.columns,
          .keys = keys.key_of.meaning(),
          .is_staged = is_staged,
          .load = key_loader(exec, keys)};
}

/// For types wider than 64 bits, feature by feature.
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
      entries[index - first] = {.key = key_among(sorted_, value), .object = static_cast<std::uint32_t>(object)};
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
