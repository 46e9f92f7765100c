// The partial coefficient by the method of tables: the ARI's formula, on what the covariates leave of a pair's counts.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/features/adjusted.hpp>

namespace ccc::detail {

/// `left` has, for each cut of x and each of y, the objects above both less their prediction.
struct Residuals {
  const float* left;
  std::int64_t stride;

  /// Of the table of two partitions, the pairs of objects that share an entry, beyond those of chance.
  [[nodiscard]] KOKKOS_FUNCTION double excess(const AdjustedPartition& a, const AdjustedPartition& b, double n) const {
    if (a.clusters * b.clusters == 4) {
      const double own = at(a.bounds[1], b.bounds[1]);
      return own * (4 * own + 2 * n * (a.shares[0] - a.shares[1]) * (b.shares[0] - b.shares[1]));
    }
    double sum = 0;
    for (std::int32_t i = 0; i < a.clusters; ++i) {
      // At a feature's ends nothing is left.
      const auto in_cluster = [&](std::int32_t bound) {
        return (i == 0 ? 0 : at(a.bounds[i], bound)) - (i + 1 == a.clusters ? 0 : at(a.bounds[i + 1], bound));
      };
      double before = 0;
      for (std::int32_t j = 0; j < b.clusters; ++j) {
        const double after = j + 1 == b.clusters ? 0 : in_cluster(b.bounds[j + 1]);
        sum += (before - after) * (before - after + 2 * n * a.shares[i] * b.shares[j]);
        before = after;
      }
    }
    return sum;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION double at(std::int32_t x_bound, std::int32_t y_bound) const {
    return left[(x_bound - 1) * stride + y_bound - 1];
  }
};

/// `norms(s, t)` is the product of two partitions' norm_fit.
template <class Norms>
KOKKOS_FUNCTION void store_agreement(const AdjustedTable& x, const AdjustedFeature& of_x, const AdjustedTable& y,
                                     const AdjustedFeature& of_y, const Residuals& residuals, const Norms& norms,
                                     const Output& out, std::int64_t slot) {
  const double n = x.objects;
  const double freedom = n - x.rank;
  double best = not_a_number;
  PairDetails details{.objects = x.objects, .k_x = 0, .k_y = 0};
  for (std::int32_t s = of_x.first_partition; s < of_x.first_partition + of_x.partitions; ++s) {
    for (std::int32_t t = of_y.first_partition; t < of_y.first_partition + of_y.partitions; ++t) {
      const AdjustedPartition& a = x.partitions[s];
      const AdjustedPartition& b = y.partitions[t];
      if (a.trace == 0 || b.trace == 0) continue;
      const double value = (residuals.excess(a, b, n) * freedom - n * norms(s, t)) /
                           (freedom * n * (n - 1) * ((a.mean + b.mean) / 2 - a.mean * b.mean));
      if (!(value <= best)) best = value, details.k_x = a.k, details.k_y = b.k;
    }
  }
  out.store(slot, best > 1 ? 1 : best, details);
}

}  // namespace ccc::detail
