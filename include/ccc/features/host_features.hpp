// A feature set as the host sees it.
#pragma once

#include <ccc/features/feature_set.hpp>

namespace ccc::detail {

/// Of a dense set.
class HostFeatures {
 public:
  template <class Exec, class Memory>
  HostFeatures(const Exec& exec, const FeatureSet<Memory>& set)
      : starts_(mirror(exec, set.starts)), table_(set.table()) {
    table_.infos = set.host_infos.data();
    table_.starts = starts_.data();
    table_.grid = set.grid->host.on_host();
    order_ = mirror(exec, set.order);
    cell_of_ = mirror(exec, set.cell_bytes);
    table_.order = order_.data();
    table_.cell_bytes = cell_of_.data();
  }

  Feature operator[](std::int64_t feature) const { return table_[static_cast<std::int32_t>(feature)]; }

 private:
  Buffer<std::int32_t, Kokkos::HostSpace> starts_;
  Buffer<std::uint32_t, Kokkos::HostSpace> order_;
  Buffer<std::uint8_t, Kokkos::HostSpace> cell_of_;
  FeatureTable table_;
};

}  // namespace ccc::detail
