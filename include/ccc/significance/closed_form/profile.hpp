// A size pattern's profile: the moments of its distinct partitions, and how those resemble each other.
#pragma once

#include <ccc/features/ties.hpp>
#include <ccc/significance/closed_form/moments.hpp>

namespace ccc::detail {

/// Enough of a partition to tell that most pairs cannot reach a cutoff.
struct Scale {
  double share = 0;  ///< Of the pairs of objects, those in one cluster.
  Spread spread{};
  float leeway = 0;        ///< How far the logarithm of a tail may lie under that of a normal one.
  std::int32_t index = 0;  ///< Among the feature's partitions.
};

struct Profile {
  const Moments* moments = nullptr;
  const std::int32_t* starts = nullptr;  ///< As in Feature.
  std::uint64_t signature = 0;           ///< A hash of the cluster sizes.
  Scale first{};
  Scale widest{};  ///< Of the partitions with a heavy tail, the one under which chance gives the highest ARIs.
  std::int32_t widest_place = 0;  ///< The same among all.
  std::int32_t partitions = 0;    ///< None if the pattern is undefined.
  std::int32_t objects = 0;
  std::int32_t categories = 0;  ///< The cells of a categorical feature, or 0.

  /// With its cluster sizes alone.
  [[nodiscard]] KOKKOS_FUNCTION Feature feature(const Grid& grid) const {
    return {.starts = starts, .present = objects, .cells = categories, .is_categorical = categories > 0, .grid = grid};
  }
};

/// The distance from the ARI's mean under shuffling to an ARI of 1, as a share of the ordered pairs of objects.
KOKKOS_INLINE_FUNCTION double ari_range(double x_share, double y_share) {
  return (x_share * (1 - y_share) + y_share * (1 - x_share)) / 2;
}

/// A table's tail can be lighter than a normal one if few objects lie outside a cluster, or categories are unequal.
KOKKOS_INLINE_FUNCTION Scale scale_of(const Feature& feature, const Moments& own) {
  Scale scale{.share = LineTerms(feature.present, own.together).mean, .spread = own.spread, .index = own.index};
  if (own.outside < 30 && own.outside < feature.present / 3) scale.leeway = 2.5;
  if (feature.is_categorical && own.clusters > 2) scale.leeway = 1e9;
  return scale;
}

/// The correlation of two tables that differ in one partition, against a partner like the first of those.
KOKKOS_INLINE_FUNCTION double resemblance(const Spread& a, const Spread& b, const Spread& shared) {
  const double variances = (a * a) * (b * a);
  return variances > 0 ? shared * a / sqrt(variances) : 0;
}

/// Prim's order: each partition is the one that is closest to any before it.
KOKKOS_INLINE_FUNCTION void link_partitions(const Feature& feature, Moments* moments, std::int32_t count) {
  const auto closeness = [&](const Moments& own) {
    return resemblance(own.spread, moments[own.nearest].spread, own.shared);
  };
  for (std::int32_t newest = 0; newest + 1 < count; ++newest) {
    std::int32_t next = newest + 1;
    double closest = -2;
    for (std::int32_t other = newest + 1; other < count; ++other) {
      Moments& own = moments[other];
      const Spread shared = shared_spread(feature, moments[newest], own);
      const double to_newest = resemblance(own.spread, moments[newest].spread, shared);
      const double before = newest == 0 ? -2 : closeness(own);
      if (to_newest > before) own.shared = shared, own.nearest = newest;
      if (larger(to_newest, before) > closest) closest = larger(to_newest, before), next = other;
    }
    const Moments moved = moments[next];
    moments[next] = moments[newest + 1];
    moments[newest + 1] = moved;
  }
}

/// `moments` has room for the feature's partitions. The profile refers to it, and to the feature's starts.
KOKKOS_INLINE_FUNCTION Profile write_profile(const Feature& feature, Moments* moments) {
  Profile profile{.moments = moments,
                  .starts = feature.starts,
                  .objects = feature.present,
                  .categories = feature.is_categorical ? feature.cells : 0};
  std::int32_t count = 0;
  for (std::int32_t partition = 0; partition < feature.partitions; ++partition) {
    const std::int64_t together = feature.together(partition);
    bool is_new = true;
    for (std::int32_t i = 0; is_new && i < count; ++i)
      is_new = moments[i].together != together || !are_same_partitions(feature, moments[i].index, partition);
    if (!is_new) continue;
    moments[count++] = moments_of(feature, partition);
    std::uint64_t sizes = 0;
    for (std::int32_t cluster = 0; cluster < feature.clusters(partition); ++cluster) {
      // The order of categories means nothing, while that of a numeric feature's clusters does.
      const std::uint64_t start = feature.is_categorical ? 0 : feature.cluster_start(partition, cluster);
      const std::uint64_t size = feature.cluster_size(partition, cluster);
      sizes += size == 0 ? 0 : mix(start << 32 | size);
    }
    profile.signature = mix(profile.signature + sizes);
  }
  profile.partitions = count;
  link_partitions(feature, moments, count);

  double widest = -1;
  double widest_heavy = -1;
  for (std::int32_t i = 0; i < count; ++i) {
    const Scale scale = scale_of(feature, moments[i]);
    const double range = ari_range(scale.share, scale.share);
    const double variance = range > 0 ? scale.spread * scale.spread / (range * range) : 0;
    if (i == 0) profile.first = scale;
    // Among partitions that are about as wide, the earlier has fewer clusters and so the heavier tail.
    if (variance > 1.5 * widest) widest = variance, profile.widest_place = i;
    // One large cluster among small ones skews the line upwards, which can give a light tail.
    const bool has_heavy_tail = i == 0 || moments[i].third[0] <= 0;
    if (has_heavy_tail && variance > 1.5 * widest_heavy) widest_heavy = variance, profile.widest = scale;
  }
  return profile;
}

}  // namespace ccc::detail
