// The exact tail of a table where one partition has only a few objects outside its largest cluster. Such a table has
// few outcomes, which no smooth law follows, so they are all visited.
#pragma once

#include <ccc/significance/closed_form/tails.hpp>

namespace ccc::detail {

/// The objects outside the largest cluster, cluster by cluster.
class FewObjects {
 public:
  static constexpr std::int32_t most = 9;
  static constexpr double most_outcomes = 2500;

  /// Has no objects if there are more than `most`.
  KOKKOS_FUNCTION FewObjects(const Feature& feature, const Moments& own) {
    if (own.outside > most) return;
    // Ascending sizes, so that the order of categories changes no bit.
    for (std::int32_t size = 1; count_ < own.outside; ++size) {
      for (std::int32_t cluster = 0; cluster < feature.clusters(own.index) && count_ < own.outside; ++cluster) {
        if (feature.cluster_size(own.index, cluster) != size) continue;
        for (std::int32_t i = 0; i < size; ++i) before_[count_++] = i;
      }
    }
  }

  /// The ways to deal the objects to so many clusters, where those of one cluster are alike.
  [[nodiscard]] KOKKOS_FUNCTION bool can_be_dealt_to(std::int32_t clusters) const {
    double outcomes = 1;
    for (std::int32_t i = 0; i < count_; ++i) outcomes *= (clusters + before_[i]) / (before_[i] + 1.0);
    return count_ > 0 && outcomes <= most_outcomes;
  }

  /// The chance that at least `needed` pairs of objects are together both here and in the other partition.
  [[nodiscard]] KOKKOS_FUNCTION double log_tail(const Feature& other, const Moments& of_other,
                                                std::int64_t needed) const {
    const std::int32_t clusters = other.clusters(of_other.index);
    std::int32_t smallest = other.present;
    for (std::int32_t cluster = 0; cluster < clusters; ++cluster) {
      if (const std::int32_t size = other.cluster_size(of_other.index, cluster); size > 0)
        smallest = smaller(smallest, size);
    }
    // All objects begin in the largest cluster. Each that moves out leaves some partners behind, and joins others.
    std::int64_t best_gain[most + 1] = {};
    for (std::int32_t i = count_; i-- > 0;) best_gain[i] = best_gain[i + 1] + before_[i] - larger(smallest - i - 1, 0);

    std::int32_t dealt_to[most] = {-1};
    std::int64_t together[most] = {of_other.together};
    double chance[most] = {1};
    double sum = 0;
    for (std::int32_t i = 0; i >= 0;) {
      if (++dealt_to[i] == clusters) {
        --i;
        continue;
      }
      std::int32_t free = other.cluster_size(of_other.index, dealt_to[i]);
      std::int32_t joined = 0;
      for (std::int32_t j = 0; j < i; ++j) {
        free -= dealt_to[j] == dealt_to[i] ? 1 : 0;
        joined += dealt_to[j] == dealt_to[i] && j >= i - before_[i] ? 1 : 0;
      }
      const std::int64_t now = together[i] + joined - (free - 1);
      if (free <= 0 || now + best_gain[i + 1] < needed) continue;
      const double reached = chance[i] * free * (before_[i] + 1) / (1.0 * (other.present - i) * (joined + 1));
      if (i + 1 == count_) {
        sum += reached;
        continue;
      }
      ++i;
      together[i] = now;
      chance[i] = reached;
      dealt_to[i] = before_[i] == 0 ? -1 : dealt_to[i - 1] - 1;  // objects that are alike go in ascending order
    }
    return sum > 0 ? smaller(0.0, log(sum)) : log_of_zero;
  }

 private:
  std::int32_t count_ = 0;
  std::int32_t before_[most] = {};  ///< For each object, the earlier ones of its cluster.
};

}  // namespace ccc::detail
