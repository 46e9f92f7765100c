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
  const double* thresholds = nullptr;   ///< Cell c begins above thresholds[c - 1].
  const std::int32_t* words = nullptr;  ///< Each k, then where each partition's cuts begin, then the cuts.
  std::int32_t partitions = 0;
  std::int32_t cells = 1;
  bool is_default = false;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t k(std::int32_t partition) const { return words[partition]; }

  /// The k + 1 cell boundaries of a partition's clusters.
  [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* cuts(std::int32_t partition) const {
    return words + words[partitions + partition];
  }

  /// How many of the partitions remain when a pair keeps only this many objects.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t partitions_for(std::int32_t objects) const {
    return first_where(0, partitions, [&](std::int32_t partition) {
      const std::int32_t clusters = k(partition);
      return objects <= (is_default ? clusters * (clusters - 1) : clusters);
    });
  }
};

/// Where the cell above `threshold` begins among `objects` sorted values.
/// tie_at(position) gives the [first, last) positions of the values equal to that one.
template <class TieAt>
KOKKOS_INLINE_FUNCTION std::int32_t cell_start(double threshold, std::int32_t objects, const TieAt& tie_at) {
  const auto is_above = [&](double rank) { return rank / objects > threshold; };
  std::int32_t position = larger(0, static_cast<std::int32_t>(threshold * objects) - 1);
  while (position < objects && !is_above(position + 1)) ++position;
  if (position == objects) return objects;
  // Only the tie that straddles the untied boundary can fall on either side.
  const Kokkos::pair<std::int32_t, std::int32_t> tie = tie_at(position);
  return is_above(0.5 * (static_cast<double>(tie.first) + tie.second + 1)) ? tie.first : tie.second;
}

class HostGrid {
 public:
  /// No partitions, for a set with only categorical features.
  HostGrid() = default;

  HostGrid(const ClusterCounts& counts, std::int64_t objects)
      : k_(counts.resolve(objects)), is_default_(counts.is_default()) {
    std::vector<Cut> cuts;
    for (const int k : is_fixed() ? ClusterCounts(FixedScratch::max_k).resolve(max_objects) : k_) {
      for (int i = 1; i < k; ++i) cuts.emplace_back(k, i);
    }
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) { return !(a < b); }), cuts.end());
    for (const Cut& cut : cuts) thresholds_.push_back(cut.threshold);

    words_.assign(k_.begin(), k_.end());
    words_.resize(2 * k_.size());
    for (std::size_t partition = 0; partition < k_.size(); ++partition) {
      words_[k_.size() + partition] = static_cast<std::int32_t>(words_.size());
      words_.push_back(0);
      for (int i = 1; i < k_[partition]; ++i) {
        const auto above = std::upper_bound(cuts.begin(), cuts.end(), Cut(k_[partition], i));
        words_.push_back(static_cast<std::int32_t>(above - cuts.begin()));
      }
      words_.push_back(cells());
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
