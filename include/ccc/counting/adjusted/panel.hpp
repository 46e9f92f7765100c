// The method of tables for some rows against some columns: what follows once their cuts are counted.
#pragma once

#include <ccc/counting/adjusted/agreement.hpp>

namespace ccc::detail {

/// Consecutive features, whose cuts and partitions are consecutive too.
struct AdjustedRun {
  IndexRange features;
  IndexRange cuts;
  IndexRange partitions;
};

struct Vectors {
  const double* data;
  std::int64_t stride;
  std::int64_t count;
};

/// The dot product of each vector of x with each of y, in small squares that stay in registers.
struct MultiplyVectors {
  static constexpr int width = 4;
  Vectors x;
  Vectors y;
  std::int32_t length;
  const std::int32_t* counts;  ///< If there are any, the products are taken from them.
  float* out;
  std::int64_t stride;

  KOKKOS_FUNCTION void operator()(std::int64_t square_row, std::int64_t first, std::int64_t last) const {
    const std::int64_t row = square_row * width;
    for (std::int64_t column = first * width; column < last * width; column += width) {
      const double* of_x[width];
      const double* of_y[width];
      for (int i = 0; i < width; ++i) {
        of_x[i] = x.data + smaller(row + i, x.count - 1) * x.stride;
        of_y[i] = y.data + smaller(column + i, y.count - 1) * y.stride;
      }
      double sums[width][width] = {};
      for (std::int32_t k = 0; k < length; ++k) {
        for (int i = 0; i < width; ++i) {
          for (int j = 0; j < width; ++j) sums[i][j] += of_x[i][k] * of_y[j][k];
        }
      }
      for (int i = 0; i < width; ++i) {
        const std::int64_t place = (row + i) * stride + column;
        for (int j = 0; counts != nullptr && j < width; ++j) sums[i][j] = counts[place + j] - sums[i][j];
        for (int j = 0; j < width; ++j) out[place + j] = static_cast<float>(sums[i][j]);
      }
    }
  }
};

struct FinishAdjustedPairs {
  AdjustedTable x;
  AdjustedTable y;
  AdjustedRun rows;
  AdjustedRun columns;
  const float* left;   ///< By cut of the rows and of the columns.
  const float* norms;  ///< Likewise by partition.
  std::int64_t cut_stride;
  std::int64_t partition_stride;
  Slots slots;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const auto x_feature = static_cast<std::int32_t>(rows.features.first + row);
    const AdjustedFeature a = x.features[x_feature];
    const std::int64_t row_start = slots.row_start(x_feature);
    const auto norms_of = [&](std::int32_t s, std::int32_t t) {
      return norms[(s - rows.partitions.first) * partition_stride + t - columns.partitions.first];
    };
    for (std::int64_t column = columns.features.first + first; column < columns.features.first + last; ++column) {
      const std::int64_t slot = slots.of(x_feature, static_cast<std::int32_t>(column), row_start, 0);
      if (slot == unwanted) continue;
      const AdjustedFeature b = y.features[column];
      const float* own = left + (a.first_cut - rows.cuts.first) * cut_stride + b.first_cut - columns.cuts.first;
      store_agreement(x, a, y, b, {.left = own, .stride = cut_stride}, norms_of, out, slot);
    }
  }
};

}  // namespace ccc::detail
