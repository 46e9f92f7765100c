// What changes the answer. What changes only time and memory is in policy.hpp.
#pragma once

#include <ccc/types/checks.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace ccc {

inline constexpr std::int64_t max_objects = std::int64_t{1} << 30;
inline constexpr std::int64_t max_features = std::int64_t{1} << 30;
inline constexpr std::int64_t max_k = 1'000'000;
inline constexpr std::int64_t max_k_sum = std::int64_t{1} << 24;
inline constexpr std::int64_t max_permutations = 1'000'000'000;
inline constexpr std::int64_t max_exceedances = 1'000'000;

/// The cluster counts (k) at which numeric features are partitioned.
class ClusterCounts {
 public:
  /// 2..min(10, round(sqrt(objects))).
  ClusterCounts() = default;
  /// 2..largest.
  ClusterCounts(int largest) : largest_(largest) {}
  /// Exactly these, in any order.
  ClusterCounts(std::vector<int> list) : list_(std::move(list)) {}
  ClusterCounts(std::initializer_list<int> list) : list_(list) {}

  [[nodiscard]] bool is_default() const { return !largest_ && !list_; }

  /// The counts that apply to this many objects: ascending, distinct, and below `objects`.
  [[nodiscard]] CCC_RARE std::vector<int> resolve(std::int64_t objects) const {
    detail::require(objects >= 3, "too few objects: ", objects, ", and at least 3 are needed");
    std::vector<int> counts;
    if (list_) {
      counts = *list_;
    } else if (largest_) {
      detail::require(*largest_ >= 2, "k must be at least 2, not ", *largest_);
      counts.resize(std::min({std::int64_t{*largest_}, objects - 1, max_k}) - 1);
      std::iota(counts.begin(), counts.end(), 2);
    } else {
      // round(sqrt(n)) reaches k once n exceeds k (k - 1).
      for (int k = 2; k <= 10 && objects > std::int64_t{k} * (k - 1); ++k) counts.push_back(k);
    }
    detail::require(!counts.empty(), "the k list is empty");
    std::sort(counts.begin(), counts.end());
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    detail::require(counts.front() >= 2, "k must be at least 2, not ", counts.front());
    detail::require(counts.front() < objects, "too few objects: ", objects, ", and the smallest k is ", counts.front());
    counts.erase(std::lower_bound(counts.begin(), counts.end(), objects), counts.end());
    detail::require(counts.back() <= max_k, "k = ", counts.back(), " is past the limit of ", max_k);
    const auto sum = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    detail::require(sum <= max_k_sum, "the k list sums to ", sum, ", past the limit of ", max_k_sum);
    return counts;
  }

 private:
  std::optional<int> largest_;
  std::optional<std::vector<int>> list_;
};

enum class Missing {
  pairwise,  ///< Each pair uses the objects that both of its features have.
  error,     ///< The first missing value is an error that names its feature and object.
};

/// How values become features.
struct Options {
  ClusterCounts k{};
  Missing missing = Missing::pairwise;
  /// Features whose values are category labels, for a set that mixes both kinds.
  std::vector<std::int64_t> categorical{};
  /// The value that marks a missing one in integer input. In floating-point input NaN does.
  std::optional<std::int64_t> missing_label{};
  /// A pair with fewer complete objects is NaN. Where two sets meet, the greater number holds.
  std::int64_t min_objects = 3;
  /// A numeric feature with fewer values that are neither zero nor missing counts as constant.
  std::int64_t min_nonzero = 0;
  /// Keeps the values as doubles, for Pearson's r.
  bool keeps_values = false;
  /// As `min_nonzero`, but a share of the objects. Both hold within each group too.
  double min_nonzero_share = 0;
};

/// How a pair's coefficients in groups of objects become one.
enum class Combine {
  mean,  ///< Weighted by the pair's complete objects in each group.
  min,
  range,  ///< The greatest less the least.
};

enum class Correlation { pearson, spearman };

/// In place of a number of permutations: draw for each pair until its p-value is settled.
inline constexpr std::int64_t auto_permutations = std::numeric_limits<std::int64_t>::min();

/// How p-values are found. Without permutations they come from the closed form.
struct PermutationOptions {
  std::int64_t permutations = 0;
  std::uint64_t seed = 0;
  /// With `auto_permutations`: a pair closes once so many draws have reached its coefficient,
  std::int64_t exceedances = 15;
  /// and drawing ends here at the latest.
  std::int64_t max_permutations = 1'000'000;

  [[nodiscard]] bool is_drawn() const { return permutations != 0; }
  [[nodiscard]] bool is_sequential() const { return permutations == auto_permutations; }
  /// The most that any pair gets.
  [[nodiscard]] std::int64_t most_draws() const { return is_sequential() ? max_permutations : permutations; }

  bool operator==(const PermutationOptions&) const = default;
};

/// What a stream gives beside the coefficients.
struct StreamOptions {
  std::optional<PermutationOptions> p_values{};
  bool details = false;
};

namespace detail {

inline void check_permutations(std::int64_t permutations) {
  require(permutations >= 1 && permutations <= max_permutations, "the number of permutations must be from 1 to ",
          max_permutations, ", not ", permutations);
}

inline void check_permutations(const PermutationOptions& options) {
  if (options.is_drawn()) check_permutations(options.most_draws());
  if (!options.is_sequential()) return;
  require(options.exceedances >= 1 && options.exceedances <= max_exceedances,
          "the number of exceedances must be from 1 to ", max_exceedances, ", not ", options.exceedances);
}

}  // namespace detail
}  // namespace ccc
