// When a call with p-values will be how far, so that its progress follows time.
#pragma once

#include <ccc/pipeline/call.hpp>
#include <ccc/significance/spelling.hpp>

namespace ccc::detail {

/// Estimated nanoseconds before each row of a set of pairs. A null is drawn with the first row that needs it.
class Forecast {
 public:
  /// `x_names` and `y_names` are the features that a renamed set has picked.
  template <class Exec, class Memory>
  CCC_RARE Forecast(const PairSet<Memory>& pairs, const std::vector<Speller<Exec>>& spellers,
                    std::span<const std::int32_t> x_names = {}, std::span<const std::int32_t> y_names = {})
      : order_(pairs.order), range_{pairs.first, pairs.last}, is_listed_(pairs.listed != nullptr || pairs.size() == 0) {
    const std::int64_t rows = is_listed_ ? 1 : pairs.at(pairs.last - 1).x + 1;
    counting_.resize(rows + 1);
    drawing_.resize(rows + 1);
    const auto groups = pairs.by_group();
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const auto pattern_of = [](const std::vector<std::int32_t>& patterns, std::span<const std::int32_t> names) {
        return [&patterns, names](std::int64_t feature) { return patterns[names.empty() ? feature : names[feature]]; };
      };
      add(groups[group], spellers[group].book().size(), pattern_of(spellers[group].x_patterns(), x_names),
          pattern_of(spellers[group].y_patterns(), y_names));
    }
    std::partial_sum(counting_.begin(), counting_.end(), counting_.begin());
    std::partial_sum(drawing_.begin(), drawing_.end(), drawing_.begin());
  }

  [[nodiscard]] double counting() const { return before(counting_, range_.last) - before(counting_, range_.first); }
  /// Of one draw of every null.
  [[nodiscard]] double drawing() const {
    return before(drawing_, range_.last) - before(drawing_, range_.first) + shuffling_;
  }
  [[nodiscard]] double total(double draws) const { return 1 + counting() + draws * drawing(); }

  [[nodiscard]] BlockTimes times(IndexRange block, double draws) const {
    const auto time = [&](std::int64_t counted, std::int64_t drawn) {
      const double shuffled = drawn > range_.first ? shuffling_ : 0;
      return (before(counting_, counted) - before(counting_, range_.first) +
              draws * (before(drawing_, drawn) - before(drawing_, range_.first) + shuffled)) /
             total(draws);
    };
    return {.start = time(block.first, block.first),
            .counted = time(block.last, block.first),
            .end = time(block.last, block.last)};
  }

 private:
  /// Sums over some features.
  struct Load {
    double features = 0;
    double clusters = 0;
    double cuts = 0;

    void add(const FeatureInfo& info) {
      features += 1;
      clusters += info.is_categorical ? info.cells : info.ties.clusters;
      cuts += info.ties.cuts;
    }
  };

  template <class Memory, class XPattern, class YPattern>
  void add(const PairSet<Memory>& pairs, std::int32_t patterns, const XPattern& x_pattern, const YPattern& y_pattern) {
    const double objects = pairs.x->objects;
    // Distinct values with gaps have a null for each number of objects, and ties with gaps one for each pair.
    shuffling_ += (shuffling_nanoseconds + null_costs.object) * objects +
                  (pairs.has_gaps()
                       ? std::min(objects / 2, static_cast<double>(pairs.size())) * (null_costs.object * objects + 100)
                       : 0);
    if (is_listed_) {
      counting_[1] += static_cast<double>(pairs.size()) * (1000 + objects);
      drawing_[1] += std::min(static_cast<double>(pairs.size()), 0.5 * patterns * patterns) * 50;
      return;
    }
    std::vector<bool> is_first_row(counting_.size() - 1);
    std::vector<bool> is_seen(patterns);
    const std::int64_t first_row = pairs.at(pairs.first).x;
    for (std::int64_t row = first_row; row < std::ssize(is_first_row); ++row) {
      if (x_pattern(row) != no_pattern && !is_seen[x_pattern(row)]) is_first_row[row] = is_seen[x_pattern(row)] = true;
    }
    is_seen.assign(patterns, false);
    Load columns;
    Load distinct;
    for (std::int64_t row = std::ssize(is_first_row) - 1, column = pairs.y->size(); row >= first_row; --row) {
      while (column > order_.first_column(row)) {
        const std::int32_t pattern = y_pattern(--column);
        if (pattern == no_pattern) continue;
        columns.add(pairs.y->host_infos[column]);
        if (!is_seen[pattern]) distinct.add(pairs.y->host_infos[column]);
        is_seen[pattern] = true;
      }
      if (x_pattern(row) == no_pattern) continue;
      const FeatureInfo& info = pairs.x->host_infos[row];
      Load own;
      own.add(info);
      counting_[row + 1] +=
          pairs.has_gaps()
              ? columns.features * (testing_nanoseconds + avx512_gap_costs.pair + 2 * avx512_gap_costs.object * objects)
              : testing_nanoseconds * columns.features +
                    2 * (avx512_costs.object * (info.present - info.ties.largest) * columns.cuts +
                         avx512_costs.term * own.clusters * columns.clusters);
      const Load& nulls = pairs.has_gaps() ? columns : distinct;
      if (pairs.has_gaps() ? info.has_ties : is_first_row[row])
        drawing_[row + 1] += null_costs.pair * nulls.features + null_costs.term * own.clusters * nulls.clusters;
    }
  }

  [[nodiscard]] double before(const std::vector<double>& sums, std::int64_t index) const {
    if (is_listed_)
      return sums[1] * static_cast<double>(index - range_.first) /
             static_cast<double>(std::max<std::int64_t>(range_.size(), 1));
    if (index == 0) return 0;
    const PairIndex last = order_.at(index - 1);
    const std::int64_t first = order_.first_column(last.x);
    return sums[last.x] + (sums[last.x + 1] - sums[last.x]) * static_cast<double>(last.y + 1 - first) /
                              static_cast<double>(order_.columns - first);
  }

  PairOrder order_;
  IndexRange range_;
  bool is_listed_;
  std::vector<double> counting_;
  std::vector<double> drawing_;
  double shuffling_ = 0;
};

/// What a null is expected to get, where tests may get so many.
inline double expected_draws(const PermutationOptions& options, std::int64_t draws) {
  return options.is_sequential() ? std::min(0.5 * static_cast<double>(draws), usual_sequential_draws)
                                 : static_cast<double>(draws);
}

}  // namespace ccc::detail
