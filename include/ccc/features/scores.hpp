// A quick estimate of a correlation, as one dot product of two features' scores.
#pragma once

#include <ccc/features/feature_set.hpp>

namespace ccc::detail {

/// Calls use(object, average rank) for the objects in a feature's order that `is_kept`, and returns the rank of the
/// `zeros` that are kept and not in it.
template <class IsKept, class Use>
KOKKOS_FUNCTION double visit_ranks(const Feature& feature, std::int32_t zeros, const IsKept& is_kept, const Use& use) {
  double before = 0;
  double zero_rank = 0;
  for (std::int32_t first = 0, last = 0, end = feature.index_of(feature.present);; first = last) {
    if (first == feature.sparse.first_zero) zero_rank = before + 0.5 * (zeros + 1), before += zeros;
    if (first == end) return zero_rank;
    std::int32_t kept = 0;
    do {
      kept += is_kept(feature.object_at(last++)) ? 1 : 0;
    } while (last < end && (feature.order[last] & new_value_bit) == 0);
    for (std::int32_t index = first; index < last; ++index) {
      if (is_kept(feature.object_at(index))) use(feature.object_at(index), before + 0.5 * (kept + 1));
    }
    before += kept;
  }
}

/// Shifts and scales values into [0, 1], so that squares neither overflow nor vanish, and then centres them.
KOKKOS_INLINE_FUNCTION void centre(double* values, std::int32_t count) {
  double low = values[0];
  double high = values[0];
  for (std::int32_t i = 1; i < count; ++i) low = smaller(low, values[i]), high = larger(high, values[i]);
  double sum = 0;
  for (std::int32_t i = 0; i < count; ++i) sum += values[i] = (values[i] - low) / (high - low);
  for (std::int32_t i = 0; i < count; ++i) values[i] -= sum / count;
}

/// Two complete features have the correlation (the dot product of their scores) - (that of their offsets). A sparse
/// feature's zeros score 0. The offsets stand for its mean, or for all that the covariates predict.
struct Scores {
  FeatureTable table;
  double* scores;   ///< By object or by entry, from each feature's first index on.
  double* offsets;  ///< The first is NaN for a feature that has no scores.
  std::int32_t width;

  [[nodiscard]] KOKKOS_FUNCTION double* of(std::int32_t feature) const {
    return scores + table.infos[feature].first_index;
  }
  [[nodiscard]] KOKKOS_FUNCTION double* offsets_of(std::int64_t feature) const { return offsets + feature * width; }
};

inline std::int64_t score_words(std::int64_t features, std::int64_t indices, std::int64_t columns) {
  return indices + features * std::max<std::int64_t>(columns, 1);
}

template <class Memory>
std::int64_t score_words(const FeatureSet<Memory>& set) {
  return score_words(set.size(), set.order.size(), set.adjustment().columns());
}

template <class Memory>
Scores scores_in(double* words, const FeatureSet<Memory>& set) {
  return {.table = set.table(),
          .scores = words,
          .offsets = words + set.order.size(),
          .width = std::max(set.adjustment().columns(), 1)};
}

struct WriteScores {
  Scores out;
  Design design;            ///< By the method of tables, and otherwise without columns.
  const double* values;     ///< Null for ranks.
  bool fills_gaps = false;  ///< With the middle rank.

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item);
    double* offsets = out.offsets_of(index);
    offsets[0] = not_a_number;
    const Family family = out.table.infos[index].family;
    if (family != Family::regular && !(fills_gaps && family == Family::gapped)) return;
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
      for (std::int32_t i = 0; i < objects - feature.present; ++i)
        own[feature.place_of(feature.missing_object(i))] = 0.5 * (feature.present + 1);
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
    if (!(largest < 1e300)) return;
    offsets[0] = mean * sqrt(objects / squares);
    if (design.columns() > 0) adjust(feature, own, size, offsets);
  }

  KOKKOS_FUNCTION void adjust(const Feature& feature, double* own, std::int32_t size, double* offsets) const {
    const double mean_squares = offsets[0] * offsets[0];
    clear(offsets, out.width);
    for (std::int32_t i = 0; i < size; ++i)
      design.add(design.row_of[feature.cell_of == nullptr ? feature.sparse.objects[i] : i], own[i], offsets);
    design.whitener.apply(offsets);
    const double left =
        1 + mean_squares - Whitener::dot(offsets, offsets, out.width);  // less their mean, the scores have the length 1
    const double scale = left > 1e-3 ? 1 / sqrt(left) : not_a_number;
    for (std::int32_t i = 0; i < size; ++i) own[i] *= scale;
    for (std::int32_t column = 0; column < out.width; ++column) offsets[column] *= scale;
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

/// NaN unless both features have scores.
KOKKOS_INLINE_FUNCTION Estimate estimate_correlation(const Scores& x, std::int32_t x_feature, const Scores& y,
                                                     std::int32_t y_feature) {
  const double x_offset = *x.offsets_of(x_feature);
  const double y_offset = *y.offsets_of(y_feature);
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
  return {.value = dot - Whitener::dot(x.offsets_of(x_feature), y.offsets_of(y_feature), x.width),
          .error = (1e-10 + 1e-14 * x.table.objects) * (1 + fabs(x_offset)) * (1 + fabs(y_offset))};
}

}  // namespace ccc::detail
