// Size patterns: all that a feature contributes to its nulls.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/features/drop_missing.hpp>
#include <ccc/features/host_features.hpp>

#include <functional>
#include <string>
#include <unordered_map>

namespace ccc::detail {

/// A flag for categorical, then the starts of the cells, which end with the number of objects.
/// A string, because strings come with a hash and an order.
using Pattern = std::u32string;

/// Spells the pattern so that it depends on cluster sizes alone: not on how categories were coded,
/// nor on cuts that none of the feature's partitions uses.
inline void spell_pattern(const Feature& feature, Pattern& pattern) {
  pattern.assign(feature.cells + 2, 0);
  if (feature.is_categorical) {
    pattern[0] = 1;
    for (std::int32_t cell = 0; cell < feature.cells; ++cell) pattern[cell + 2] = feature.cluster_size(0, cell);
    std::sort(pattern.begin() + 2, pattern.end(), std::greater<>());
    pattern.erase(std::find(pattern.begin() + 2, pattern.end(), 0), pattern.end());
    std::partial_sum(pattern.begin() + 1, pattern.end(), pattern.begin() + 1);
    return;
  }
  for (std::int32_t partition = 0; partition < feature.partitions; ++partition) {
    for (std::int32_t cluster = 1; cluster <= feature.clusters(partition); ++cluster) {
      pattern[feature.cut(partition, cluster) + 1] = feature.cluster_start(partition, cluster);
    }
  }
  for (std::size_t i = 2; i < pattern.size(); ++i) pattern[i] = std::max(pattern[i], pattern[i - 1]);
}

/// The null of two patterns. The greater pattern is the one that is shuffled, whichever feature had it.
struct Null {
  std::int32_t fixed;
  std::int32_t shuffled;

  [[nodiscard]] std::int64_t key() const { return std::int64_t{fixed} << 32 | shuffled; }
};

/// Numbers the distinct patterns.
class PatternBook {
 public:
  std::int32_t number(const Pattern& pattern) {
    const auto [entry, is_new] = numbers_.try_emplace(pattern, size());
    if (is_new) {
      patterns_.push_back(&entry->first);
    }
    return entry->second;
  }

  const Pattern& operator[](std::int32_t number) const { return *patterns_[number]; }
  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(patterns_.size()); }
  [[nodiscard]] std::int32_t objects(std::int32_t number) const {
    return static_cast<std::int32_t>((*this)[number].back());
  }

  [[nodiscard]] Null null_of(std::int32_t a, std::int32_t b) const {
    return a == b || (*this)[a] < (*this)[b] ? Null{a, b} : Null{b, a};
  }

 private:
  std::unordered_map<Pattern, std::int32_t> numbers_;
  std::vector<const Pattern*> patterns_;
};

/// Spells the two patterns of a pair, on the objects that both features have. Empties them if it is undefined.
inline void spell_pair(const HostFeatures& xs, const HostFeatures& ys, PairIndex pair,
                       std::vector<std::int32_t>& scratch, Pattern& x_pattern, Pattern& y_pattern) {
  x_pattern.clear();
  y_pattern.clear();
  if (xs.group(pair.x) == Group::undefined || ys.group(pair.y) == Group::undefined) return;
  const auto spell = [&](Feature feature, const Feature& partner, Pattern& pattern) {
    if (std::min(feature.present, partner.present) < xs.objects()) {
      scratch.resize(drop_missing_words(xs.objects(), feature.grid.cells));
      feature = drop_missing(SoloWorker{}, feature, partner, xs.objects(), scratch.data());
    }
    if (feature.partitions > 0) spell_pattern(feature, pattern);
    return feature.partitions > 0;
  };
  if (!spell(xs[pair.x], ys[pair.y], x_pattern) || !spell(ys[pair.y], xs[pair.x], y_pattern)) x_pattern.clear();
}

/// Numbers values in order of first appearance.
template <class Key>
class Distinct {
 public:
  std::int32_t number(Key key) {
    const auto [entry, is_new] = numbers_.try_emplace(key, static_cast<std::int32_t>(keys_.size()));
    if (is_new) keys_.push_back(key);
    return entry->second;
  }

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] std::int64_t size() const { return std::ssize(keys_); }

 private:
  std::unordered_map<Key, std::int32_t> numbers_;
  std::vector<Key> keys_;
};

}  // namespace ccc::detail
