// Builds a feature set from dense values, which are ranked in batches.
#pragma once

#include <ccc/features/build.hpp>
#include <ccc/features/key_source.hpp>

namespace ccc::detail {

struct RankingPlan {
  std::int64_t batch_features;
  std::int64_t staged_entries;
  Footprint scratch;
  Footprint least;
};

template <class Exec>
RankingPlan plan_ranking(const Exec& exec, std::int64_t features, std::int64_t objects, const HostGrid& grid,
                         const Policy& policy, const Footprint& beside = {}) {
  const Footprint per_feature{2 * sizeof(RankEntry) * objects, 0};
  const std::int64_t staged = on_host<Exec> ? 0 : std::min(staging_entries, objects);
  const Footprint staging{0, 2 * sizeof(RankEntry) * staged};
  const Footprint least = Footprint{feature_set_bytes(features, objects, grid), 0} + beside + per_feature + staging;
  const Footprint spare = spare_after<Exec>(policy, least, {});
  const std::int64_t wanted = std::min(features, usual_batch_entries(exec) / objects);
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
    rank_batch(exec, set, first, Segments::alike(count, objects), source.keys, entries);
  }
}

template <class Exec>
FeatureSet<typename Exec::memory_space> build_features(const Exec& exec, const KeySource& source, ReadAs read_as,
                                                       const Options& options, const Policy& policy) {
  const Region region("ccc::partition");
  HostGrid grid = grid_for(source.features, source.objects, read_as, options);
  const RankingPlan plan =
      plan_ranking(exec, source.features, source.objects, grid, policy,
                   {options.keeps_values ? sizeof(double) * source.features * source.objects : 0, source.host_bytes});

  Progress progress(policy);
  auto set = allocate_features(exec, std::move(grid), source.features, source.objects, options.keeps_values);
  rank_features(exec, source, plan, set, progress);
  finish_features(exec, set, Segments::alike(source.features, source.objects), read_as, options, policy);
  progress.finish();
  return set;
}
CCC_COMPILED(build_features);

template <class Exec, class View>
FeatureSet<typename Exec::memory_space> features_from(const Exec& exec, const View& view, ReadAs read_as,
                                                      const Options& options, const Policy& policy) {
  using T = typename View::non_const_value_type;
  static_assert(std::is_arithmetic_v<T>, "ccc: values must have an arithmetic type");
  assert_reachable<Exec, View>();
  require_kokkos();
  const auto values = readable(view);
  if (std::is_same_v<T, bool> && read_as == ReadAs::by_options) read_as = ReadAs::categorical;
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    static_assert(can_access<HostExec, typename View::memory_space>, "ccc: long double values must be on the host");
    const KeySource source{.features = values.rows,
                           .objects = values.columns,
                           .keys = meaning_of_ranks(options),
                           .is_staged = !on_host<Exec>,
                           .load = LoadRanks<T>(values),
                           .host_bytes = sizeof(T) * values.columns};
    return build_features(exec, source, read_as, options, policy);
  } else if constexpr (can_access<Exec, typename View::memory_space>) {
    return build_features(exec, key_source(exec, values, options, false), read_as, options, policy);
  } else {
    return build_features(exec, key_source(HostExec{}, values, options, true), read_as, options, policy);
  }
}

}  // namespace ccc::detail
