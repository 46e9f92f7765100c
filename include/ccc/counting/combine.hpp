// From a pair's coefficients in the groups of objects to one value.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/runtime/intrinsics.hpp>

namespace ccc::detail {

struct GroupTotal {
  double first;  ///< The weighted sum, or the least. NaN once a group lacks what a min or a range needs.
  double greatest;
  std::int32_t objects;
  std::int32_t groups;
};

/// For each pair of a block, where the coefficients of so many groups are kept at once.
constexpr std::size_t group_bytes(std::int64_t kept) { return sizeof(GroupTotal) + sizeof(double) * kept; }

/// Takes in one group's coefficients. The last group also stores the results.
struct AddGroup {
  PairCursor cursor;
  FeatureTable x;
  FeatureTable y;
  bool has_gaps;
  std::int32_t least_objects;  ///< With fewer, the group does not count for a pair.
  const double* values;
  GroupTotal* totals;
  Combine combine;
  bool is_first;
  bool is_last;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    if (!has_gaps) {
      for (std::int64_t i = first; i < last; ++i) add(i, x.objects);
      return;
    }
    cursor.each(first, last, [&](std::int64_t i, std::int32_t x_feature, std::int32_t y_feature) {
      add(i, common_objects(x[x_feature], y[y_feature], x.objects));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t i, std::int32_t objects) const {
    GroupTotal total =
        is_first ? GroupTotal{.first = combine == Combine::mean ? 0.0 : 1.0, .greatest = 0, .objects = 0, .groups = 0}
                 : totals[i];
    if (const double value = values[i]; !is_nan(value)) {
      total.first =
          combine == Combine::mean ? total.first + rounded_product(objects, value) : smaller(total.first, value);
      total.greatest = larger(total.greatest, value);
      total.objects += objects;
      ++total.groups;
    } else if (combine != Combine::mean && objects >= least_objects) {
      total.first = not_a_number;
    }
    if (is_last) return out.store(i, result(total), {.objects = total.objects});
    totals[i] = total;
  }

  [[nodiscard]] KOKKOS_FUNCTION double result(const GroupTotal& total) const {
    if (total.groups < (combine == Combine::range ? 2 : 1)) return not_a_number;
    if (combine == Combine::mean) return total.first / total.objects;
    return combine == Combine::min ? total.first : total.greatest - total.first;
  }
};

}  // namespace ccc::detail
