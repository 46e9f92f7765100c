// A pair's best ARI from counts at its distinct cuts alone. One thread does it.
#pragma once

#include <ccc/features/outline.hpp>
#include <ccc/runtime/worker.hpp>

namespace ccc::detail {

struct OutlinedFeature {
  Outline outline;
  const std::int64_t* together;  ///< By partition.
};

/// below(i)(j) counts the objects before boundary i of x and j of y, for j above 0. The index of the result is that of
/// x's partition, times 2^32, plus y's.
template <class ScratchPolicy, class Below>
KOKKOS_FORCEINLINE_FUNCTION Maximum best_by_outlines(const OutlinedFeature& x, const OutlinedFeature& y,
                                                     std::int32_t objects, const Below& below) {
  Maximum best;
  const auto offer = [&](const Outline::Partition& of_x, const Outline::Partition& of_y, std::int64_t squares) {
    const double value =
        ari(objects, together_from_squares(squares, objects), x.together[of_x.index()], y.together[of_y.index()]);
    if (value > best.value) best = {.value = value, .index = std::int64_t{of_x.index()} << 32 | of_y.index()};
  };
  const auto squares_of = [](const Outline::Partition& of_y, const auto& strip) {
    std::int64_t squares = 0;
    for (std::int32_t cluster = 1, clusters = of_y.clusters(), before = 0; cluster <= clusters; ++cluster) {
      const std::int32_t upto = strip(of_y.bounds()[cluster]);
      squares += std::int64_t{upto - before} * (upto - before);
      before = upto;
    }
    return squares;
  };
  const std::int32_t y_partitions = y.outline.partitions();
  Outline::Partition of_x = x.outline.first();
  for (std::int32_t left = x.outline.partitions(); left > 0; --left, of_x = of_x.next()) {
    const std::int32_t* bounds = of_x.bounds();
    if constexpr (ScratchPolicy::is_local) {
      // One cluster's counts serve every partition of y.
      std::int32_t strip[ScratchPolicy::cells + 1];
      std::int64_t squares[ScratchPolicy::max_k - 1];
      for (std::int32_t i = 0; i < y_partitions; ++i) squares[i] = 0;
      for (std::int32_t cluster = 0; cluster < of_x.clusters(); ++cluster) {
        const auto low = below(bounds[cluster]);
        const auto high = below(bounds[cluster + 1]);
        for (std::int32_t j = 1, spans = y.outline.spans(); j <= spans; ++j) strip[j] = high(j) - low(j);
        Outline::Partition of_y = y.outline.first();
        for (std::int32_t i = 0; i < y_partitions; ++i, of_y = of_y.next())
          squares[i] += squares_of(of_y, [&](std::int32_t j) { return strip[j]; });
      }
      Outline::Partition of_y = y.outline.first();
      for (std::int32_t i = 0; i < y_partitions; ++i, of_y = of_y.next()) offer(of_x, of_y, squares[i]);
    } else {
      Outline::Partition of_y = y.outline.first();
      for (std::int32_t i = 0; i < y_partitions; ++i, of_y = of_y.next()) {
        std::int64_t squares = 0;
        for (std::int32_t cluster = 0; cluster < of_x.clusters(); ++cluster) {
          const auto low = below(bounds[cluster]);
          const auto high = below(bounds[cluster + 1]);
          squares += squares_of(of_y, [&](std::int32_t j) { return high(j) - low(j); });
        }
        offer(of_x, of_y, squares);
      }
    }
  }
  return best;
}

}  // namespace ccc::detail
