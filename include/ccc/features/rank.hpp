// From a feature's values to its sorted order and the starts of its cells.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/sort.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

inline constexpr std::uint64_t missing_key = ~std::uint64_t{0};

/// An unsigned key that sorts as the value does in its own type.
template <class T>
KOKKOS_INLINE_FUNCTION std::uint64_t ordered_key(T value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if constexpr (std::is_floating_point_v<T>) {
    if (is_nan(value)) return missing_key;
    const std::uint64_t bits = bits_of(value);
    return (bits & sign) != 0 ? sign - (bits & ~sign) : sign + bits;  // -0.0 meets 0.0
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) ^ sign;
  } else {
    return value;
  }
}

template <class T>
struct LoadKeys {
  Strided<const T> values;
  bool has_missing_label = false;
  std::uint64_t label_key = 0;
  RankEntry* entries = nullptr;
  std::int64_t offset = 0;  ///< The row-major index of the value that goes to entries[0].

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    values.each(first, last, [&](std::int64_t index, std::int64_t feature, std::int64_t object) {
      std::uint64_t key = ordered_key(values(feature, object));
      // Closing the label's gap frees the top key, which the largest 64-bit integer would take.
      if (has_missing_label && key >= label_key) key = key == label_key ? missing_key : key - 1;
      entries[index - offset] = {key, static_cast<std::uint32_t>(object)};
    });
  }
};

struct WriteOrder {
  const RankEntry* sorted;
  std::uint32_t* order;
  std::int64_t objects;

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    const RankEntry* entries = sorted + feature * objects;
    for (std::int64_t position = first; position < last; ++position) {
      const bool is_new = position == 0 || entries[position].key != entries[position - 1].key;
      order[feature * objects + position] = entries[position].object | (is_new ? new_value_bit : 0);
    }
  }
};

struct FindCellStarts {
  const RankEntry* sorted;
  FeatureInfo* infos;
  std::int32_t* starts;
  Grid grid;
  std::int32_t objects;
  bool may_be_missing;

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    const RankEntry* entries = sorted + feature * objects;
    const std::int32_t present =
        may_be_missing ? first_where(0, objects, [&](std::int32_t i) { return entries[i].key == missing_key; })
                       : objects;
    const auto tie_at = [&](std::int32_t position) {
      const std::uint64_t key = entries[position].key;
      return Kokkos::pair<std::int32_t, std::int32_t>(
          first_where(0, position, [&](std::int32_t i) { return entries[i].key == key; }),
          first_where(position + 1, present, [&](std::int32_t i) { return entries[i].key != key; }));
    };
    std::int32_t* own = starts + feature * (grid.cells + 1);
    for (std::int64_t cell = first; cell < last; ++cell) {
      if (cell > 0) {
        own[cell] = cell_start(grid.thresholds[cell - 1], present, tie_at);
        continue;
      }
      own[0] = 0;
      own[grid.cells] = present;
      infos[feature] = {.present = present, .is_constant = present == 0 || entries[0].key == entries[present - 1].key};
    }
  }
};

}  // namespace ccc::detail
