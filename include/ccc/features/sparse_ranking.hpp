// Builds a feature set from a sparse matrix. Only its entries are sorted, in the memory where they lie.
#pragma once

#include <ccc/features/build.hpp>
#include <ccc/features/sparse_structure.hpp>

namespace ccc::detail {

struct SparsePlan {
  std::int64_t batch_entries;
  std::int64_t shares;  ///< Of a transposition.
  Footprint scratch;
  Footprint least;
};

template <class Exec>
SparsePlan plan_sparse(const Exec& exec, std::int64_t features, std::int64_t objects, std::int64_t entries,
                       std::int64_t longest, const HostGrid& grid, const Policy& policy, bool keeps_values = false) {
  const Footprint per_entry{2 * sizeof(RankEntry), 0};
  const Footprint per_share = Footprint{sizeof(std::int64_t), sizeof(std::int64_t)} * features;
  const Footprint offsets = Footprint{sizeof(std::int64_t), sizeof(std::int64_t)} * (features + objects + 2);
  const Footprint least_scratch = offsets + per_share + per_entry * longest;
  const Footprint least =
      Footprint{feature_set_bytes(features, objects, grid, entries) + (keeps_values ? sizeof(double) * entries : 0),
                0} +
      least_scratch;
  const Footprint spare = spare_after<Exec>(policy, least, {});
  const Footprint half{spare.space / 2, spare.host / 2};
  const std::int64_t more_entries =
      units_within<Exec>(half, per_entry, std::min(entries, usual_batch_entries(exec)) - longest);
  const auto most_shares = std::min<std::int64_t>({on_host<Exec> ? exec.concurrency() : device_transposition_shares,
                                                   objects, entries / std::max<std::int64_t>(features, 1)});
  const std::int64_t more_shares = units_within<Exec>(half, per_share, most_shares - 1);
  return {.batch_entries = longest + more_entries,
          .shares = 1 + more_shares,
          .scratch = least_scratch + per_entry * more_entries + per_share * more_shares,
          .least = least};
}

template <class Exec, class Memory>
void rank_sparse(const Exec& exec, const SparseSource& source, bool is_ordered, std::span<const std::int64_t> offsets,
                 const std::int64_t* stored_offsets, std::int64_t batch_entries, FeatureSet<Memory>& set,
                 Progress& progress) {
  const Buffer<RankEntry, Memory> entries("ccc::partition::entries", 2 * batch_entries);
  const FenceOnExit<Exec> fence(exec);
  for (std::int64_t first = 0, last = 0; first < source.features; first = last) {
    progress.poll(offsets[first], offsets.back());
    last =
        std::upper_bound(offsets.begin() + first, offsets.end(), offsets[first] + batch_entries) - offsets.begin() - 1;
    const Segments segments = segments_of(offsets.subspan(first, last - first + 1), stored_offsets + first);
    // Until a batch is ranked, its part of the order is free to hold the places of its values.
    std::uint32_t* objects = set.entry_objects.data() + offsets[first];
    std::uint32_t* places = set.order.data() + offsets[first];
    if (!source.is_by_object) {
      launch_segments("ccc::sparse::objects", exec, segments,
                      ListObjects{.indices = source.indices,
                                  .segments = segments,
                                  .objects = objects,
                                  .to_sort = is_ordered ? nullptr : entries.data()});
    }
    if (!source.is_by_object && !is_ordered) {
      const RankEntry* sorted = sort_segments(exec, entries.data(), entries.data() + batch_entries, segments);
      launch_runs("ccc::sparse::order", exec, 0, segments.size,
                  UnzipEntries{.sorted = sorted, .objects = objects, .places = places});
    }
    source.load({.segments = segments,
                 .objects = objects,
                 .places = is_ordered && !source.is_by_object ? nullptr : places,
                 .offsets = source.offsets,
                 .is_by_object = source.is_by_object},
                entries.data());
    rank_batch(exec, set, first, segments, source.keys, entries);
  }
}

template <class Exec>
FeatureSet<typename Exec::memory_space> build_sparse(const Exec& exec, const SparseSource& source, ReadAs read_as,
                                                     const Options& options, const Policy& policy) {
  const Region region("ccc::partition");
  HostGrid grid = grid_for(source.features, source.objects, read_as, options);
  const auto plan = [&](std::int64_t entries, std::int64_t longest) {
    return plan_sparse(exec, source.features, source.objects, entries, longest, grid, policy, options.keeps_values);
  };
  plan(0, 0);  // refuses a huge shape before its offsets are copied
  std::vector<std::int64_t> offsets = checked_offsets(exec, source);
  const bool is_ordered = check_indices(exec, source, offsets);
  std::optional<Transposition<Exec>> transposition;
  if (source.is_by_object)
    offsets = transposition.emplace(exec, source, is_ordered, plan(offsets.back(), 0).shares).count();
  const std::int64_t batch_entries = plan(offsets.back(), segments_of(offsets, nullptr).longest).batch_entries;

  Progress progress(policy);
  auto set = allocate_features(exec, grid, source.features, source.objects, options.keeps_values, offsets);
  if (transposition) transposition->write(set.entry_objects.data(), set.order.data());
  transposition.reset();
  const auto stored_offsets = upload(exec, "ccc::sparse::offsets", offsets);
  rank_sparse(exec, source, is_ordered, offsets, stored_offsets.data(), batch_entries, set, progress);
  finish_features(exec, set, segments_of(offsets, stored_offsets.data()), read_as, options, policy);
  progress.finish();
  return set;
}
CCC_COMPILED(build_sparse);

}  // namespace ccc::detail
