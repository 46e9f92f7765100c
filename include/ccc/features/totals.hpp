// Each object's sum over the numeric features.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/launch.hpp>

namespace ccc::detail {

struct SumObjects {
  FeatureTable table;
  const double* values;
  std::int32_t features;
  double* totals;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t object = first; object < last; ++object) totals[object] = 0;
    for (std::int32_t index = 0; index < features; ++index) {
      const Feature feature = table[index];
      if (feature.is_categorical) continue;
      const double* own = values + table.infos[index].first_index;
      const bool is_sparse = feature.cell_of == nullptr;
      for (std::int32_t i = feature.place_of(static_cast<std::uint32_t>(first)),
                        end = feature.place_of(static_cast<std::uint32_t>(last));
           i < end; ++i) {
        if (!is_nan(own[i])) totals[is_sparse ? feature.sparse.objects[i] : i] += own[i];
      }
    }
  }
};

template <class Exec, class Memory>
std::vector<double> sum_objects(const Exec& exec, const FeatureSet<Memory>& set) {
  const Region region("ccc::object_totals");
  require(set.has_values || set.grid->host.k().empty(), "totals need features that were partitioned with keeps_values");
  const Buffer<double, Memory> totals("ccc::object_totals", set.objects);
  launch_runs(
      "ccc::object_totals", exec, 0, set.objects,
      SumObjects{.table = set.table(), .values = set.values.data(), .features = set.size(), .totals = totals.data()});
  return download(exec, totals);
}

}  // namespace ccc::detail
