// The method of tables: a feature keeps its partitions, and gains what the covariates predict of their indicators.
#pragma once

#include <ccc/features/adjusted_cuts.hpp>
#include <ccc/features/adjusted_moments.hpp>
#include <ccc/features/covariates.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/launch_paced.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

/// The distinct cuts and partitions of a set's features.
struct DistinctCuts {
  std::vector<AdjustedFeature> features;
  std::vector<AdjustedPartition> partitions;
  std::vector<CutPlace> places;
  std::vector<std::uint16_t> bounds;  ///< Of each partition in turn: one more than its clusters,
  std::vector<float> shares;          ///< and as many of these.
  std::int32_t most_clusters = 0;

  CCC_RARE void add(std::int32_t index, const Feature& feature) {
    std::vector<std::vector<std::int32_t>> starts;
    std::vector<std::int32_t> kept;
    std::vector<std::int32_t> all{0, feature.present};
    for (std::int32_t p = 0; p < feature.partitions; ++p) {
      std::vector<std::int32_t> own(feature.clusters(p) + 1);
      for (std::int32_t c = 0; c <= feature.clusters(p); ++c) own[c] = feature.cluster_start(p, c);
      own.erase(std::unique(own.begin(), own.end()), own.end());
      if (is_trivial(static_cast<std::int32_t>(own.size() - 1), feature.present) ||
          std::count(starts.begin(), starts.end(), own) > 0)
        continue;
      all.insert(all.end(), own.begin(), own.end());
      starts.push_back(std::move(own));
      kept.push_back(p);
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    require(std::ssize(all) - 2 <= max_adjusted_cuts, "feature ", index, " has ", all.size() - 1,
            " categories or cells, but one that is adjusted may have ", max_adjusted_cuts + 1, ". Leave it out");

    AdjustedFeature own = end(index);
    own.partitions = static_cast<std::int32_t>(kept.size()), own.present = feature.present;
    for (; own.cuts + 2 < std::ssize(all); ++own.cuts)
      places.push_back({index, all[own.cuts + 1], static_cast<float>(feature.present - all[own.cuts + 1])});
    const double objects = feature.present;
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const auto clusters = static_cast<std::int32_t>(starts[i].size() - 1);
      partitions.push_back({.feature = index,
                            .first_cut = own.first_cut,
                            .index = kept[i],
                            .k = feature.clusters(kept[i]),
                            .clusters = clusters,
                            .mean = 2 * static_cast<double>(feature.together(kept[i])) / (objects * (objects - 1))});
      for (std::int32_t c = 0; c <= clusters; ++c) {
        bounds.push_back(
            static_cast<std::uint16_t>(std::lower_bound(all.begin(), all.end(), starts[i][c]) - all.begin()));
        shares.push_back(c == clusters ? 0 : static_cast<float>((starts[i][c + 1] - starts[i][c]) / objects));
      }
      most_clusters = std::max(most_clusters, clusters);
    }
    features.push_back(own);
  }

  [[nodiscard]] AdjustedFeature end(std::int32_t index) const {
    return {.feature = index,
            .first_cut = static_cast<std::int32_t>(places.size()),
            .first_partition = static_cast<std::int32_t>(partitions.size())};
  }
};

struct TablesSize {
  std::int64_t features;
  std::int64_t objects;
  std::int64_t cuts;
  std::int64_t partitions;
  std::int64_t bounds;
  std::int64_t columns;
  bool has_gaps;

  [[nodiscard]] std::int64_t steps() const { return divide_up(objects, masks::step_objects); }
  /// A product reads whole tiles, from any cut on.
  [[nodiscard]] std::int64_t stride() const { return cuts + masks::tile_masks; }
  [[nodiscard]] std::int64_t sums() const { return ((has_gaps ? 2 : 1) * cuts + fit_count * partitions) * columns; }
  [[nodiscard]] std::size_t lists() const {
    return (sizeof(AdjustedFeature) + 4) * (features + 1) + sizeof(AdjustedPartition) * partitions +
           sizeof(CutPlace) * cuts + 6 * bounds + 4 * objects;
  }
  [[nodiscard]] std::size_t bytes() const {
    return lists() + sizeof(masks::Step) * steps() * stride() + sizeof(float) * sums();
  }
  [[nodiscard]] Footprint scratch() const { return {sizeof(float) * cuts * (columns + 1), lists()}; }
};

/// Lists the features class by class.
template <class Exec, class Memory>
DistinctCuts distinct_cuts(const Exec& exec, const FeatureSet<Memory>& plain, Adjusted<Memory>& out) {
  const std::vector<std::int32_t> starts = download(exec, plain.starts);
  const Grid grid = plain.grid->host.on_host();
  DistinctCuts distinct;
  out.classes = {{false, true}, {true, true}, {false, false}, {true, false}};
  for (TableClass& own : out.classes) {
    own.places.first = std::ssize(distinct.features);
    for (std::int32_t index = 0; index < plain.size(); ++index) {
      const FeatureInfo& info = plain.host_infos[index];
      const std::int32_t partitions = info.family == Family::undefined ? 0
                                      : info.is_categorical            ? 1
                                                                       : grid.partitions_for(info.present);
      const bool suits_panels =
          info.present == plain.objects && partitions <= max_panel_partitions &&
          (partitions == 0 || (info.is_categorical ? info.cells - 1 : info.ties.cuts) <= max_panel_cuts);
      if (suits_panels != own.suits_panels || (info.kind == Kind::smooth) != own.is_smooth) continue;
      distinct.add(index, {.starts = starts.data() + info.first_start,
                           .present = info.present,
                           .cells = info.cells,
                           .partitions = partitions,
                           .is_categorical = info.is_categorical,
                           .grid = grid});
      own.most_cuts = std::max(own.most_cuts, distinct.features.back().cuts);
    }
    own.places.last = std::ssize(distinct.features);
  }
  distinct.features.push_back(distinct.end(plain.size()));
  return distinct;
}

/// Gives `out`, which has its design, its tables. `held` is what the call holds beside them.
template <class Exec, class Memory>
void adjust_by_tables(const Exec& exec, const FeatureSet<Memory>& plain, const Strata& strata, WriteCutSums cut_sums,
                      Adjusted<Memory>& out, const Footprint& held, const Policy& policy) {
  constexpr std::int32_t exact_in_float = 1 << 24;
  require(plain.objects <= exact_in_float, "features with ties can be adjusted on up to ", exact_in_float, " objects");
  DistinctCuts distinct = distinct_cuts(exec, plain, out);
  const Design& design = out.design;
  const bool has_gaps = plain.has_gaps();
  const TablesSize size{plain.size(),
                        plain.objects,
                        std::ssize(distinct.places),
                        std::ssize(distinct.partitions),
                        std::ssize(distinct.bounds),
                        design.columns(),
                        has_gaps};
  const std::int64_t cut_doubles = WriteCutSums::scratch_for(size.columns, cut_sums.model.finer.columns()) +
                                   Fitter::scratch_doubles(design, has_gaps);
  const std::int64_t partition_doubles = WritePartitionSums::scratch_for(design, distinct.most_clusters, has_gaps);
  const Footprint spare = spare_after<Exec>(
      policy,
      held + Footprint{size.bytes() + sizeof(double) * std::max(cut_doubles, partition_doubles), 0} + size.scratch(),
      held);

  Holdings<Memory>& own = out.held;
  const std::uint16_t* bounds = own.add(exec, "ccc::adjust::bounds", distinct.bounds);
  const float* shares = own.add(exec, "ccc::adjust::shares", distinct.shares);
  for (AdjustedPartition& partition : distinct.partitions) {
    partition.bounds = std::exchange(bounds, bounds + partition.clusters + 1);
    partition.shares = std::exchange(shares, shares + partition.clusters + 1);
  }
  std::vector<std::int32_t> place_of(plain.size());
  for (std::int32_t i = 0; i < plain.size(); ++i) place_of[distinct.features[i].feature] = i;
  std::vector<std::int32_t> bit_of(plain.objects);
  for (std::int32_t i = 0; i < plain.objects; ++i) bit_of[strata.order[i]] = i;
  auto* sums = own.template add<float>("ccc::adjust::sums", size.sums());
  const Buffer<float, Memory> passing("ccc::adjust::coefficients", size.cuts * (size.columns + 1));
  out.host_features = distinct.features;
  out.view = AdjustedTable{.features = own.add(exec, "ccc::adjust::features", distinct.features),
                           .place_of = own.add(exec, "ccc::adjust::place_of", place_of),
                           .partitions = own.add(exec, "ccc::adjust::partitions", distinct.partitions),
                           .places = own.add(exec, "ccc::adjust::places", distinct.places),
                           .masks = own.template add<masks::Step>("ccc::adjust::masks", size.steps() * size.stride()),
                           .bit_of = own.add(exec, "ccc::adjust::bit_of", bit_of),
                           .cut_sums = sums,
                           .fits = sums + size.cuts * size.columns,
                           .coefficients = has_gaps ? sums + size.sums() - size.cuts * size.columns : passing.data(),
                           .design = design,
                           .stride = size.stride(),
                           .steps = static_cast<std::int32_t>(size.steps()),
                           .objects = plain.objects};

  const FenceOnExit<Exec> fence(exec);
  launch_workers("ccc::adjust::masks", exec, workers_for(exec, plain.objects), 0, plain.size(),
                 WriteCutMasks{.table = plain.table(), .out = out.view});
  Progress progress(policy);
  cut_sums.table = out.view;
  cut_sums.own_sums = has_gaps ? passing.data() : sums;
  cut_sums.cut_leaks = passing.data() + size.cuts * size.columns;
  for (const auto own_step : {WriteCutSums::Step::walk, WriteCutSums::Step::by_rows, WriteCutSums::Step::leaks}) {
    const Progress::Step step(progress, static_cast<std::int64_t>(cut_sums.step = own_step), 1, 10);
    paced_with_scratch("ccc::adjust::cuts", exec, own_step == WriteCutSums::Step::by_rows ? size.cuts : plain.size(),
                       cut_doubles, spare, progress, adjusting_nanoseconds * design.row_count, cut_sums);
  }
  const Progress::Step step(progress, 0.3, 1.0);
  paced_with_scratch("ccc::adjust::partitions", exec, size.partitions, partition_doubles, spare, progress,
                     adjusting_nanoseconds * (design.row_count + out.view.steps),
                     WritePartitionSums{plain.table(), out.view, cut_sums.own_sums});
  if (!has_gaps) out.view.coefficients = nullptr;
}

}  // namespace ccc::detail
