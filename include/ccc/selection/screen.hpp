// A quick estimate of a correlation, as one dot product. It decides a bound unless it comes too near.
#pragma once

#include <ccc/selection/correlations.hpp>

namespace ccc::detail {

/// Two complete features have the correlation (the dot product of their scores) - (the product of their offsets).
/// A sparse feature's zeros score 0.
struct Scores {
  FeatureTable table;
  double* scores;   ///< By object or by entry, from each feature's first index on.
  double* offsets;  ///< By feature. NaN for one that has no scores.

  [[nodiscard]] KOKKOS_FUNCTION double* of(std::int32_t feature) const {
    return scores + table.infos[feature].first_index;
  }
};

struct WriteScores {
  Scores out;
  const double* values;  ///< Null for ranks.

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item);
    out.offsets[index] = not_a_number;
    if (out.table.infos[index].group != Group::regular) return;
    const Feature feature = out.table[index];
    const bool is_sparse = feature.cell_of == nullptr;
    const std::int32_t objects = out.table.objects;
    const std::int32_t size = is_sparse ? feature.sparse.size : objects;
    double* own = out.of(index);
    for (std::int32_t i = 0; i < size; ++i)
      own[i] = values == nullptr ? 0 : values[out.table.infos[index].first_index + i];
    if (values == nullptr) {
      const double zero_rank = visit_ranks(
          feature, feature.sparse.zeros, [](std::uint32_t) { return true; },
          [&](std::uint32_t object, double rank) { own[feature.place_of(object)] = rank; });
      for (std::int32_t i = 0; is_sparse && i < size; ++i) own[i] = own[i] == 0 ? 0 : own[i] - zero_rank;
    }
    if (!is_sparse) centre(own, size);
    double largest = 0;
    for (std::int32_t i = 0; i < size; ++i) largest = larger(largest, fabs(own[i]));
    double mean = 0;
    for (std::int32_t i = 0; i < size; ++i) mean += (own[i] /= largest) / objects;
    double squares = (objects - size) * mean * mean;
    for (std::int32_t i = 0; i < size; ++i) squares += (own[i] - mean) * (own[i] - mean);
    for (std::int32_t i = 0; i < size; ++i) own[i] /= sqrt(squares);
    // The exact formula overflows where a range does, so values that large are left to it.
    if (largest < 1e300) out.offsets[index] = mean * sqrt(objects / squares);
  }
};

struct Estimate {
  double value;
  double error;  ///< Far above what rounding does.
};

KOKKOS_INLINE_FUNCTION double dense_dot(const double* x, const double* y, std::int32_t size) {
  constexpr int width = 8;  // sums side by side, which a CPU takes in vectors
  double sums[width] = {};
  std::int32_t i = 0;
  for (; i + width <= size; i += width) {
    for (int j = 0; j < width; ++j) sums[j] += x[i + j] * y[i + j];
  }
  double sum = 0;
  for (; i < size; ++i) sum += x[i] * y[i];
  for (const double part : sums) sum += part;
  return sum;
}

/// Over the entries of x, which is sparse and has no more of them than y.
KOKKOS_INLINE_FUNCTION double sparse_dot(const Feature& x, const double* x_scores, const Feature& y,
                                         const double* y_scores) {
  double sum = 0;
  for (std::int32_t entry = 0, place = 0; entry < x.sparse.size; ++entry) {
    const std::uint32_t object = x.sparse.objects[entry];
    if (y.cell_of != nullptr) {
      sum += x_scores[entry] * y_scores[object];
      continue;
    }
    const auto has_reached = [&](std::int32_t other) { return y.sparse.objects[other] >= object; };
    std::int32_t step = 1;
    for (; place + step < y.sparse.size && !has_reached(place + step); step *= 2) place += step;
    place = first_where(place, smaller(place + step, y.sparse.size), has_reached);
    if (place < y.sparse.size && y.sparse.objects[place] == object) sum += x_scores[entry] * y_scores[place];
  }
  return sum;
}

/// NaN unless both features are complete.
KOKKOS_INLINE_FUNCTION Estimate estimate_correlation(const Scores& x, std::int32_t x_feature, const Scores& y,
                                                     std::int32_t y_feature) {
  const double x_offset = x.offsets[x_feature];
  const double y_offset = y.offsets[y_feature];
  if (is_nan(x_offset * y_offset)) return {.value = not_a_number, .error = 0};
  const FeatureInfo& of_x = x.table.infos[x_feature];
  const FeatureInfo& of_y = y.table.infos[y_feature];
  double dot = 0;
  if (!of_x.is_sparse() && !of_y.is_sparse()) {
    dot = dense_dot(x.of(x_feature), y.of(y_feature), x.table.objects);
  } else if (of_x.is_sparse() && (!of_y.is_sparse() || of_x.entries <= of_y.entries)) {
    dot = sparse_dot(x.table[x_feature], x.of(x_feature), y.table[y_feature], y.of(y_feature));
  } else {
    dot = sparse_dot(y.table[y_feature], y.of(y_feature), x.table[x_feature], x.of(x_feature));
  }
  return {.value = dot - x_offset * y_offset,
          .error = (1e-10 + 1e-14 * x.table.objects) * (1 + fabs(x_offset)) * (1 + fabs(y_offset))};
}

}  // namespace ccc::detail
