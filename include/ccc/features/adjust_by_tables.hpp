// The method of tables: a feature keeps its partitions, and gains what the covariates predict of their indicators.
#pragma once

#include <ccc/features/covariates.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/intrinsics.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

struct CutPlace {
  std::int32_t feature;
  std::int32_t position;  ///< Of the first object above it.
};

/// Calls visit(object) for the bits of a mask.
template <class Visit>
KOKKOS_FUNCTION void each_bit(const std::uint32_t* mask, std::int32_t words, const Visit& visit) {
  for (std::int32_t word = 0; word < words; ++word) {
    for (std::uint32_t bits = mask[word]; bits != 0; bits &= bits - 1)
      visit(32 * word + static_cast<std::int32_t>(count_bits(~bits & (bits - 1))));
  }
}

struct WriteCuts {
  FeatureTable table;
  Design design;
  AdjustedTable out;
  const CutPlace* places;
  double* coefficients;  ///< By cut: those that predict its mask.

  KOKKOS_FUNCTION void operator()(std::int64_t cut) const {
    const Feature feature = table[places[cut].feature];
    const std::int32_t position = places[cut].position;
    std::uint32_t* mask = out.mask(cut);
    // The zeros that a sparse feature leaves out stay as they begin, and the objects on the other side are flipped.
    const bool are_zeros_above = feature.sparse.zeros > 0 && feature.sparse.first_zero >= position;
    for (std::int32_t word = 0; word < out.words; ++word)
      mask[word] = are_zeros_above ? ~0U >> larger(0, 32 * (word + 1) - table.objects) : 0;
    const std::int32_t last = feature.index_of(are_zeros_above ? position : feature.present);
    for (std::int32_t index = are_zeros_above ? 0 : feature.index_of(position); index < last; ++index)
      mask[feature.object_at(index) / 32] ^= 1U << feature.object_at(index) % 32;

    double* sums = out.sums(cut);
    double* own = coefficients + cut * out.columns;
    for (std::int32_t column = 0; column < out.columns; ++column) sums[column] = 0;
    each_bit(mask, out.words, [&](std::int32_t object) { design.add(design.row_of[object], 1, sums); });
    design.whitener.apply(sums);
    for (std::int32_t column = 0; column < out.columns; ++column) own[column] = sums[column];
    design.whitener.apply_transposed(own, out.columns);
  }
};

/// Sums over a partition's objects. Those of one row of the design and one cluster are alike.
class PartitionSums {
 public:
  KOKKOS_FUNCTION PartitionSums(const AdjustedTable& table, const Design& design, const CutPlace* places,
                                const double* coefficients, std::int64_t partition)
      : table_(table),
        design_(design),
        coefficients_(coefficients),
        partition_(partition),
        own_(table.partitions[partition]),
        first_cut_(table.features[own_.feature].first_cut) {
    const auto covariance = [&](std::int32_t a, std::int32_t b) {
      if (smaller(a, b) == 0 || larger(a, b) == own_.clusters) return 0.0;
      return table.objects - places[cut(larger(a, b))].position -
             Whitener::dot(table.sums(cut(a)), table.sums(cut(b)), table.columns);
    };
    for (std::int32_t a = 0; a < own_.clusters; ++a) {
      for (std::int32_t b = 0; b <= a; ++b)
        gram_[a][b] = gram_[b][a] = static_cast<float>(covariance(a, b) - covariance(a + 1, b) - covariance(a, b + 1) +
                                                       covariance(a + 1, b + 1));
    }
  }

  /// All objects count as the first cluster's, and then the others move. So the zeros of a feature cost nothing.
  KOKKOS_FUNCTION void write() {
    for (std::int32_t i = 0; i < fit_count * table_.columns; ++i) table_.fit(partition_, 0)[i] = 0;
    for (std::int32_t row = 0; row < design_.row_count; ++row) add(row, 0, design_.rows[row].objects);
    each_bit(table_.mask(cut(1)), table_.words, [&](std::int32_t object) {
      const auto is_below = [&](std::int32_t bound) {
        return (table_.mask(cut(bound))[object / 32] >> object % 32 & 1) == 0;
      };
      add(design_.row_of[object], 0, -1);
      add(design_.row_of[object], first_where(2, own_.clusters, is_below) - 1, 1);
    });
    for (std::int32_t which = 0; which < fit_count; ++which) design_.whitener.apply(table_.fit(partition_, which));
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
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t cut(std::int32_t bound) const {
    return first_cut_ + own_.bounds[bound] - 1;
  }

  KOKKOS_FUNCTION void add(std::int32_t row, std::int32_t cluster, double weight) {
    double left[max_adjusted_cuts + 1];
    double line = 0;
    double norm = 0;
    double below = 0;
    for (std::int32_t c = 0; c < own_.clusters; ++c) {
      const double above =
          c + 1 == own_.clusters
              ? 0
              : (cluster > c ? 1 : 0) - design_.predict(row, coefficients_ + cut(c + 1) * table_.columns);
      left[c] = below - above;
      below = above;
      line += left[c] * own_.shares[c];
      norm += left[c] * left[c];
    }
    double through_gram = 0;
    for (std::int32_t a = 0; a < own_.clusters; ++a) {
      for (std::int32_t b = 0; b < own_.clusters; ++b) through_gram += left[a] * gram_[a][b] * left[b];
    }
    own_.trace += weight * norm;
    own_.line_squares += weight * line * line;
    own_.rest_squares -= weight * norm * norm;
    own_.line_line_rest -= weight * line * line * norm;
    own_.line_rest_rest += weight * line * (through_gram - norm * norm);
    own_.triangles += weight * norm * (2 * norm * norm - 3 * through_gram);
    design_.add(row, weight * norm, table_.fit(partition_, norm_fit));
    design_.add(row, weight * line * line, table_.fit(partition_, square_fit));
    design_.add(row, weight * line * line * line, table_.fit(partition_, cube_fit));
  }

  const AdjustedTable& table_;
  const Design& design_;
  const double* coefficients_;
  std::int64_t partition_;
  AdjustedPartition& own_;
  std::int64_t first_cut_;
  float gram_[max_adjusted_cuts + 1][max_adjusted_cuts + 1];  ///< Of the clusters' indicators, less their prediction.
};

struct WritePartitionSums {
  AdjustedTable table;
  Design design;
  const CutPlace* places;
  const double* coefficients;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) PartitionSums(table, design, places, coefficients, i).write();
  }
};

/// The distinct cuts and partitions of a set's features.
struct DistinctCuts {
  std::vector<AdjustedFeature> features;
  std::vector<AdjustedPartition> partitions;
  std::vector<CutPlace> places;

  CCC_RARE void add(const Feature& feature) {
    const auto index = static_cast<std::int32_t>(features.size());
    std::vector<std::vector<std::int32_t>> starts(feature.partitions);
    std::vector<std::int32_t> all{0, feature.present};
    for (std::int32_t p = 0; p < feature.partitions; ++p) {
      for (std::int32_t c = 0; c <= feature.clusters(p); ++c) starts[p].push_back(feature.cluster_start(p, c));
      starts[p].erase(std::unique(starts[p].begin(), starts[p].end()), starts[p].end());
      all.insert(all.end(), starts[p].begin(), starts[p].end());
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    AdjustedFeature own{.first_cut = static_cast<std::int32_t>(places.size()),
                        .first_partition = static_cast<std::int32_t>(partitions.size())};
    for (; own.cuts + 2 < std::ssize(all); ++own.cuts)
      places.push_back({.feature = index, .position = all[own.cuts + 1]});
    const double objects = feature.present;
    for (std::int32_t p = 0; p < feature.partitions; ++p) {
      const auto clusters = static_cast<std::int32_t>(starts[p].size() - 1);
      if (is_trivial(clusters, feature.present) || std::count(starts.begin(), starts.begin() + p, starts[p]) > 0)
        continue;
      AdjustedPartition partition{.feature = index, .index = p, .k = feature.clusters(p), .clusters = clusters};
      partition.mean = 2 * static_cast<double>(feature.together(p)) / (objects * (objects - 1));
      for (std::int32_t c = 0; c < clusters; ++c) {
        partition.bounds[c + 1] =
            static_cast<std::uint8_t>(std::lower_bound(all.begin(), all.end(), starts[p][c + 1]) - all.begin());
        partition.shares[c] = static_cast<float>((starts[p][c + 1] - starts[p][c]) / objects);
      }
      partitions.push_back(partition);
      ++own.partitions;
    }
    features.push_back(own);
  }
};

template <class Memory>
bool fits_tables(const FeatureSet<Memory>& set) {
  constexpr std::int32_t exact_in_float = 1 << 24;
  return !set.has_gaps() && set.widest() <= max_adjusted_cuts + 1 && set.objects <= exact_in_float;
}

template <class Exec, class Memory>
Adjusted<Memory> adjust_by_tables(const Exec& exec, const FeatureSet<Memory>& plain, HostDesign& host,
                                  const Policy& policy) {
  require(fits_tables(plain),
          "the method of tables needs features without gaps, with k up to 10 or up to 32 categories");
  DistinctCuts distinct;
  {
    const std::vector<std::int32_t> starts = download(exec, plain.starts);
    for (const FeatureInfo& info : plain.host_infos) {
      distinct.add({.starts = starts.data() + info.first_start,
                    .present = info.present,
                    .cells = info.cells,
                    .partitions = info.group == Group::undefined ? 0
                                  : info.is_categorical          ? 1
                                                                 : plain.partitions(),
                    .is_categorical = info.is_categorical,
                    .grid = plain.grid->host.on_host()});
    }
  }
  const std::int64_t cuts = std::ssize(distinct.places);
  const std::int64_t partitions = std::ssize(distinct.partitions);
  const auto words = static_cast<std::int32_t>(divide_up(plain.objects, 32));
  const std::int64_t sums = (cuts + fit_count * partitions) * host.columns;
  const std::size_t lists = sizeof(AdjustedFeature) * plain.size() + sizeof(AdjustedPartition) * partitions;
  Adjusted<Memory> out{.bytes = lists + sizeof(std::uint32_t) * cuts * words + sizeof(double) * sums};
  spare_after<Exec>(
      policy,
      {plain.bytes() + out.bytes + host.bytes() + sizeof(double) * cuts * (host.columns + 1), lists + host.bytes()},
      {plain.bytes(), 0});
  out.features = upload(exec, "ccc::adjust::features", distinct.features);
  out.partitions = upload(exec, "ccc::adjust::partitions", distinct.partitions);
  out.masks = {"ccc::adjust::masks", cuts * words};
  out.sums = {"ccc::adjust::sums", sums};
  out.view = AdjustedTable{.features = out.features.data(),
                           .partitions = out.partitions.data(),
                           .masks = out.masks.data(),
                           .cut_sums = out.sums.data(),
                           .fits = out.sums.data() + cuts * host.columns,
                           .words = words,
                           .columns = host.columns};
  out.view.objects = plain.objects;

  const StoredDesign<Memory> design(exec, host);
  const auto places = upload(exec, "ccc::adjust::places", distinct.places);
  const Buffer<double, Memory> coefficients("ccc::adjust::coefficients", cuts * host.columns);
  const FenceOnExit<Exec> fence(exec);
  launch("ccc::adjust::cuts", exec, cuts,
         WriteCuts{.table = plain.table(),
                   .design = design.view,
                   .out = out.view,
                   .places = places.data(),
                   .coefficients = coefficients.data()});
  Progress progress(policy);
  progress.paced(
      exec, partitions, adjusting_nanoseconds * (design.view.row_count + words),
      [&](std::int64_t first, std::int64_t last) {
        launch_runs(
            "ccc::adjust::partitions", exec, first, last,
            WritePartitionSums{
                .table = out.view, .design = design.view, .places = places.data(), .coefficients = coefficients.data()},
            1);
      });
  return out;
}

}  // namespace ccc::detail
