// The tail of a table of two rows, one of them with few objects, against any number of categories. It is exact where
// the categories are about as large as each other, and errs a little upwards elsewhere.
#pragma once

#include <ccc/runtime/intrinsics.hpp>
#include <ccc/significance/closed_form/tails.hpp>

namespace ccc::detail {

inline constexpr std::int32_t most_rare_objects = 20;
inline constexpr std::int32_t rare_cluster_scratch = 4096;  ///< Doubles.

struct TailScratch {
  double* weights = nullptr;
  Lockstep lanes{};  ///< That share it.
};

/// The chance that at least `needed` pairs of objects are together in both partitions.
///
/// With a rare objects in a category of b, the pairs change by a (a - b). So each category falls short of the best
/// conceivable change by some amount, and those amounts may add up to a known allowance. The categories are taken in
/// turn, with a weight for each number of objects dealt and each shortfall so far. Shortfalls are rounded down to a
/// power of two, which is finer for a higher `needed`.
KOKKOS_INLINE_FUNCTION double log_rare_cluster_tail(std::int32_t rare, const Feature& other, const Moments& of_other,
                                                    std::int64_t needed, const TailScratch& scratch) {
  double* weights = scratch.weights;
  const Lockstep lanes = scratch.lanes;
  const auto size_of = [&](std::int32_t cluster) -> std::int64_t {
    return other.cluster_size(of_other.index, cluster);
  };
  std::int64_t smallest = other.present;
  std::int32_t largest = 0;
  for (std::int32_t cluster = 0; cluster < other.clusters(of_other.index); ++cluster) {
    if (size_of(cluster) > 0) smallest = smaller(smallest, size_of(cluster));
    if (size_of(cluster) > size_of(largest)) largest = cluster;
  }
  const auto best = smaller<std::int64_t>(rare - smallest, 0);  // for each object
  const std::int64_t allowance = of_other.together + rare * best - needed;
  if (allowance < 0) return log_of_zero;
  std::int32_t shift = 0;
  while ((allowance >> shift) >= rare_cluster_scratch / (rare + 1)) ++shift;
  const std::int64_t width = (allowance >> shift) + 1;
  const auto shortfall = [&](std::int64_t size, std::int32_t here) { return here * (best - here + size) >> shift; };

  std::int64_t used[most_rare_objects + 1] = {1};  // the weights of each row that have been written
  lanes.each(0, 1, [=](std::int64_t) { weights[0] = 1; });
  for (std::int32_t cluster = 0; cluster < other.clusters(of_other.index); ++cluster) {
    const std::int64_t size = cluster == largest ? 0 : size_of(cluster);
    double ways[most_rare_objects + 1] = {1};
    for (std::int32_t here = 1; here <= rare && here <= size; ++here)
      ways[here] = ways[here - 1] * static_cast<double>(size - here + 1) / here;
    for (std::int32_t dealt = rare; dealt-- > 0;) {
      for (std::int32_t here = 1; used[dealt] > 0 && dealt + here <= rare && here <= size; ++here) {
        const std::int64_t first = shortfall(size, here);
        const std::int64_t count = smaller(used[dealt], width - first);
        double* to = weights + (dealt + here) * width;
        if (count <= 0) continue;
        lanes.each(used[dealt + here], first + count, [=](std::int64_t i) { to[i] = 0; });
        used[dealt + here] = larger(used[dealt + here], first + count);
        lanes.each(0, count,
                   [=, factor = ways[here]](std::int64_t i) { to[first + i] += factor * weights[dealt * width + i]; });
      }
    }
  }
  // The largest cluster takes whichever objects are left.
  double sum = 0;
  double ways = 1;
  for (std::int32_t here = 0; here <= rare && here <= size_of(largest); ++here) {
    const std::int64_t count = smaller(used[rare - here], width - shortfall(size_of(largest), here));
    for (std::int64_t i = 0; i < count; ++i) sum += ways * weights[(rare - here) * width + i];
    ways *= static_cast<double>(size_of(largest) - here) / (here + 1);
  }
  lanes.meet();
  for (std::int32_t i = 0; i < rare; ++i) sum *= (i + 1.0) / (other.present - i);
  return sum > 0 ? smaller(0.0, log(sum)) : log_of_zero;
}

}  // namespace ccc::detail
