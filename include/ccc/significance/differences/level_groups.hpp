// Makes a feature's values alike in all groups. Otherwise shuffled labels would mix groups with different means, and
// so make any two such features dependent.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/features/groups.hpp>

namespace ccc::detail {

/// A nonzero value becomes the one at the same quantile of all groups' nonzero values, so ties stay ties. Zeros and
/// categories are left as they are. An item is a feature in one group.
struct LevelCodes {
  FeatureTable table;
  const std::int32_t* labels;  ///< By object.
  std::int32_t groups;
  const std::int32_t* codes;
  std::int32_t* levelled;  ///< Begins as a copy of the codes.

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item / groups);
    const auto label = static_cast<std::int32_t>(item % groups);
    const FeatureInfo& info = table.infos[index];
    if (info.is_categorical) return;
    const Feature feature = table[index];
    const auto entry = [&](std::int32_t i) { return feature.order[i < info.first_zero ? i : i + info.listed_zeros()]; };
    const auto place = [&](std::int32_t i) { return info.first_index + feature.place_of(entry(i) & ~new_value_bit); };
    const auto is_member = [&](std::int32_t i) { return labels[entry(i) & ~new_value_bit] == label; };
    std::int32_t members = 0;
    for (std::int32_t i = 0; i < info.nonzero; ++i) members += is_member(i) ? 1 : 0;
    const double turn = (label + 0.5) / groups;  // so that groups of one size do not tie with each other
    for (std::int32_t first = 0, last = 0, before = 0; before < members; first = last) {
      std::int32_t tied = 0;
      do {
        tied += is_member(last++) ? 1 : 0;
      } while (last < info.nonzero && (entry(last) & new_value_bit) == 0);
      if (tied == 0) continue;
      const double rank = before + 0.5 * (tied - 1) + turn;
      const std::int32_t code = codes[place(static_cast<std::int32_t>(rank * info.nonzero / members))];
      for (std::int32_t i = first; i < last; ++i) {
        if (is_member(i)) levelled[place(i)] = code;
      }
      before += tied;
    }
  }
};

/// By feature and group: the share of the objects that it has there, over the greatest such share.
struct FindPresence {
  FeatureTable table;
  const std::int32_t* labels;
  const std::int32_t* sizes;
  std::int32_t groups;
  float* shares;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Feature feature = table[static_cast<std::int32_t>(item)];
    float* own = shares + item * groups;
    for (std::int32_t group = 0; group < groups; ++group) own[group] = static_cast<float>(sizes[group]);
    for (std::int32_t i = 0; i < table.objects - feature.present; ++i) {
      if (const std::int32_t group = labels[feature.missing_object(i)]; group >= 0) --own[group];
    }
    float most = 1e-9F;
    for (std::int32_t group = 0; group < groups; ++group)
      most = larger(most, own[group] /= static_cast<float>(larger(sizes[group], 1)));
    for (std::int32_t group = 0; group < groups; ++group) own[group] /= most;
  }
};

/// A coefficient is higher by chance on fewer objects, and shuffles would spread a feature's gaps evenly. So they drop
/// values until its groups are as uneven as the observed ones. A sparse feature's zeros cannot be dropped, so it stays.
struct DropValues {
  FeatureTable table;
  const std::int32_t* labels;
  std::int32_t groups;
  const float* shares;
  std::uint64_t key;
  std::int32_t* codes;

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    const FeatureInfo& info = table.infos[feature];
    for (std::int64_t object = first; object < last && !info.is_sparse(); ++object) {
      const double uniform = uniform_of(mix(key + feature) + object);
      if (labels[object] >= 0 && uniform >= shares[feature * groups + labels[object]])
        codes[info.first_index + object] = missing_code;
    }
  }
};

}  // namespace ccc::detail
