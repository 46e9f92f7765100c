// Pairs with a constant or nearly empty feature: NaN, without counting.
#pragma once

#include <ccc/counting/pair_batch.hpp>

namespace ccc::detail {

struct UndefinedPairs {
  PairBatch batch;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t item = first; item < last; ++item) {
      const PairItem pair = batch[item];
      if (pair.slot == unwanted) continue;
      batch.out.store(pair.slot, not_a_number, {.objects = batch.out.details == nullptr ? 0 : common_objects(pair)});
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t common_objects(const PairItem& pair) const {
    const Feature x = batch.x[pair.x];
    const Feature y = batch.y[pair.y];
    if (larger(x.present, y.present) == batch.x.objects) return smaller(x.present, y.present);
    std::int32_t common = 0;
    for (std::int32_t i = 0; i < x.present; ++i) common += y.cell_of[x.object_at(i)] != missing_cell ? 1 : 0;
    return common;
  }
};

}  // namespace ccc::detail
