// Makes a feature's values alike in all groups. Otherwise shuffled labels would mix groups with different means, and
// so make any two such features dependent.
#pragma once

#include <ccc/features/feature_table.hpp>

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

}  // namespace ccc::detail
