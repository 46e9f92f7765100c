// The cells that all quantile partitions of a k list are unions of, and the cuts between them.
#pragma once

#include <ccc/math/fixed_grid.hpp>
#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/options.hpp>

#include <numeric>
#include <utility>
#include <vector>

namespace ccc::detail {

/// A grid as kernels see it.
struct Grid {
  const double* thresholds = nullptr;  ///< Cell c begins above thresholds[c - 1].
  const std::int32_t* words =
      nullptr;  ///< Each k, where each partition's cuts begin, each cut's first user, and the cuts.
  std::int32_t partitions = 0;
  std::int32_t cells = 1;
  bool is_default = false;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t k(std::int32_t partition) const { return words[partition]; }

  /// The k + 1 cell boundaries of a partition's clusters.
  [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* cuts(std::int32_t partition) const {
    return words + words[partitions + partition];
  }

  /// Of the first so many partitions.
  [[nodiscard]] std::int32_t clusters(std::int32_t count) const { return std::accumulate(words, words + count, 0); }

  /// The first partition that has a boundary at this cut, or `partitions` if none has.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t first_user(std::int32_t cut) const { return words[2 * partitions + cut]; }

  /// How many of the partitions remain when a pair keeps only this many objects.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t partitions_for(std::int32_t objects) const {
    return first_where(0, partitions, [&](std::int32_t partition) {
      const std::int32_t clusters = k(partition);
      return objects <= (is_default ? clusters * (clusters - 1) : clusters);
    });
  }
};

KOKKOS_INLINE_FUNCTION bool is_above(double rank, double threshold, std::int32_t objects) {
  return rank / objects > threshold;
}

/// Where the cell above `threshold` begins among `objects` distinct sorted values.
KOKKOS_INLINE_FUNCTION std::int32_t untied_cell_start(double threshold, std::int32_t objects) {
  std::int32_t position = larger(0, static_cast<std::int32_t>(threshold * objects) - 1);
  while (position < objects && !is_above(position + 1, threshold, objects)) ++position;
  return position;
}

/// Where it begins if the positions [tie.first, tie.second) around that start are tied.
KOKKOS_INLINE_FUNCTION std::int32_t start_beside(const Kokkos::pair<std::int32_t, std::int32_t>& tie, double threshold,
                                                 std::int32_t objects) {
  return is_above(0.5 * (static_cast<double>(tie.first) + tie.second + 1), threshold, objects) ? tie.first : tie.second;
}

/// For any values. tie_at(position) gives the [first, last) positions of the values equal to that one.
template <class TieAt>
KOKKOS_INLINE_FUNCTION std::int32_t cell_start(double threshold, std::int32_t objects, const TieAt& tie_at) {
  const std::int32_t position = untied_cell_start(threshold, objects);
  if (position == objects) return objects;
  const Kokkos::pair<std::int32_t, std::int32_t> tie = tie_at(position);
  return tie.first == position ? position : start_beside(tie, threshold, objects);
}

class HostGrid {
 public:
  /// No partitions, for a set with only categorical features.
  HostGrid() = default;

  CCC_RARE HostGrid(const ClusterCounts& counts, std::int64_t objects)
      : k_(counts.resolve(objects)), is_default_(counts.is_default()) {
    std::vector<Cut> cuts;
    for (const int k : is_fixed() ? ClusterCounts(FixedScratch::max_k).resolve(max_objects) : k_) {
      for (int i = 1; i < k; ++i) cuts.emplace_back(k, i);
    }
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) { return !(a < b); }), cuts.end());
    for (const Cut& cut : cuts) thresholds_.push_back(cut.threshold);

    words_.assign(k_.begin(), k_.end());
    words_.resize(2 * k_.size() + cells() + 1, static_cast<std::int32_t>(k_.size()));
    for (std::size_t partition = 0; partition < k_.size(); ++partition) {
      words_[k_.size() + partition] = static_cast<std::int32_t>(words_.size());
      words_.push_back(0);
      for (int i = 1; i < k_[partition]; ++i) {
        const auto above = std::upper_bound(cuts.begin(), cuts.end(), Cut(k_[partition], i));
        words_.push_back(static_cast<std::int32_t>(above - cuts.begin()));
      }
      words_.push_back(cells());
      for (std::size_t i = words_[k_.size() + partition]; i < words_.size(); ++i) {
        std::int32_t& user = words_[2 * k_.size() + words_[i]];
        user = std::min(user, static_cast<std::int32_t>(partition));
      }
    }
  }

  [[nodiscard]] const std::vector<int>& k() const { return k_; }
  [[nodiscard]] bool is_default() const { return is_default_; }
  [[nodiscard]] bool is_fixed() const { return !k_.empty() && k_.back() <= FixedScratch::max_k; }
  [[nodiscard]] std::int32_t cells() const { return static_cast<std::int32_t>(thresholds_.size()) + 1; }
  [[nodiscard]] std::int32_t clusters() const { return std::accumulate(k_.begin(), k_.end(), 0); }
  [[nodiscard]] const std::vector<double>& thresholds() const { return thresholds_; }
  [[nodiscard]] const std::vector<std::int32_t>& words() const { return words_; }

  /// The grid over copies of thresholds() and words().
  [[nodiscard]] Grid over(const double* thresholds, const std::int32_t* words) const {
    return {.thresholds = thresholds,
            .words = words,
            .partitions = static_cast<std::int32_t>(k_.size()),
            .cells = cells(),
            .is_default = is_default_};
  }
  [[nodiscard]] Grid on_host() const { return over(thresholds_.data(), words_.data()); }

 private:
  /// The reference's threshold (1.0 / k) * i. Where it rounds to below i / k, a rank exactly on the
  /// fraction goes up, so one fraction can give two cuts. Within the limits on k and n, no other
  /// rank can tell two roundings apart.
  struct Cut {
    Cut(int k, int i) : threshold((1.0 / k) * i), fraction(static_cast<double>(i) / k) {}
    bool operator<(const Cut& other) const {
      if (fraction != other.fraction) return fraction < other.fraction;
      return threshold < fraction && other.threshold >= fraction;
    }
    double threshold;
    double fraction;
  };

  std::vector<int> k_;
  bool is_default_ = false;
  std::vector<double> thresholds_;
  std::vector<std::int32_t> words_;
};

}  // namespace ccc::detail
