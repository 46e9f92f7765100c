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
      batch.out.store(
          pair.slot, not_a_number,
          {.objects =
               batch.out.details == nullptr ? 0 : common_objects(batch.x[pair.x], batch.y[pair.y], batch.x.objects)});
    }
  }
};

}  // namespace ccc::detail
