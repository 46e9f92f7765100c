// A feature set as the host sees it.
#pragma once

#include <ccc/features/feature_set.hpp>

namespace ccc::detail {

/// Only pairs with gaps need the objects themselves.
class HostFeatures {
 public:
  template <class Exec, class Memory>
  HostFeatures(const Exec& exec, const FeatureSet<Memory>& set, bool with_objects)
      : starts_(mirror(exec, set.starts)), table_(set.table()) {
    table_.infos = set.host_infos.data();
    table_.starts = starts_.data();
    table_.grid = set.grid->host.on_host();
    if (!with_objects) return;
    order_ = mirror(exec, set.order);
    cell_of_ = mirror(exec, set.cell_of);
    table_.order = order_.data();
    table_.cell_of = cell_of_.data();
  }

  Feature operator[](std::int64_t feature) const { return table_[static_cast<std::int32_t>(feature)]; }
  [[nodiscard]] Group group(std::int64_t feature) const { return table_.infos[feature].group; }
  [[nodiscard]] std::int32_t objects() const { return table_.objects; }

 private:
  Buffer<std::int32_t, Kokkos::HostSpace> starts_;
  Buffer<std::uint32_t, Kokkos::HostSpace> order_;
  Buffer<std::uint8_t, Kokkos::HostSpace> cell_of_;
  FeatureTable table_;
};

}  // namespace ccc::detail
