// P-values take few distinct values, so counts replace Benjamini-Hochberg's sort.
#pragma once

#include <ccc/types/checks.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace ccc {

/// How often each p-value occurred among a set of tests. NaN is no test.
class PValueCounts {
 public:
  struct Level {
    double p_value;
    std::int64_t count;

    bool operator==(const Level&) const = default;
  };

  PValueCounts() = default;

  /// Levels may come in any order, and repeat.
  explicit PValueCounts(std::vector<Level> levels) {
    std::erase_if(levels, [](const Level& level) { return std::isnan(level.p_value) || level.count == 0; });
    const auto by_p = [](const Level& a, const Level& b) { return a.p_value < b.p_value; };
    if (!std::is_sorted(levels.begin(), levels.end(), by_p)) std::sort(levels.begin(), levels.end(), by_p);
    for (const Level& level : levels) {
      detail::require(level.p_value >= 0 && level.p_value <= 1 && level.count > 0, "a p-value of ", level.p_value,
                      " with a count of ", level.count, " is impossible");
      if (levels_.empty() || levels_.back().p_value != level.p_value) levels_.push_back({level.p_value, 0});
      levels_.back().count += level.count;
      tests_ += level.count;
    }
    q_values_.resize(levels_.size());
    double least = 1;
    std::int64_t rank = tests_;
    for (std::size_t i = levels_.size(); i-- > 0; rank -= levels_[i].count) {
      least = std::min(least, levels_[i].p_value * (static_cast<double>(tests_) / static_cast<double>(rank)));
      q_values_[i] = least;
    }
  }

  [[nodiscard]] std::int64_t tests() const { return tests_; }
  /// By ascending p-value.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

  /// Adds the tests of another range of pairs.
  void merge(const PValueCounts& other) {
    std::vector<Level> both = levels_;
    both.insert(both.end(), other.levels_.begin(), other.levels_.end());
    *this = PValueCounts(std::move(both));
  }

  /// The q-value of one of the counted p-values, or NaN for NaN.
  [[nodiscard]] double q_value(double p_value) const {
    if (std::isnan(p_value)) return p_value;
    const auto is_lower = [&](const Level& level) { return level.p_value < p_value; };
    const auto level = std::partition_point(levels_.begin(), levels_.end(), is_lower);
    detail::require(level != levels_.end() && level->p_value == p_value, "the p-value ", p_value,
                    " was not among those counted");
    return q_values_[level - levels_.begin()];
  }

  /// The largest p-value whose q-value is at most `fdr`, if any is.
  [[nodiscard]] std::optional<double> threshold(double fdr) const {
    const auto passing = std::upper_bound(q_values_.begin(), q_values_.end(), fdr) - q_values_.begin();
    return passing == 0 ? std::nullopt : std::optional(levels_[passing - 1].p_value);
  }

  /// How many tests have a q-value of at most `fdr`.
  [[nodiscard]] std::int64_t passing(double fdr) const {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < levels_.size() && q_values_[i] <= fdr; ++i) count += levels_[i].count;
    return count;
  }

 private:
  std::vector<Level> levels_;
  std::vector<double> q_values_;
  std::int64_t tests_ = 0;
};

}  // namespace ccc
