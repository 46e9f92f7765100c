// The storage behind ccc::Features.
#pragma once

#include <ccc/features/adjusted.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/buffer.hpp>

#include <array>
#include <memory>
#include <optional>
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
                                     std::optional<std::int64_t> sparse_entries = {},
                                     std::int64_t category_starts = 0) {
  const std::size_t each = 4 * (std::int64_t{grid.cells()} + 1) + 8 * grid.k().size() + sizeof(FeatureInfo);
  return features * each + (sparse_entries ? 9 * *sparse_entries : features * (4 * objects + pitch_for(objects))) +
         4 * category_starts;
}

/// A set's lists on the host, and the headers of its allocations. They add up where there are many small groups.
inline std::size_t bookkeeping_bytes(std::int64_t features) {
  return 4096 + features * (sizeof(FeatureInfo) + 4 * sizeof(std::int32_t));
}

template <class Memory>
struct FeatureSet {
  std::shared_ptr<const StoredGrid<Memory>> grid;
  std::int32_t objects = 0;
  std::int32_t min_objects = 0;  ///< A pair with fewer is undefined.
  std::int64_t min_nonzero = 0;  ///< As in the options, for its groups.
  double min_nonzero_share = 0;
  bool has_values = false;
  std::vector<FeatureInfo> host_infos;
  std::vector<std::vector<std::uint32_t>> shared_gaps;    ///< The missing objects for FeatureInfo::gaps, from 1 on.
  std::vector<std::shared_ptr<const FeatureSet>> groups;  ///< The same features on each group of the objects, if any.
  std::vector<std::int32_t> group_of;                     ///< By object.
  std::int32_t label = 0;                                 ///< Of the group that this set is.
  Combine combine = Combine::mean;
  std::shared_ptr<const Adjusted<Memory>> adjusted;

  Buffer<FeatureInfo, Memory> infos;
  Buffer<std::uint32_t, Memory> order;
  Buffer<std::uint8_t, Memory> cell_bytes;
  Buffer<std::uint32_t, Memory> entry_objects;
  Buffer<std::int32_t, Memory> starts;
  Buffer<std::int64_t, Memory> together;
  Buffer<double, Memory> values;  ///< If they are kept: by object, or by entry, from each feature's first index on.

  Buffer<double, Memory> totals;  ///< By object, if the values are counts that are adjusted for depth.

  // What follows from the infos.
  std::array<std::vector<std::int32_t>, family_count> members;  ///< Ascending.
  std::vector<std::int32_t> counting_order;                     ///< Features that are alike stand together.
  std::array<std::int32_t, family_count> most_cells{};
  bool has_sparse = false;

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(host_infos.size()); }
  [[nodiscard]] std::int32_t partitions() const { return grid->host.on_host().partitions_for(objects); }
  [[nodiscard]] std::span<const std::int32_t> members_of(Family family) const {
    return members[static_cast<int>(family)];
  }

  [[nodiscard]] bool has_gaps() const {
    return !members_of(Family::gapped).empty() || !members_of(Family::gapped_narrow).empty() ||
           !members_of(Family::gapped_wide).empty();
  }

  [[nodiscard]] std::int32_t widest() const { return *std::max_element(most_cells.begin(), most_cells.end() - 1); }

  [[nodiscard]] std::size_t own_bytes() const {
    return values.size_bytes() + totals.size_bytes() + infos.size_bytes() + order.size_bytes() +
           cell_bytes.size_bytes() + entry_objects.size_bytes() + starts.size_bytes() + together.size_bytes() +
           (adjusted ? adjusted->held.bytes() : 0);
  }

  [[nodiscard]] std::size_t bytes_without_groups() const {
    return own_bytes() + (adjusted && adjusted->ranked ? adjusted->ranked->own_bytes() : 0);
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = bytes_without_groups();
    for (const auto& group : groups) total += group->bytes_without_groups() + bookkeeping_bytes(size());
    return total;
  }

  /// With which features of the same kinds are ranked on other values, or on some of the objects.
  [[nodiscard]] CCC_RARE Options options() const {
    Options same{.k = grid->host.is_default() ? ClusterCounts() : ClusterCounts(grid->host.k()),
                 .min_objects = std::max(min_objects, 3)};
    for (std::int32_t feature = 0; feature < size(); ++feature) {
      if (host_infos[feature].is_categorical) same.categorical.push_back(feature);
    }
    return same;
  }

  /// That a pair needs. Some listed k must be below them, also where both features are categorical.
  [[nodiscard]] std::int32_t least_objects() const {
    return std::max(min_objects, grid->host.k().empty() ? 0 : grid->host.k().front() + 1);
  }

  [[nodiscard]] AdjustedTable adjustment() const { return adjusted ? adjusted->view : AdjustedTable{}; }

  [[nodiscard]] FeatureTable table() const {
    return {.infos = infos.data(),
            .order = order.data(),
            .cell_bytes = cell_bytes.data(),
            .entry_objects = entry_objects.data(),
            .starts = starts.data(),
            .together = together.data(),
            .grid = grid->view(),
            .objects = objects,
            .partitions = partitions()};
  }

  template <class Exec>
  CCC_RARE void store_infos(const Exec& exec) {
    infos.reserve("ccc::features::infos", size());
    upload_into(exec, infos, host_infos.data(), size());
  }
};

template <class Memory>
void check_same_k_rule(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.grid->host.is_default() == y.grid->host.is_default(),
          "one feature set has the default k list and the other an explicit one, which differ once values are missing");
}

/// Throws unless two sets can meet in pairs.
template <class Memory>
CCC_RARE void check_compatible(const FeatureSet<Memory>& x, const FeatureSet<Memory>& y) {
  require(x.objects == y.objects, "the features have different numbers of objects: ", x.objects, " and ", y.objects);
  require(x.group_of == y.group_of && x.combine == y.combine,
          "the feature sets do not have the same groups of objects");
  require((x.adjusted ? x.adjusted->signature : 0) == (y.adjusted ? y.adjusted->signature : 0),
          "the feature sets are not adjusted alike");
  const HostGrid& x_grid = x.grid->host;
  const HostGrid& y_grid = y.grid->host;
  if (x_grid.k().empty() || y_grid.k().empty()) return;
  require(x_grid.k() == y_grid.k(), "the feature sets were partitioned with different k lists");
  if (x.has_gaps() || y.has_gaps()) check_same_k_rule(x, y);
}

}  // namespace ccc::detail
