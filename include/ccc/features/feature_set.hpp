// The storage behind ccc::Features, and the steps that complete it once the features are ranked.
#pragma once

#include <ccc/features/cells.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/buffer.hpp>

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace ccc::detail {

/// A grid with its copy in a memory space.
template <class Memory>
struct StoredGrid {
  template <class Exec>
  StoredGrid(const Exec& exec, HostGrid grid)
      : host(std::move(grid)),
        thresholds(upload(exec, "ccc::grid::thresholds", host.thresholds())),
        words(upload(exec, "ccc::grid::cuts", host.words())) {}

  [[nodiscard]] Grid view() const { return host.over(thresholds.data(), words.data()); }

  HostGrid host;
  Buffer<double, Memory> thresholds;
  Buffer<std::int32_t, Memory> words;
};

/// Bytes that a set holds. A categorical feature has a start for each category, and one more.
inline std::size_t feature_set_bytes(std::int64_t features, std::int64_t objects, const HostGrid& grid,
                                     std::int64_t category_starts = 0) {
  const std::size_t each = 4 * objects + pitch_for(objects) + 4 * (std::int64_t{grid.cells()} + 2) +
                           8 * grid.k().size() + sizeof(FeatureInfo);
  return features * each + 4 * category_starts;
}

template <class Memory>
struct FeatureSet {
  std::shared_ptr<const StoredGrid<Memory>> grid;
  std::int32_t objects = 0;
  std::int32_t copies = 1;  ///< See FeatureTable.
  std::int32_t orders = 1;
  std::vector<FeatureInfo> host_infos;
  std::vector<std::int32_t> host_members;  ///< Features by group, ascending within each.
  std::array<std::int32_t, group_count + 1> group_starts{};
  std::array<std::int32_t, group_count> most_cells{};

  Buffer<FeatureInfo, Memory> infos;
  Buffer<std::int32_t, Memory> members;
  Buffer<std::uint32_t, Memory> order;
  Buffer<std::uint8_t, Memory> cell_of;
  Buffer<std::int32_t, Memory> starts;
  Buffer<std::int64_t, Memory> together;

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(host_infos.size()); }
  [[nodiscard]] std::int32_t partitions() const { return grid->host.on_host().partitions_for(objects); }

  [[nodiscard]] std::span<const std::int32_t> members_of(Group group) const {
    const auto index = static_cast<int>(group);
    return {host_members.data() + group_starts[index], host_members.data() + group_starts[index + 1]};
  }

  [[nodiscard]] bool has_gaps() const {
    return !members_of(Group::gapped).empty() || !members_of(Group::gapped_wide).empty();
  }

  [[nodiscard]] std::int32_t widest() const { return *std::max_element(most_cells.begin(), most_cells.end() - 1); }

  [[nodiscard]] std::size_t bytes() const {
    return infos.size_bytes() + members.size_bytes() + order.size_bytes() + cell_of.size_bytes() + starts.size_bytes() +
           together.size_bytes();
  }

  [[nodiscard]] FeatureTable table() const {
    return {infos.data(), order.data(), cell_of.data(), starts.data(), together.data(),
            grid->view(), objects,      partitions(),   copies,        orders};
  }
};

template <class Memory>
void check_same_k_rule(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.grid->host.is_default() == y.grid->host.is_default(),
          "one feature set has the default k list and the other an explicit one, which differ once values are missing");
}

/// Throws unless two sets can meet in pairs.
template <class Memory>
void check_compatible(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.objects == y.objects, "the features have different numbers of objects: ", x.objects, " and ", y.objects);
  const HostGrid& x_grid = x.grid->host;
  const HostGrid& y_grid = y.grid->host;
  if (x_grid.k().empty() || y_grid.k().empty()) return;
  require(x_grid.k() == y_grid.k(), "the feature sets were partitioned with different k lists");
  if (x.has_gaps() || y.has_gaps()) check_same_k_rule(x, y);
}

inline Group group_of(const FeatureInfo& info, std::int32_t objects) {
  const bool is_wide = info.is_categorical && info.cells > WidestScratch::cells;
  if (info.is_constant && !info.is_categorical) return Group::undefined;
  if (info.present < objects) {
    if (info.present < 3) return Group::undefined;
    return is_wide ? Group::gapped_wide : Group::gapped;
  }
  if (!info.is_categorical) return Group::regular;
  return is_wide ? Group::wide : Group::narrow;
}

/// Groups the features that host_infos and `starts` describe, and counts the pairs within their clusters.
template <class Exec, class Memory>
void index_features(const Exec& exec, FeatureSet<Memory>& set) {
  for (FeatureInfo& info : set.host_infos) {
    info.group = group_of(info, set.objects);
    const auto group = static_cast<int>(info.group);
    ++set.group_starts[group + 1];
    set.most_cells[group] = std::max(set.most_cells[group], info.cells);
  }
  std::partial_sum(set.group_starts.begin(), set.group_starts.end(), set.group_starts.begin());
  auto next = set.group_starts;
  set.host_members.resize(set.size());
  for (std::int32_t feature = 0; feature < set.size(); ++feature) {
    set.host_members[next[static_cast<int>(set.host_infos[feature].group)]++] = feature;
  }
  set.members = upload(exec, "ccc::features::groups", set.host_members);
  set.infos.reserve("ccc::features::infos", set.size());
  upload_into(exec, set.infos, set.host_infos.data(), set.size());
  set.together = {"ccc::features::together", std::int64_t{set.size()} * set.partitions()};
  launch_rows("ccc::partition::together", exec, set.size(), set.partitions(),
              WriteTogether{set.table(), set.together.data()});
}

template <class Exec, class Memory>
void write_cells(const Exec& exec, FeatureSet<Memory>& set) {
  const std::int64_t features = std::int64_t{set.size()} * set.copies;
  set.cell_of.reserve("ccc::features::cells", features * pitch_for(set.objects));
  launch_rows("ccc::partition::cells", exec, features, pitch_for(set.objects),
              WriteCells{set.table(), set.cell_of.data()});
}

/// A set with room for the order and the numeric cell starts of each feature.
template <class Memory>
FeatureSet<Memory> allocate_features(std::shared_ptr<const StoredGrid<Memory>> grid, std::int64_t features,
                                     std::int64_t objects) {
  FeatureSet<Memory> set;
  set.objects = static_cast<std::int32_t>(objects);
  set.orders = static_cast<std::int32_t>(std::max<std::int64_t>(features, 1));
  set.host_infos.resize(features);
  set.infos = {"ccc::features::infos", features};
  set.order = {"ccc::features::order", features * objects};
  set.starts = {"ccc::features::starts", features * (grid->host.cells() + 1)};
  set.grid = std::move(grid);
  return set;
}

/// Appends the starts of the categorical features, whose number is known only after ranking.
template <class Exec, class Memory>
void find_categories(const Exec& exec, FeatureSet<Memory>& set, const std::vector<std::int32_t>& categorical,
                     const Policy& policy) {
  const auto listed = upload(exec, "ccc::partition::categorical", categorical);
  const auto run = [&](std::int32_t* starts) {
    upload_into(exec, set.infos, set.host_infos.data(), set.size());
    launch_workers("ccc::partition::categories", exec, workers_for(exec, set.objects), 0, listed.size(),
                   FindCategories{listed.data(), set.order.data(), set.infos.data(), starts, set.objects});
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
  const std::size_t bytes = feature_set_bytes(set.size(), set.objects, set.grid->host, size - numeric_starts.size());
  spare_after<Exec>(policy, {bytes, 0}, {set.bytes(), 0});
  set.starts = {"ccc::features::starts", size};
  copy_bytes(exec, set.starts.bytes(0, numeric_starts.size()), numeric_starts.bytes(0, numeric_starts.size()));
  run(set.starts.data());
}

/// Completes a set that has its order, its numeric starts, and each feature's kind and objects present.
template <class Exec, class Memory>
void complete_features(const Exec& exec, FeatureSet<Memory>& set, const Policy& policy) {
  std::vector<std::int32_t> categorical;
  for (std::int32_t feature = 0; feature < set.size(); ++feature) {
    FeatureInfo& info = set.host_infos[feature];
    info.cells = set.grid->host.cells();
    info.first_start = std::int64_t{feature} * (info.cells + 1);
    if (info.is_categorical) categorical.push_back(feature);
  }
  if (!categorical.empty()) find_categories(exec, set, categorical, policy);
  index_features(exec, set);
  write_cells(exec, set);
  exec.fence();
}

}  // namespace ccc::detail
