// The steps that complete a feature set once its features are ranked.
#pragma once

#include <ccc/features/cells.hpp>
#include <ccc/features/shared_gaps.hpp>
#include <ccc/features/ties.hpp>

namespace ccc::detail {

inline Family family_of(const FeatureInfo& info, std::int32_t objects) {
  const bool has_gaps = info.present < objects;
  if ((info.is_constant && !info.is_categorical) || (has_gaps && info.present < 3)) return Family::undefined;
  if (!info.is_categorical) return has_gaps ? Family::gapped : Family::regular;
  if (info.cells > WidestScratch::cells) return has_gaps ? Family::gapped_wide : Family::wide;
  return has_gaps ? Family::gapped_narrow : Family::narrow;
}

/// Features with the same key may share a batch of pairs. Sparse ones have the same paths whatever their cuts.
inline std::int32_t batch_key(const FeatureInfo& info) {
  const bool has_many_cuts = !info.is_sparse() && info.ties.cuts > few_cuts && info.gaps != own_gaps;
  const int within_family = is_numeric(info.family) ? 2 * info.gaps + (has_many_cuts ? 1 : 0) : 0;
  constexpr int keys_in_a_family = 2 * (own_gaps + 1);
  return static_cast<int>(info.family) * keys_in_a_family + within_family;
}

/// Sorts features by their batch, then by how many cuts they have, and then by which. Neighbours can share an outline.
inline std::uint64_t counting_key(const FeatureInfo& info) {
  const bool goes_by_ties = is_numeric(info.family) && info.gaps != own_gaps;
  const auto batch = static_cast<std::uint64_t>(batch_key(info));
  const std::uint64_t cuts = goes_by_ties ? std::min<std::uint64_t>(info.ties.cuts, UINT16_MAX) : 0;
  const std::uint64_t first_cells = goes_by_ties ? static_cast<std::uint32_t>(info.ties.occupied[0]) : 0;
  return (batch << 16 | cuts) << 32 | first_cells;
}

/// Fills in what follows from the infos.
template <class Memory>
CCC_RARE void list_features(FeatureSet<Memory>& set) {
  set.members = {};
  set.most_cells = {};
  set.has_sparse = false;
  std::vector<RankEntry> keyed(2 * std::size_t{1} * set.size());
  for (std::int32_t feature = 0; feature < set.size(); ++feature) {
    const FeatureInfo& info = set.host_infos[feature];
    const auto family = static_cast<int>(info.family);
    set.members[family].push_back(feature);
    set.most_cells[family] = std::max(set.most_cells[family], info.cells);
    set.has_sparse |= info.is_sparse();
    keyed[feature] = {.key = counting_key(info), .object = static_cast<std::uint32_t>(feature)};
  }
  bucket_sort(keyed.data(), keyed.data() + set.size(), set.size());
  set.counting_order.resize(set.size());
  for (std::int32_t i = 0; i < set.size(); ++i) set.counting_order[i] = static_cast<std::int32_t>(keyed[i].object);
}

/// Finds the families of the features that host_infos and `starts` describe, their ties and their gaps.
template <class Exec, class Memory>
CCC_RARE void index_features(const Exec& exec, FeatureSet<Memory>& set) {
  std::vector<std::int32_t> gapped;
  for (std::int32_t feature = 0; feature < set.size(); ++feature) {
    FeatureInfo& info = set.host_infos[feature];
    info.row = feature;
    info.family = family_of(info, set.objects);
    info.kind = is_numeric(info.family) ? info.tie_sizes.kind(info.present) : Kind::tied;
    info.gaps = info.present < set.objects ? own_gaps : no_gaps;
    if (info.family == Family::gapped) gapped.push_back(feature);
  }
  set.store_infos(exec);
  if (gapped.size() > 1) find_shared_gaps(exec, set, gapped);
  set.together = {"ccc::features::together", std::int64_t{set.size()} * set.partitions()};
  launch_rows("ccc::partition::together", exec, set.size(), set.partitions(),
              WriteTogether{.table = set.table(), .together = set.together.data()});
  launch("ccc::partition::ties", exec, set.size(), WriteTies{.table = set.table(), .infos = set.infos.data()});
  set.host_infos = download(exec, set.infos);
  list_features(set);
}

/// A set with room for its features to be ranked. A sparse one has `offsets` of their entries.
template <class Exec>
CCC_RARE FeatureSet<typename Exec::memory_space> allocate_features(const Exec& exec, HostGrid grid,
                                                                   std::int64_t features, std::int64_t objects,
                                                                   bool keeps_values,
                                                                   std::span<const std::int64_t> offsets = {}) {
  FeatureSet<typename Exec::memory_space> set;
  set.objects = static_cast<std::int32_t>(objects);
  set.has_sparse = !offsets.empty();
  set.host_infos.resize(features);
  for (std::int64_t feature = 0; feature < features; ++feature) {
    FeatureInfo& info = set.host_infos[feature];
    info = {.first_index = feature * objects,
            .first_byte = feature * pitch_for(objects),
            .first_start = feature * (grid.cells() + 1),
            .cells = grid.cells()};
    if (!set.has_sparse) continue;
    info.first_index = info.first_byte = info.first_entry = offsets[feature];
    info.entries = static_cast<std::int32_t>(offsets[feature + 1] - offsets[feature]);
  }
  set.store_infos(exec);
  set.order = {"ccc::features::order", set.has_sparse ? offsets.back() : features * objects};
  set.has_values = keeps_values;
  set.values = {"ccc::features::values", keeps_values ? set.order.size() : 0};
  set.entry_objects = {"ccc::features::entries", set.has_sparse ? offsets.back() : 0};
  set.starts = {"ccc::features::starts", features * (grid.cells() + 1)};
  set.grid = std::make_shared<const StoredGrid<typename Exec::memory_space>>(exec, std::move(grid));
  return set;
}

/// Appends the starts of the categorical features, whose number is known only after ranking.
template <class Exec, class Memory>
CCC_RARE void find_categories(const Exec& exec, FeatureSet<Memory>& set, const std::vector<std::int32_t>& categorical,
                              const Policy& policy) {
  const auto listed = upload(exec, "ccc::partition::categorical", categorical);
  const auto run = [&](std::int32_t* starts) {
    set.store_infos(exec);
    launch_workers(
        "ccc::partition::categories", exec, workers_for(exec, set.objects), 0, listed.size(),
        FindCategories{
            .features = listed.data(), .order = set.order.data(), .infos = set.infos.data(), .starts = starts});
    exec.fence();
  };
  run(nullptr);
  set.host_infos = download(exec, set.infos);
  const auto numeric_starts = set.starts;
  std::int64_t size = numeric_starts.size();
  for (const std::int32_t feature : categorical) {
    set.host_infos[feature].first_start = size;
    size += set.host_infos[feature].cells + 1;
  }
  std::optional<std::int64_t> entries;
  if (set.has_sparse) entries = set.order.size();
  spare_after<Exec>(policy,
                    {feature_set_bytes(set.size(), set.objects, set.grid->host, entries, size - numeric_starts.size()) +
                         set.values.size_bytes(),
                     0},
                    {set.bytes(), 0});
  set.starts = {"ccc::features::starts", size};
  copy_bytes(exec, set.starts.bytes(0, numeric_starts.size()), numeric_starts.bytes(0, numeric_starts.size()));
  run(set.starts.data());
}

/// Completes a set that has its order, its numeric starts, and each feature's kind and objects present. `segments` are
/// those of its order.
template <class Exec, class Memory>
CCC_RARE void complete_features(const Exec& exec, FeatureSet<Memory>& set, const Segments& segments,
                                const Policy& policy) {
  std::vector<std::int32_t> categorical;
  for (std::int32_t feature = 0; feature < set.size(); ++feature) {
    if (set.host_infos[feature].is_categorical) categorical.push_back(feature);
  }
  if (!categorical.empty()) find_categories(exec, set, categorical, policy);
  set.store_infos(exec);
  set.cell_bytes = {"ccc::features::cells", set.has_sparse ? segments.size : segments.count * pitch_for(set.objects)};
  fill(exec, set.cell_bytes.data(), set.cell_bytes.size(), set.has_sparse ? idle_cell : std::uint8_t{0});
  launch_segments("ccc::partition::cells", exec, segments,
                  WriteCells{.table = set.table(), .order = set.order.data(), .cell_bytes = set.cell_bytes.data()});
  index_features(exec, set);
}

}  // namespace ccc::detail
