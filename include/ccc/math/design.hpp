// Least squares on covariates. A row of the design has an entry for each covariate's category or piece, so that a
// thousand donors cost an object no more than two do.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

#include <cmath>

namespace ccc::detail {

/// The normal quantile of a share, within 5e-4, by the rational function of Abramowitz and Stegun's 26.2.23.
KOKKOS_INLINE_FUNCTION double normal_score(double share) {
  const double t = sqrt(-2 * log(smaller(share, 1 - share)));
  const double score =
      t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return share < 0.5 ? -score : score;
}

/// What the matrix product gives for one pair of vectors, bit for bit.
KOKKOS_INLINE_FUNCTION float dot_reals(const float* x, const float* y, std::int32_t length) {
  double sum = 0;
  for (std::int32_t i = 0; i < length; ++i) sum += double{x[i]} * y[i];
  return static_cast<float>(sum);
}

/// The inverse W of the Cholesky factor of a design's Gram matrix. W takes sums over the design's columns to sums over
/// an orthonormal basis. The row of a column that earlier ones explain is 0.
struct Whitener {
  double* entries;  ///< Row-major. Only the lower triangle is used.
  std::int32_t size;

  [[nodiscard]] KOKKOS_FUNCTION double& at(std::int32_t row, std::int32_t column) const {
    return entries[std::int64_t{row} * size + column];
  }

  /// From the Gram matrix in its entries. Returns that matrix's rank.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t factorise() const {
    std::int32_t rank = 0;
    for (std::int32_t row = 0; row < size; ++row) {
      // The earlier rows hold W already, which gives this row of the factor.
      for (std::int32_t j = row - 1; j >= 0; --j) at(row, j) = dot(&at(j, 0), &at(row, 0), j + 1);
      const double left = at(row, row) - dot(&at(row, 0), &at(row, 0), row);
      const double scale = left > 1e-8 * at(row, row) ? 1 / sqrt(left) : 0;
      apply_transposed(&at(row, 0), row);
      for (std::int32_t j = 0; j < row; ++j) at(row, j) *= -scale;
      at(row, row) = scale;
      rank += scale > 0 ? 1 : 0;
    }
    return rank;
  }

  KOKKOS_FUNCTION void apply(double* sums) const {
    for (std::int32_t row = size - 1; row >= 0; --row) sums[row] = dot(&at(row, 0), sums, row + 1);
  }

  /// Takes sums over the basis to the coefficients of the design's first columns.
  KOKKOS_FUNCTION void apply_transposed(double* sums, std::int32_t columns) const {
    for (std::int32_t row = 0; row < columns; ++row) {
      const double own = sums[row];
      for (std::int32_t j = 0; j < row; ++j) sums[j] += at(row, j) * own;
      sums[row] = at(row, row) * own;
    }
  }

  KOKKOS_FUNCTION static double dot(const double* a, const double* b, std::int32_t count) {
    double sum = 0;
    for (std::int32_t i = 0; i < count; ++i) sum += a[i] * b[i];
    return sum;
  }
};

struct DesignEntry {
  double value;
  std::int32_t column;
};

/// Objects with the same covariates share a row.
struct DesignRow {
  std::int32_t first;  ///< The objects of the rows before it.
  std::int32_t objects;
  double leverage;
};

struct Design {
  const std::int32_t* row_of;  ///< By object.
  const DesignRow* rows;
  const DesignEntry* entries;  ///< By row, with ascending columns.
  std::int32_t row_count;
  std::int32_t width;  ///< The entries of a row.
  Whitener whitener;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t columns() const { return whitener.size; }
  [[nodiscard]] KOKKOS_FUNCTION const DesignEntry* of(std::int32_t row) const {
    return entries + std::int64_t{row} * width;
  }

  KOKKOS_FUNCTION void add(std::int32_t row, double weight, double* sums) const {
    for (const DesignEntry *entry = of(row), *end = entry + width; entry < end; ++entry)
      sums[entry->column] += weight * entry->value;
  }

  [[nodiscard]] KOKKOS_FUNCTION double predict(std::int32_t row, const double* coefficients) const {
    double sum = 0;
    for (const DesignEntry *entry = of(row), *end = entry + width; entry < end; ++entry)
      sum += coefficients[entry->column] * entry->value;
    return sum;
  }

  /// Leaves of a value for each object what the covariates do not predict.
  KOKKOS_FUNCTION void take_prediction(double* values, std::int32_t objects, double* coefficients) const {
    for (std::int32_t column = 0; column < columns(); ++column) coefficients[column] = 0;
    for (std::int32_t object = 0; object < objects; ++object) add(row_of[object], values[object], coefficients);
    whitener.apply(coefficients);
    whitener.apply_transposed(coefficients, columns());
    for (std::int32_t object = 0; object < objects; ++object) values[object] -= predict(row_of[object], coefficients);
  }

  KOKKOS_FUNCTION void add_to_gram(std::int32_t row, double weight, const Whitener& gram) const {
    const DesignEntry* own = of(row);
    for (std::int32_t i = 0; i < width; ++i) {
      for (std::int32_t j = 0; j <= i; ++j)
        gram.at(own[i].column, own[j].column) += weight * own[i].value * own[j].value;
    }
  }

  /// The share of an object's own value in what is predicted of it.
  [[nodiscard]] KOKKOS_FUNCTION double leverage(std::int32_t row, const Whitener& fitted) const {
    const DesignEntry* own = of(row);
    double squares = 0;
    for (std::int32_t column = 0; column < columns(); ++column) {
      double sum = 0;
      for (std::int32_t i = 0; i < width && own[i].column <= column; ++i)
        sum += fitted.at(column, own[i].column) * own[i].value;
      squares += sum * sum;
    }
    return squares;
  }
};

}  // namespace ccc::detail
