// The method of tables: a feature keeps its partitions, and gains what the covariates predict of their indicators.
#pragma once

#include <ccc/features/adjusted_cuts.hpp>
#include <ccc/features/adjusted_moments.hpp>
#include <ccc/features/covariates.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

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
    AdjustedFeature own{.feature = index,
                        .first_cut = static_cast<std::int32_t>(places.size()),
                        .first_partition = static_cast<std::int32_t>(partitions.size())};
    for (; own.cuts + 2 < std::ssize(all); ++own.cuts)
      places.push_back({.feature = index,
                        .position = all[own.cuts + 1],
                        .above = static_cast<float>(feature.present - all[own.cuts + 1])});
    const double objects = feature.present;
    for (std::int32_t p = 0; p < feature.partitions; ++p) {
      const auto clusters = static_cast<std::int32_t>(starts[p].size() - 1);
      if (is_trivial(clusters, feature.present) || std::count(starts.begin(), starts.begin() + p, starts[p]) > 0)
        continue;
      AdjustedPartition partition{
          .first_cut = own.first_cut, .index = p, .k = feature.clusters(p), .clusters = clusters};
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

struct TablesSize {
  std::int64_t features;
  std::int64_t objects;
  std::int64_t cuts;
  std::int64_t partitions;
  std::int64_t columns;

  [[nodiscard]] std::int64_t steps() const { return divide_up(objects, masks::step_objects); }
  /// A product reads whole tiles, from any cut on.
  [[nodiscard]] std::int64_t stride() const { return cuts + masks::tile_masks; }
  [[nodiscard]] std::int64_t sums() const { return (cuts + fit_count * partitions) * columns; }
  [[nodiscard]] std::size_t lists() const {
    return sizeof(AdjustedFeature) * (features + 1) + sizeof(AdjustedPartition) * partitions + sizeof(CutPlace) * cuts;
  }
  [[nodiscard]] std::size_t bytes() const {
    return lists() + sizeof(masks::Step) * steps() * stride() + sizeof(float) * sums();
  }
  [[nodiscard]] Footprint scratch() const {
    return {sizeof(double) * sums() + sizeof(std::int32_t) * objects, lists() + sizeof(std::int32_t) * objects};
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
                    .partitions = info.family == Family::undefined ? 0
                                  : info.is_categorical            ? 1
                                                                   : plain.partitions(),
                    .is_categorical = info.is_categorical,
                    .grid = plain.grid->host.on_host()});
    }
  }
  const std::int64_t cuts = std::ssize(distinct.places);
  const std::int64_t partitions = std::ssize(distinct.partitions);
  distinct.features.push_back({.feature = plain.size(),
                               .first_cut = static_cast<std::int32_t>(cuts),
                               .first_partition = static_cast<std::int32_t>(partitions)});
  const TablesSize size{.features = plain.size(),
                        .objects = plain.objects,
                        .cuts = cuts,
                        .partitions = partitions,
                        .columns = host.columns};
  Adjusted<Memory> out{.host_features = distinct.features};
  spare_after<Exec>(policy, Footprint{plain.bytes() + size.bytes() + host.bytes(), host.bytes()} + size.scratch(),
                    {plain.bytes(), 0});

  Holdings<Memory>& held = out.held;
  float* sums = held.template add<float>("ccc::adjust::sums", size.sums());
  out.view = AdjustedTable{.features = held.add(exec, "ccc::adjust::features", distinct.features),
                           .partitions = held.add(exec, "ccc::adjust::partitions", distinct.partitions),
                           .places = held.add(exec, "ccc::adjust::places", distinct.places),
                           .masks = held.template add<masks::Step>("ccc::adjust::masks", size.steps() * size.stride()),
                           .cut_sums = sums,
                           .fits = sums + cuts * host.columns,
                           .design = stored_design(exec, host, held),
                           .stride = size.stride(),
                           .steps = static_cast<std::int32_t>(size.steps()),
                           .objects = plain.objects};

  const auto bit_of = upload(exec, "ccc::adjust::bit_of", host.places());
  const Buffer<double, Memory> coefficients("ccc::adjust::coefficients", size.sums());
  const FenceOnExit<Exec> fence(exec);
  launch_workers("ccc::adjust::masks", exec, workers_for(exec, plain.objects), 0, plain.size(),
                 WriteCutMasks{.table = plain.table(), .out = out.view, .bit_of = bit_of.data()});
  launch("ccc::adjust::cuts", exec, cuts, WriteCutSums{.table = out.view, .coefficients = coefficients.data()});
  Progress progress(policy);
  progress.paced(exec, partitions, adjusting_nanoseconds * (out.view.design.row_count + out.view.steps),
                 [&](std::int64_t first, std::int64_t last) {
                   launch_runs("ccc::adjust::partitions", exec, first, last,
                               WritePartitionSums{.table = out.view,
                                                  .coefficients = coefficients.data(),
                                                  .scratch = coefficients.data() + cuts * host.columns},
                               1);
                 });
  return out;
}

}  // namespace ccc::detail
