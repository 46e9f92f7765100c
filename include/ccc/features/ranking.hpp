// Ranks a caller's values in batches, and builds a feature set from them.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/features/key_source.hpp>
#include <ccc/runtime/compiled.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

struct RankingPlan {
  std::int64_t batch_features;
  std::int64_t staged_entries;
  Footprint scratch;
  Footprint least;
};

template <class Exec>
RankingPlan plan_ranking(const Exec& exec, std::int64_t features, std::int64_t objects, const HostGrid& grid,
                         const Policy& policy, std::size_t source_bytes = 0) {
  const Footprint per_feature{2 * sizeof(RankEntry) * objects, 0};
  const std::int64_t staged = on_host<Exec> ? 0 : std::min(staging_entries, objects);
  const Footprint staging{0, 2 * sizeof(RankEntry) * staged};
  const Footprint least = Footprint{feature_set_bytes(features, objects, grid), source_bytes} + per_feature + staging;
  const Footprint spare = spare_after<Exec>(policy, least, {});
  const std::int64_t threads = on_host<Exec> && objects < tuning<Exec>.merge_run_length ? exec.concurrency() : 1;
  const std::int64_t wanted = std::min(features, std::max(threads, tuning<Exec>.sort_entries / objects));
  const std::int64_t batch = 1 + units_within<Exec>(spare, per_feature, wanted - 1);
  const std::int64_t most_staged = on_host<Exec> ? 0 : std::min(staging_entries, batch * objects);
  const Footprint per_staged{0, 2 * sizeof(RankEntry)};
  const std::int64_t entries = staged + units_within<Exec>(spare, per_staged, most_staged - staged);
  return {.batch_features = batch,
          .staged_entries = entries,
          .scratch = per_feature * batch + per_staged * entries,
          .least = least};
}

template <class Exec, class Memory>
void rank_features(const Exec& exec, const KeySource& source, const RankingPlan& plan, FeatureSet<Memory>& set,
                   Progress& progress) {
  const std::int64_t objects = source.objects;
  const std::int64_t batch_entries = plan.batch_features * objects;
  const Buffer<RankEntry, Memory> entries("ccc::partition::entries", 2 * batch_entries);
  const Buffer<RankEntry, PinnedSpace> staging("ccc::partition::staging",
                                               source.is_staged ? 2 * plan.staged_entries : 0);
  const FenceOnExit<Exec> fence(exec);
  const Grid grid = set.grid->view();
  std::int64_t stage = 0;
  for (std::int64_t first = 0; first < source.features; first += plan.batch_features) {
    progress.poll(first, source.features);
    const std::int64_t count = std::min(plan.batch_features, source.features - first);
    if (!source.is_staged) source.load(first * objects, (first + count) * objects, entries.data());
    if constexpr (!on_host<Exec>) {
      // The host fills one pinned half while the device empties the other and sorts.
      for (std::int64_t done = 0; source.is_staged && done < count * objects; done += plan.staged_entries) {
        const std::int64_t size = std::min(plan.staged_entries, count * objects - done);
        stage = plan.staged_entries - stage;
        source.load(first * objects + done, first * objects + done + size, staging.data() + stage);
        exec.fence();
        copy_bytes(exec, entries.bytes(done, size), staging.bytes(stage, size));
      }
    }
    const RankEntry* sorted = sort_segments(exec, entries.data(), entries.data() + batch_entries, count, objects);
    launch_rows("ccc::partition::order", exec, count, objects,
                WriteOrder{sorted, set.order.data() + first * objects, objects});
    launch_rows("ccc::partition::cuts", exec, count, grid.cells,
                FindCellStarts{sorted, set.infos.data() + first, set.starts.data() + first * (grid.cells + 1), grid,
                               set.objects, source.may_be_missing});
  }
  set.host_infos = download(exec, set.infos);
}

template <class Exec, class Memory>
void reject_missing(const Exec& exec, const FeatureSet<Memory>& set, std::int64_t first_number = 0) {
  for (std::int64_t feature = 0; feature < set.size(); ++feature) {
    const std::int32_t present = set.host_infos[feature].present;
    if (present == set.objects) continue;
    const std::uint32_t object = download(exec, set.order, feature * set.objects + present, 1)[0] & ~new_value_bit;
    reject("feature ", first_number + feature, " has a missing value at object ", object);
  }
}

/// `labelings` are for the stand-alone ARI, which needs no minimum of three objects.
enum class Kind { by_options, categorical, labelings };

template <class Exec>
FeatureSet<typename Exec::memory_space> build_features(const Exec& exec, const KeySource& source, Kind kind,
                                                       const Options& options, const Policy& policy) {
  using Memory = typename Exec::memory_space;
  const Region region("ccc::partition");
  const std::int64_t least = kind == Kind::labelings ? 1 : 3;
  require(source.objects >= least, "too few objects: ", source.objects, ", and at least ", least, " are needed");
  require(source.objects <= max_objects, source.objects, " objects are past the limit of ", max_objects);
  require(source.features <= max_features, source.features, " features are past the limit of ", max_features);
  for (const std::int64_t feature : options.categorical) {
    require(feature >= 0 && feature < source.features, "categorical feature ", feature, " is not among the ",
            source.features, " features");
  }
  HostGrid grid = kind == Kind::by_options ? HostGrid(options.k, source.objects) : HostGrid();
  const RankingPlan plan = plan_ranking(exec, source.features, source.objects, grid, policy, source.host_bytes);

  Progress progress(policy);
  auto set = allocate_features(std::make_shared<const StoredGrid<Memory>>(exec, std::move(grid)), source.features,
                               source.objects);
  rank_features(exec, source, plan, set, progress);
  if (options.missing == Missing::error) reject_missing(exec, set);
  for (FeatureInfo& info : set.host_infos) info.is_categorical = kind != Kind::by_options;
  for (const std::int64_t feature : options.categorical) set.host_infos[feature].is_categorical = true;
  complete_features(exec, set, policy);
  progress.finish();
  return set;
}
CCC_COMPILED(build_features);

template <class Exec, class View>
FeatureSet<typename Exec::memory_space> features_from(const Exec& exec, const View& view, Kind kind,
                                                      const Options& options, const Policy& policy) {
  using T = typename View::non_const_value_type;
  static_assert(std::is_arithmetic_v<T>, "ccc: values must have an arithmetic type");
  assert_reachable<Exec, View>();
  require_kokkos();
  require(std::is_integral_v<T> || !options.missing_label,
          "missing_label is for integer values; in floating-point ones NaN is missing");
  const auto values = readable(view);
  if (std::is_same_v<T, bool> && kind == Kind::by_options) kind = Kind::categorical;
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    static_assert(can_access<HostExec, typename View::memory_space>, "ccc: long double values must be on the host");
    const KeySource source{.features = values.rows,
                           .objects = values.columns,
                           .may_be_missing = true,
                           .is_staged = !on_host<Exec>,
                           .load = LoadRanks<T>(values),
                           .host_bytes = sizeof(T) * values.columns};
    return build_features(exec, source, kind, options, policy);
  } else if constexpr (can_access<Exec, typename View::memory_space>) {
    return build_features(exec, key_source(exec, values, options, false), kind, options, policy);
  } else {
    return build_features(exec, key_source(HostExec{}, values, options, true), kind, options, policy);
  }
}

}  // namespace ccc::detail
