// For the method of tables: the sums over a partition's objects from which its moments follow.
#pragma once

#include <ccc/features/adjusted.hpp>

namespace ccc::detail {

/// An item is a partition. The objects of one row of the design and one cluster are alike, and are taken together.
struct WritePartitionSums {
  FeatureTable features;
  AdjustedTable table;
  const float* own_sums;  ///< See WriteCutSums.

  static std::int64_t scratch_for(const Design& design, std::int64_t clusters, bool has_gaps) {
    return fit_count * design.columns() + clusters * (clusters + 2) + (has_gaps ? design.row_count : 0);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    AdjustedPartition own = table.partitions[item];
    const Feature feature = features[own.feature];
    const Design& design = table.design;
    const std::int32_t clusters = own.clusters;
    double* gram = scratch + fit_count * table.columns();
    double* gaps = gram + clusters * (clusters + 2);
    clear(scratch, fit_count * table.columns());
    if (feature.present < table.objects) clear(gaps, design.row_count);
    for (std::int32_t i = 0; i < table.objects - feature.present; ++i) ++gaps[design.row_of[feature.missing_object(i)]];

    write_gram(own, feature.present, gram);
    for (std::int32_t a = 0; a < clusters; ++a) {
      double along_line = 0;
      for (std::int32_t b = 0; b < clusters; ++b) {
        const double entry = gram[a * clusters + b];
        along_line += entry * own.shares[b];
        const double predicted = (a == b ? own.shares[a] : 0) - entry / feature.present;
        own.clumping += predicted * predicted;
        own.rest_squares += entry * entry;
        own.triangles += entry * Whitener::dot(gram + a * clusters, gram + b * clusters, clusters);
      }
      own.line_line_rest += along_line * along_line;
    }
    // Between two clusters it is a matter of variances alone, which the fits have.
    const double together = dot_reals(own.shares, own.shares, clusters);
    own.clumping = sqrt(larger(own.clumping / (together * together) - 1, 0.0) * (clusters - 2) / (clusters - 1));
    for (std::int32_t row = 0; row < design.row_count; ++row)
      add(own, row,
          design.rows[row].objects - (feature.present < table.objects ? static_cast<std::int32_t>(gaps[row]) : 0),
          feature.present, scratch);
    for (std::int32_t which = 0; which < fit_count; ++which) design.whitener.apply(scratch + which * table.columns());
    for (std::int32_t i = 0; i < fit_count * table.columns(); ++i)
      table.fit(item, 0)[i] = static_cast<float>(scratch[i]);
    if (own.trace < 1e-3) own.trace = 0;
    table.partitions[item] = own;
  }

 private:
  KOKKOS_FUNCTION static std::int64_t cut(const AdjustedPartition& own, std::int32_t bound) {
    return own.first_cut + own.bounds[bound] - 1;
  }

  /// Of the clusters' indicators, less their prediction: from that of the cuts, by differences.
  KOKKOS_FUNCTION void write_gram(const AdjustedPartition& own, double present, double* gram) const {
    const std::int32_t size = own.clusters;
    for (std::int32_t a = 0; a < size; ++a) {
      gram[a] = gram[a * size] = 0;
      for (std::int32_t b = 1; b <= a; ++b) {
        const double in_both = table.places[cut(own, a)].above;
        const float fitted = dot_reals(own_sums + cut(own, a) * table.columns(),
                                       own_sums + cut(own, b) * table.columns(), table.columns());
        gram[a * size + b] = gram[b * size + a] =
            residual_of(in_both, fitted, in_both, table.places[cut(own, b)].above / present);
      }
    }
    for (std::int32_t i = 0; i < size * size; ++i) gram[i] -= i % size + 1 < size ? gram[i + 1] : 0;
    for (std::int32_t i = 0; i + size < size * size; ++i) gram[i] -= gram[i + size];
  }

  /// An object's residual is the indicator of its cluster, less the row's predicted share of each cluster.
  KOKKOS_FUNCTION void add(AdjustedPartition& own, std::int32_t row, std::int32_t left, std::int32_t present,
                           double* sums) const {
    const std::int32_t clusters = own.clusters;
    const double* gram = sums + fit_count * table.columns();
    double* predicted = sums + fit_count * table.columns() + clusters * clusters;
    double* through_gram = predicted + clusters;
    double from_here = 1;
    for (std::int32_t c = 0; c < clusters; ++c) {
      const double above = c + 1 == clusters ? 0 : table.predict(cut(own, c + 1), row, present);
      predicted[c] = from_here - above;
      from_here = above;
    }
    double predicted_line = 0;
    double predicted_norm = 0;
    double predicted_gram = 0;
    for (std::int32_t a = 0; a < clusters; ++a) {
      through_gram[a] = Whitener::dot(gram + a * clusters, predicted, clusters);
      predicted_line += predicted[a] * own.shares[a];
      predicted_norm += predicted[a] * predicted[a];
      predicted_gram += predicted[a] * through_gram[a];
    }

    double fits[fit_count] = {};
    for (std::int32_t c = 0; left > 0; ++c) {
      const std::int32_t above = c + 1 == clusters ? 0 : table.above(cut(own, c + 1), row);
      const double objects = left - above;
      left = above;
      if (objects == 0) continue;
      const double line = own.shares[c] - predicted_line;
      const double norm = 1 - 2 * predicted[c] + predicted_norm;
      const double in_gram = gram[c * clusters + c] - 2 * through_gram[c] + predicted_gram;
      fits[norm_fit] += objects * norm;
      fits[square_fit] += objects * line * line;
      fits[cube_fit] += objects * line * line * line;
      own.rest_squares -= objects * norm * norm;
      own.line_line_rest -= objects * line * line * norm;
      own.line_rest_rest += objects * line * (in_gram - norm * norm);
      own.triangles += objects * norm * (2 * norm * norm - 3 * in_gram);
    }
    own.trace += fits[norm_fit];
    own.line_squares += fits[square_fit];
    for (const DesignEntry *entry = table.design.of(row), *end = table.design.of(row + 1); entry < end; ++entry) {
      for (std::int32_t which = 0; which < fit_count; ++which)
        sums[which * table.columns() + entry->column] += fits[which] * entry->value;
    }
  }
};

}  // namespace ccc::detail
