// For the method of tables: the sums over a partition's objects from which its moments follow.
#pragma once

#include <ccc/features/adjusted.hpp>

namespace ccc::detail {

/// The objects of one row of the design and one cluster are alike, and are taken together.
class PartitionSums {
  static constexpr std::int32_t most_clusters = max_adjusted_cuts + 1;

 public:
  KOKKOS_FUNCTION PartitionSums(const AdjustedTable& table, const double* coefficients, std::int64_t partition)
      : table_(table), coefficients_(coefficients), partition_(partition), own_(table.partitions[partition]) {
    const auto covariance = [&](std::int32_t a, std::int32_t b) {
      if (smaller(a, b) == 0 || larger(a, b) == own_.clusters) return 0.0;
      const double in_both = table.places[cut(larger(a, b))].above;
      return residual_of(in_both, dot_reals(table.sums(cut(a)), table.sums(cut(b)), table.columns()), in_both,
                         double{table.places[cut(smaller(a, b))].above} / table.objects);
    };
    for (std::int32_t a = 0; a < own_.clusters; ++a) {
      for (std::int32_t b = 0; b <= a; ++b)
        gram_[a][b] = gram_[b][a] = static_cast<float>(covariance(a, b) - covariance(a + 1, b) - covariance(a, b + 1) +
                                                       covariance(a + 1, b + 1));
    }
  }

  /// The scratch holds a vector for each Fit.
  KOKKOS_FUNCTION void write(double* scratch) {
    const std::int32_t columns = table_.columns();
    for (std::int32_t i = 0; i < fit_count * columns; ++i) scratch[i] = 0;
    for (std::int32_t row = 0; row < table_.design.row_count; ++row) add(row, scratch);
    for (std::int32_t which = 0; which < fit_count; ++which) table_.design.whitener.apply(scratch + which * columns);
    for (std::int32_t i = 0; i < fit_count * columns; ++i)
      table_.fit(partition_, 0)[i] = static_cast<float>(scratch[i]);
    for (std::int32_t a = 0; a < own_.clusters; ++a) {
      double along_line = 0;
      for (std::int32_t b = 0; b < own_.clusters; ++b) {
        const double entry = gram_[a][b];
        along_line += entry * own_.shares[b];
        own_.rest_squares += entry * entry;
        for (std::int32_t c = 0; c < own_.clusters; ++c) own_.triangles += entry * gram_[b][c] * gram_[c][a];
      }
      own_.line_line_rest += along_line * along_line;
    }
    if (own_.trace < 1e-3) own_.trace = 0;
    table_.partitions[partition_] = own_;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t cut(std::int32_t bound) const {
    return own_.first_cut + own_.bounds[bound] - 1;
  }

  /// An object's residual is the indicator of its cluster, less the row's predicted share of each cluster.
  KOKKOS_FUNCTION void add(std::int32_t row, double* sums) {
    const Design& design = table_.design;
    double predicted[most_clusters];
    double from_here = 1;
    for (std::int32_t c = 0; c < own_.clusters; ++c) {
      const double above = c + 1 == own_.clusters
                               ? 0
                               : double{table_.places[cut(c + 1)].above} / table_.objects +
                                     design.predict(row, coefficients_ + cut(c + 1) * table_.columns());
      predicted[c] = from_here - above;
      from_here = above;
    }
    double through_gram[most_clusters];
    double predicted_line = 0;
    double predicted_norm = 0;
    double predicted_gram = 0;
    for (std::int32_t a = 0; a < own_.clusters; ++a) {
      through_gram[a] = 0;
      for (std::int32_t b = 0; b < own_.clusters; ++b) through_gram[a] += gram_[a][b] * predicted[b];
      predicted_line += predicted[a] * own_.shares[a];
      predicted_norm += predicted[a] * predicted[a];
      predicted_gram += predicted[a] * through_gram[a];
    }
    double fits[fit_count] = {};
    for (std::int32_t c = 0, left = design.rows[row].objects; left > 0; ++c) {
      const std::int32_t above = c + 1 == own_.clusters ? 0 : table_.above(cut(c + 1), row);
      const double objects = left - above;
      left = above;
      const double line = own_.shares[c] - predicted_line;
      const double norm = 1 - 2 * predicted[c] + predicted_norm;
      const double gram = gram_[c][c] - 2 * through_gram[c] + predicted_gram;
      fits[norm_fit] += objects * norm;
      fits[square_fit] += objects * line * line;
      fits[cube_fit] += objects * line * line * line;
      own_.rest_squares -= objects * norm * norm;
      own_.line_line_rest -= objects * line * line * norm;
      own_.line_rest_rest += objects * line * (gram - norm * norm);
      own_.triangles += objects * norm * (2 * norm * norm - 3 * gram);
    }
    own_.trace += fits[norm_fit];
    own_.line_squares += fits[square_fit];
    for (std::int32_t which = 0; which < fit_count; ++which)
      design.add(row, fits[which], sums + which * table_.columns());
  }

  const AdjustedTable& table_;
  const double* coefficients_;
  std::int64_t partition_;
  AdjustedPartition own_;

  float gram_[most_clusters][most_clusters];  ///< Of the clusters' indicators, less their prediction.
};

struct WritePartitionSums {
  AdjustedTable table;
  const double* coefficients;
  double* scratch;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i)
      PartitionSums(table, coefficients, i).write(scratch + i * fit_count * table.columns());
  }
};

}  // namespace ccc::detail
