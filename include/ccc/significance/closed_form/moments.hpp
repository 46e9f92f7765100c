// What one partition contributes to the moments of a shuffled table.
//
// For two objects, "i and j share a cluster" is mean + line(i) + line(j) + rest(i, j), where `line` and each row of
// `rest` sum to 0. A table's ARI is linear in the ordered pairs that share a cluster in both partitions. The variance
// and the third moment of that count are sums of products, with one factor from each partition.
#pragma once

#include <ccc/features/feature.hpp>

#include <cmath>

namespace ccc::detail {

struct Spread {
  float line = 0;
  float rest = 0;

  /// The variance of the table of two partitions, or the covariance of two tables.
  KOKKOS_FUNCTION double operator*(const Spread& other) const {
    return double{line} * other.line + double{rest} * other.rest;
  }
};

struct Moments {
  static constexpr int terms = 5;
  std::int64_t together = 0;  ///< Pairs of objects that share a cluster.
  Spread spread{};
  float third[terms] = {};
  Spread shared{};            ///< With the partition `nearest`.
  std::int32_t nearest = 0;   ///< The earlier one of its profile that it resembles most.
  std::int32_t index = 0;     ///< Among the feature's partitions.
  std::int32_t clusters = 0;  ///< That have objects.
  std::int32_t outside = 0;   ///< Objects outside the largest cluster.

  [[nodiscard]] KOKKOS_FUNCTION double third_moment(const Moments& other) const {
    double sum = 0;
    for (int i = 0; i < terms; ++i) sum += double{third[i]} * other.third[i];
    return sum;
  }
};

/// The terms `mean` and `line` of one partition.
struct LineTerms {
  double objects;
  double mean;

  KOKKOS_FUNCTION LineTerms(double n, std::int64_t together)
      : objects(n), mean(2 * static_cast<double>(together) / (n * (n - 1))) {}

  /// Of an object in a cluster of this size.
  [[nodiscard]] KOKKOS_FUNCTION double line(double size) const {
    return (size - 1 - mean * (objects - 1)) / (objects - 2);
  }
  /// Between two clusters, `rest` is the sum of their halves. Within one it is 1 more.
  [[nodiscard]] KOKKOS_FUNCTION double half(double size) const { return -line(size) - mean / 2; }
};

/// From the sum of line² over objects, and that of rest² over ordered pairs.
KOKKOS_INLINE_FUNCTION Spread scaled_spread(double n, double lines, double rests) {
  return {.line = static_cast<float>(lines * 2 * (n - 2) / sqrt(n - 1)),
          .rest = static_cast<float>(n > 3 ? rests * sqrt(2 / (n * (n - 3))) : 0)};
}

/// Sums over the objects of all clusters but the largest. That one is kept apart, since for a feature with few nonzeros
/// it would cancel almost all of each sum.
struct PowerSums {
  double h[4] = {};   ///< Of half^i.
  double f[3] = {};   ///< Of line half^i.
  double v[4] = {};   ///< Of across^i, where `across` is the rest between this cluster and the largest.
  double fv[3] = {};  ///< Of line across^i.
  double vh = 0;      ///< Of across half.
  double ll = 0;      ///< These are complete but for the pairs of different clusters.
  double lll = 0;
  double rr = 0;
  double llr = 0;
  double lrr = 0;
  double rrr = 0;
  double triangles = 0;
  double dh[3] = {};  ///< Of diagonal half^i, for the triangles.
  double dvv = 0;

  KOKKOS_FUNCTION void add(double size, double line, double half, double across) {
    const double own = 1 + 2 * half;
    const double apart = 2 * half;  // what the sums over all pairs of clusters take for the pairs within this one
    const double diagonal = size - own;
    double of_half = size;
    double of_across = size;
    for (int i = 0; i < 4; ++i, of_half *= half, of_across *= across) {
      h[i] += of_half, v[i] += of_across;
      if (i < 3) f[i] += line * of_half, fv[i] += line * of_across, dh[i] += diagonal * of_half;
    }
    vh += size * across * half;
    dvv += size * across * across * diagonal;
    const auto within = [&](double true_term, double taken) { return size * ((size - 1) * true_term - size * taken); };
    ll += size * line * line;
    lll += size * line * line * line;
    rr += within(own * own, apart * apart);
    llr += line * line * within(own, apart);
    lrr += line * within(own * own, apart * apart);
    rrr += within(own * own * own, apart * apart * apart);
    triangles += diagonal * diagonal * (diagonal + 3 * apart * size) - own * own * own * (size - 1);
  }
};

/// Unequal clusters make the far tail heavier than the third moment tells. This factor brings the fourth in. It comes
/// from the traces of the powers of the clusters' covariance matrix, and is 1 for equal clusters.
KOKKOS_INLINE_FUNCTION double tail_weight(const Feature& feature, const Moments& own) {
  // With nearly all objects in one cluster, the traces would be rounding errors.
  if (own.clusters < 3 || own.outside < feature.present / 1000) return 1;
  double p[6] = {};
  for (std::int32_t cluster = 0; cluster < feature.clusters(own.index); ++cluster) {
    const double share = static_cast<double>(feature.cluster_size(own.index, cluster)) / feature.present;
    double power = share;
    for (int i = 2; i < 6; ++i) p[i] += power *= share;
  }
  const double square = p[2] * p[2];
  const double second = p[2] - 2 * p[3] + square;
  const double third = p[3] - 3 * p[4] + 3 * p[2] * p[3] - square * p[2];
  const double fourth = p[4] - 4 * p[5] + 4 * p[2] * p[4] + 2 * p[3] * p[3] - 4 * square * p[3] + square * square;
  return pow(larger(1.0, fourth * second / (third * third)), 0.75);
}

/// Takes time in proportion to the clusters.
KOKKOS_INLINE_FUNCTION Moments moments_of(const Feature& feature, std::int32_t partition) {
  Moments out{.together = feature.together(partition), .index = partition};
  std::int32_t largest = 0;
  for (std::int32_t cluster = 0; cluster < feature.clusters(partition); ++cluster) {
    out.clusters += feature.cluster_size(partition, cluster) > 0 ? 1 : 0;
    if (feature.cluster_size(partition, cluster) > feature.cluster_size(partition, largest)) largest = cluster;
  }
  out.outside = feature.present - feature.cluster_size(partition, largest);

  const double n = feature.present;
  const LineTerms terms(n, out.together);
  const double size = feature.cluster_size(partition, largest);
  const double line = terms.line(size);
  const double own = 1 + 2 * terms.half(size);
  PowerSums s;
  for (std::int32_t cluster = 0; cluster < feature.clusters(partition); ++cluster) {
    const double other = feature.cluster_size(partition, cluster);
    if (cluster != largest && other > 0)
      s.add(other, terms.line(other), terms.half(other), terms.half(other) + terms.half(size));
  }
  // Each sum has the pairs within the largest cluster, those across its edge, and those among the others.
  const double within = size * (size - 1) * own;
  const double rr = within * own + 2 * size * s.v[2] + s.rr + 2 * (s.h[2] * s.h[0] + s.h[1] * s.h[1]);
  const double llr = within * line * line + 2 * size * line * s.fv[1] + s.llr + 2 * s.f[1] * s.f[0];
  const double lrr = within * own * line + size * (line * s.v[2] + s.fv[2]) + s.lrr + s.f[2] * s.h[0] +
                     2 * s.f[1] * s.h[1] + s.f[0] * s.h[2];
  const double rrr = within * own * own + 2 * size * s.v[3] + s.rrr + 2 * s.h[3] * s.h[0] + 6 * s.h[2] * s.h[1];
  const double step = own * (size - 1);
  const double triangles = step * (step * step - own * own) + 3 * size * (step * s.v[2] + s.dvv + 2 * s.vh * s.v[1]) +
                           s.triangles + 3 * (s.dh[2] * s.h[0] + 2 * s.dh[1] * s.h[1] + s.dh[0] * s.h[2]) +
                           2 * s.h[1] * (s.h[1] * s.h[1] + 3 * s.h[2] * s.h[0]);

  out.spread = scaled_spread(n, s.ll + size * line * line, larger(rr, 0.0));
  const double per_pair = n > 3 ? 1 / sqrt(n * (n - 3)) : 0;
  out.third[0] = static_cast<float>((s.lll + size * line * line * line) * (n - 2) * sqrt(8 * n / (n - 1)));
  out.third[1] = static_cast<float>(llr * (n - 2) * sqrt(24.0) * per_pair);
  out.third[2] = static_cast<float>(lrr * sqrt(24 * (n - 2)) * per_pair);
  // Tables with few objects in each entry have a far tail that three moments understate. Fitted to drawn p-values.
  constexpr double sparse_table_weight = 1.3;
  out.third[3] = static_cast<float>(rrr * sparse_table_weight * 2 * per_pair);
  out.third[4] = static_cast<float>(triangles * tail_weight(feature, out) * sqrt(8 / (n - 2)) / (n - 2));
  return out;
}

/// What two partitions of one numeric feature have in common.
KOKKOS_INLINE_FUNCTION Spread shared_spread(const Feature& feature, const Moments& a, const Moments& b) {
  const double n = feature.present;
  const LineTerms of_a(n, a.together);
  const LineTerms of_b(n, b.together);
  double lines = 0;
  double both = 0;
  for (std::int32_t position = 0, in_a = 0, in_b = 0; position < feature.present;) {
    while (feature.cluster_start(a.index, in_a + 1) <= position) ++in_a;
    while (feature.cluster_start(b.index, in_b + 1) <= position) ++in_b;
    const std::int32_t end =
        smaller(feature.cluster_start(a.index, in_a + 1), feature.cluster_start(b.index, in_b + 1));
    const double size = end - position;
    lines += size * of_a.line(feature.cluster_size(a.index, in_a)) * of_b.line(feature.cluster_size(b.index, in_b));
    both += size * (size - 1);
    position = end;
  }
  return scaled_spread(n, lines, both - of_a.mean * of_b.mean * n * (n - 1) - 2 * (n - 2) * lines);
}

}  // namespace ccc::detail
