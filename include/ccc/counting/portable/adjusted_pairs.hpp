// The partial coefficient by the method of tables: a pair's counts, less what the covariates predict of them.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/pair_cursor.hpp>
#include <ccc/features/adjusted.hpp>
#include <ccc/runtime/intrinsics.hpp>

namespace ccc::detail {

struct AdjustedPairs {
  /// By boundary of x and of y: the objects above both. At the ends nothing is left once the prediction is taken.
  using Corners = float[max_adjusted_cuts + 2][max_adjusted_cuts + 2];

  AdjustedTable x;
  AdjustedTable y;
  PairCursor cursor;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    Corners corners;
    cursor.each(first, last, [&](std::int64_t i, std::int32_t x_feature, std::int32_t y_feature) {
      const AdjustedFeature& a = x.features[x_feature];
      const AdjustedFeature& b = y.features[y_feature];
      count(a, b, corners);
      for (std::int32_t s = 0; s < a.cuts; ++s) {
        for (std::int32_t t = 0; t < b.cuts; ++t)
          corners[s + 1][t + 1] = static_cast<float>(
              corners[s + 1][t + 1] - Whitener::dot(x.sums(a.first_cut + s), y.sums(b.first_cut + t), x.columns));
      }
      double best = not_a_number;
      PairDetails details{.objects = x.objects, .k_x = 0, .k_y = 0};
      for (std::int32_t s = a.first_partition; s < a.first_partition + a.partitions; ++s) {
        for (std::int32_t t = b.first_partition; t < b.first_partition + b.partitions; ++t) {
          if (x.partitions[s].trace == 0 || y.partitions[t].trace == 0) continue;
          const double value = agreement(s, t, corners);
          if (!(value <= best)) best = value, details.k_x = x.partitions[s].k, details.k_y = y.partitions[t].k;
        }
      }
      out.store(i, best > 1 ? 1 : best, details);
    });
  }

 private:
  KOKKOS_FUNCTION void count(const AdjustedFeature& a, const AdjustedFeature& b, Corners& corners) const {
    for (std::int32_t s = 0; s <= a.cuts + 1; ++s) {
      for (std::int32_t t = 0; t <= b.cuts + 1; ++t) corners[s][t] = 0;
    }
    if (a.cuts * b.cuts > most_mask_products) return count_by_object(a, b, corners);
    for (std::int32_t s = 0; s < a.cuts; ++s) {
      for (std::int32_t t = 0; t < b.cuts; ++t) {
        const std::uint32_t* of_x = x.mask(a.first_cut + s);
        const std::uint32_t* of_y = y.mask(b.first_cut + t);
        std::uint32_t both = 0;
        for (std::int32_t word = 0; word < x.words; ++word) both += count_bits(of_x[word] & of_y[word]);
        corners[s + 1][t + 1] = static_cast<float>(both);
      }
    }
  }

  /// Only objects above both lowest cuts count.
  KOKKOS_FUNCTION void count_by_object(const AdjustedFeature& a, const AdjustedFeature& b, Corners& corners) const {
    for (std::int32_t word = 0; word < x.words; ++word) {
      for (std::uint32_t both = x.mask(a.first_cut)[word] & y.mask(b.first_cut)[word]; both != 0; both &= both - 1)
        ++corners[x.span_of(a, word, both & (~both + 1))][y.span_of(b, word, both & (~both + 1))];
    }
    for (std::int32_t s = a.cuts; s > 0; --s) {
      float in_row = 0;
      for (std::int32_t t = b.cuts; t > 0; --t) corners[s][t] = (in_row += corners[s][t]) + corners[s + 1][t];
    }
  }

  /// The ARI's formula, on what is left of a table.
  [[nodiscard]] KOKKOS_FUNCTION double agreement(std::int32_t s, std::int32_t t, const Corners& corners) const {
    const AdjustedPartition& a = x.partitions[s];
    const AdjustedPartition& b = y.partitions[t];
    const double n = x.objects;
    double excess = -n * Whitener::dot(x.fit(s, norm_fit), y.fit(t, norm_fit), x.columns) / (n - x.rank);
    for (std::int32_t i = 0; i < a.clusters; ++i) {
      const float* low = corners[a.bounds[i]];
      const float* high = corners[a.bounds[i + 1]];
      double before = 0;
      for (std::int32_t j = 0; j < b.clusters; ++j) {
        const double after = double{low[b.bounds[j + 1]]} - high[b.bounds[j + 1]];
        const double left = before - after;
        excess += left * (left + 2 * n * a.shares[i] * b.shares[j]);
        before = after;
      }
    }
    return excess / (n * (n - 1) * ((a.mean + b.mean) / 2 - a.mean * b.mean));
  }
};

}  // namespace ccc::detail
