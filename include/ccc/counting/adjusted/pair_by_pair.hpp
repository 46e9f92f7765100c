// The method of tables for pairs that share no work, such as those of a list. It needs no workspace.
#pragma once

#include <ccc/counting/adjusted/agreement.hpp>

namespace ccc::detail {

struct AdjustedPairs {
  AdjustedTable x;
  AdjustedTable y;
  PairCursor cursor;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    float left[max_adjusted_cuts * max_adjusted_cuts];
    const auto norms = [&](std::int32_t s, std::int32_t t) {
      return static_cast<float>(Whitener::dot(x.fit(s, norm_fit), y.fit(t, norm_fit), x.columns()));
    };
    cursor.each(first, last, [&](std::int64_t i, std::int32_t x_feature, std::int32_t y_feature) {
      const AdjustedFeature& a = x.features[x_feature];
      const AdjustedFeature& b = y.features[y_feature];
      for (std::int32_t s = 0; s < a.cuts; ++s) {
        for (std::int32_t t = 0; t < b.cuts; ++t)
          left[s * b.cuts + t] = residual_count(x, a.first_cut + s, y, b.first_cut + t);
      }
      store_agreement(x, a, y, b, {.left = left, .stride = b.cuts}, norms, out, i);
    });
  }
};

}  // namespace ccc::detail
