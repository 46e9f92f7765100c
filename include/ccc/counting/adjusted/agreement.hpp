// The partial coefficient by the method of tables: the ARI's formula, on what the covariates leave of a pair's counts.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/features/adjusted.hpp>

namespace ccc::detail {

/// Of a partition of y: its best value with any of x's, and which of those that is.
struct Agreement {
  float value = static_cast<float>(not_a_number);
  std::int32_t partition = 0;
};

/// From the pairs of objects that share an entry of the table, beyond those of chance. Rounding to a float hides the
/// last bits, which depend on which feature is x.
KOKKOS_FORCEINLINE_FUNCTION float partial_index(double excess, double n, double x_mean, double y_mean) {
  return static_cast<float>(excess / (n * (n - 1) * ((x_mean + y_mean) / 2 - x_mean * y_mean)));
}

/// All partitions of one feature x against one of y, with nothing but registers. residual(cut of x)(cut of y, its
/// share) is what is left of the count above both, and norms(s, t) the product of two partitions' norm_fit.
template <class Residual, class Norms>
KOKKOS_FORCEINLINE_FUNCTION Agreement find_agreement(const AdjustedTable& x, const AdjustedFeature& of_x,
                                                     const AdjustedTable& y, std::int32_t t, double n,
                                                     const Residual& residual, const Norms& norms) {
  constexpr int band = 5;  // of the clusters of y, which share their cuts
  const AdjustedPartition& b = y.partitions[t];
  const double per_object = 1.0 / y.objects;
  const double per_freedom = n / (n - x.design.rank);
  Agreement best;
  for (std::int32_t s = 0; s < of_x.partitions && b.trace != 0; ++s) {
    const AdjustedPartition& a = x.partitions[of_x.first_partition + s];
    if (a.trace == 0) continue;
    double excess = 0;
    for (std::int32_t first = 0; first < b.clusters; first += band) {
      std::int32_t cuts[band + 1];
      double expected[band];
      double before[band] = {};
      double y_shares[band + 1];
      for (int j = 0; j <= band; ++j)
        cuts[j] = first + j > 0 && first + j < b.clusters ? b.first_cut + b.bounds[first + j] - 1 : -1;
      for (int j = 0; j <= band; ++j) y_shares[j] = cuts[j] < 0 ? 0 : y.places[cuts[j]].above * per_object;
      for (int j = 0; j < band; ++j) expected[j] = first + j < b.clusters ? 2 * n * b.shares[first + j] : 0;
      for (std::int32_t i = 0; i < a.clusters; ++i) {
        const std::int32_t cut = of_x.first_cut + a.bounds[i + 1] - 1;
        double above[band + 1] = {};  // at a feature's ends nothing is left
        const double x_share = a.shares[i];
        if (i + 1 < a.clusters) {
          const auto of_cut = residual(cut);
          for (int j = 0; j <= band; ++j) above[j] = cuts[j] < 0 ? 0 : of_cut(cuts[j], y_shares[j]);
        }
        for (int j = 0; j < band; ++j) {
          const double entry = before[j] - (above[j] - above[j + 1]);
          excess += entry * (entry + expected[j] * x_share);
          before[j] = above[j] - above[j + 1];
        }
      }
    }
    const float value = partial_index(excess - per_freedom * norms(of_x.first_partition + s, t), n, a.mean, b.mean);
    if (!(value <= best.value)) best = {value, s};
  }
  return best;
}

/// Rows of scratch for a feature x.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t agreement_rows(std::int32_t cuts, std::int32_t partitions) {
  return 2 * cuts + 2 + partitions;
}

/// The same on a CPU's vectors, for a partition of y in each lane. Scratch saves it reading a residual twice.
template <int Lanes>
struct Agreements {
  using Row = double[Lanes];

  const AdjustedTable& x;
  const AdjustedFeature of_x;
  const AdjustedTable& y;
  const std::int32_t* partitions;  ///< Of y, by lane.
  double objects;
  Row* scratch;

  /// residuals(cut of x, cuts of y by lane, out)
  template <class Residuals, class Norms>
  void find(const Residuals& residuals, const Norms& norms, Agreement (&best)[Lanes]) const {
    std::int32_t clusters = 0;
    Row means;
    for (int lane = 0; lane < Lanes; ++lane) {
      const AdjustedPartition& b = y.partitions[partitions[lane]];
      clusters = larger(clusters, b.clusters);
      means[lane] = b.trace == 0 ? not_a_number : b.mean;
    }
    for (std::int32_t i = 0; i < agreement_rows(of_x.cuts, of_x.partitions); ++i) {
      for (int lane = 0; lane < Lanes; ++lane) scratch[i][lane] = 0;
    }
    for (std::int32_t cluster = 0; cluster < clusters; ++cluster)
      add_cluster(cluster, cluster + 1 == clusters, residuals);

    const double n = objects;
    const double per_freedom = n / (n - x.design.rank);
    for (std::int32_t s = 0; s < of_x.partitions; ++s) {
      const AdjustedPartition& a = x.partitions[of_x.first_partition + s];
      if (a.trace == 0) continue;
      Row chance;
      float values[Lanes];
      for (int lane = 0; lane < Lanes; ++lane) chance[lane] = norms(of_x.first_partition + s, partitions[lane]);
      for (int lane = 0; lane < Lanes; ++lane)
        values[lane] = partial_index(excess()[s][lane] - per_freedom * chance[lane], n, a.mean, means[lane]);
      for (int lane = 0; lane < Lanes; ++lane) {
        const bool is_better = !(values[lane] <= best[lane].value);
        best[lane] = {is_better ? values[lane] : best[lane].value, is_better ? s : best[lane].partition};
      }
    }
  }

 private:
  /// By cut of x: what is left of the objects above it and above the latest cluster of y.
  [[nodiscard]] Row* above() const { return scratch; }
  /// By boundary of x: the same within that cluster. At a feature's ends nothing is left.
  [[nodiscard]] Row* within() const { return scratch + of_x.cuts; }
  /// By partition of x: the pairs of objects that share an entry of the table, beyond those of chance.
  [[nodiscard]] Row* excess() const { return within() + of_x.cuts + 2; }

  template <class Residuals>
  void add_cluster(std::int32_t cluster, bool is_last, const Residuals& residuals) const {
    std::int32_t cuts[Lanes];
    Row is_cut;
    Row shares;
    for (int lane = 0; lane < Lanes; ++lane) {
      const AdjustedPartition& b = y.partitions[partitions[lane]];
      cuts[lane] = b.first_cut + b.bounds[smaller(cluster + 1, b.clusters - 1)] - 1;
      is_cut[lane] = cluster + 1 < b.clusters ? 1 : 0;
      shares[lane] = cluster < b.clusters ? b.shares[cluster] : 0;
    }
    for (std::int32_t i = 0; i < of_x.cuts; ++i) {
      Row next = {};
      if (!is_last) residuals(of_x.first_cut + i, cuts, next);
      for (int lane = 0; lane < Lanes; ++lane) within()[i + 1][lane] = above()[i][lane] - next[lane] * is_cut[lane];
      for (int lane = 0; lane < Lanes; ++lane) above()[i][lane] = next[lane] * is_cut[lane];
    }
    for (std::int32_t s = 0; s < of_x.partitions; ++s) {
      const AdjustedPartition& a = x.partitions[of_x.first_partition + s];
      Row sum = {};
      Row before = {};
      for (std::int32_t i = 0; i < a.clusters; ++i) {
        const Row& after = within()[a.bounds[i + 1]];
        const double expected = 2 * objects * a.shares[i];
        for (int lane = 0; lane < Lanes; ++lane) {
          const double entry = before[lane] - after[lane];
          sum[lane] += entry * (entry + expected * shares[lane]);
          before[lane] = after[lane];
        }
      }
      for (int lane = 0; lane < Lanes; ++lane) excess()[s][lane] += sum[lane];
    }
  }
};

/// Stores the best of agreement(t) over the partitions of y.
template <class AgreementOf>
KOKKOS_FORCEINLINE_FUNCTION void store_best(const AdjustedTable& x, const AdjustedFeature& of_x, const AdjustedTable& y,
                                            const AdjustedFeature& of_y, std::int32_t objects,
                                            const AgreementOf& agreement, const Output& out, std::int64_t slot) {
  Agreement best;
  std::int32_t best_t = -1;
  for (std::int32_t t = of_y.first_partition; t < of_y.first_partition + of_y.partitions && of_x.partitions > 0; ++t) {
    const Agreement own = agreement(t);
    if (is_nan(own.value) || own.value < best.value || (own.value == best.value && own.partition >= best.partition))
      continue;
    best = own, best_t = t;
  }
  out.store(slot, best.value > 1 ? 1 : best.value,
            {.objects = objects,
             .k_x = best_t < 0 ? 0 : x.partitions[of_x.first_partition + best.partition].k,
             .k_y = best_t < 0 ? 0 : y.partitions[best_t].k});
}

}  // namespace ccc::detail
