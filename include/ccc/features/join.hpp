// One feature set from several on the same objects.
#pragma once

#include <ccc/features/complete.hpp>
#include <ccc/runtime/compiled.hpp>

namespace ccc::detail {

template <class Exec>
CCC_RARE FeatureSet<typename Exec::memory_space> join_features(
    const Exec& exec, const std::vector<const FeatureSet<typename Exec::memory_space>*>& sets,
    std::vector<std::int64_t> places, const Policy& policy) {
  const Region region("ccc::concatenate");
  require(!sets.empty(), "there are no feature sets to concatenate");
  const auto* model = sets.front();
  std::int64_t total = 0;
  for (const auto* features : sets) {
    check_compatible(*model, *features);
    if (model->grid->host.k().empty()) model = features;
    // The joined set has one rule for k, and may yet meet a partner with gaps.
    if (!features->grid->host.k().empty()) check_same_k_rule(*model, *features);
    require(features->groups.empty() && !features->adjusted,
            "concatenate feature sets before their objects are grouped or they are adjusted");
    total += features->size();
  }
  require(total <= max_features, total, " features are past the limit of ", max_features);
  std::vector<std::int64_t> identity(total);
  std::iota(identity.begin(), identity.end(), 0);
  if (places.empty()) places = identity;
  auto sorted = places;
  std::sort(sorted.begin(), sorted.end());
  require(sorted == identity, "the places must hold each of 0..", total - 1, " once");

  // The arrays are appended as they are. Cell bytes are read by whole words, so each set's begin on one.
  FeatureInfo end{.first_entry = 0};
  FeatureSet<typename Exec::memory_space> joined;
  joined.grid = model->grid;
  joined.objects = model->objects;
  joined.host_infos.resize(total);
  joined.has_values = std::all_of(sets.begin(), sets.end(),
                                  [](const auto* set) { return set->has_values || set->grid->host.k().empty(); }) &&
                      model->has_values;
  std::vector<FeatureInfo> origins;
  auto place = places.begin();
  for (const auto* set : sets) {
    for (FeatureInfo info : set->host_infos) {
      info.first_index += end.first_index;
      info.first_byte += end.first_byte;
      info.first_start += end.first_start;
      if (info.is_sparse()) info.first_entry += end.first_entry;
      joined.host_infos[*place++] = info;
    }
    origins.push_back(end);
    joined.min_objects = std::max(joined.min_objects, set->min_objects);
    joined.min_nonzero = std::max(joined.min_nonzero, set->min_nonzero);
    joined.min_nonzero_share = std::max(joined.min_nonzero_share, set->min_nonzero_share);
    end.first_index += set->order.size();
    end.first_byte += divide_up(set->cell_bytes.size(), 32) * 32;
    end.first_entry += set->entry_objects.size();
    end.first_start += set->starts.size();
  }
  const std::size_t bytes = 4 * (end.first_index + end.first_entry + end.first_start) + end.first_byte +
                            total * (sizeof(FeatureInfo) + 8 * model->partitions());
  spare_after<Exec>(policy, {bytes + (joined.has_values ? 8 * end.first_index : 0), 0}, {});
  joined.order = {"ccc::features::order", end.first_index};
  joined.cell_bytes = {"ccc::features::cells", end.first_byte};
  joined.entry_objects = {"ccc::features::entries", end.first_entry};
  joined.starts = {"ccc::features::starts", end.first_start};
  joined.values = {"ccc::features::values", joined.has_values ? end.first_index : 0};
  const auto append = [&](const auto& to, std::int64_t first, const auto& from) {
    copy_bytes(exec, to.bytes(first, from.size()), from.bytes(0, from.size()));
  };
  for (std::size_t i = 0; i < sets.size(); ++i) {
    append(joined.order, origins[i].first_index, sets[i]->order);
    if (joined.has_values) append(joined.values, origins[i].first_index, sets[i]->values);
    append(joined.cell_bytes, origins[i].first_byte, sets[i]->cell_bytes);
    append(joined.entry_objects, origins[i].first_entry, sets[i]->entry_objects);
    append(joined.starts, origins[i].first_start, sets[i]->starts);
  }
  index_features(exec, joined);
  return joined;
}
CCC_COMPILED(join_features);

}  // namespace ccc::detail
