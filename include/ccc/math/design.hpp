// Least squares on covariates. A row of the design has a few entries for each covariate, so that a thousand donors or
// thirty pieces cost an object no more than two do.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

#include <cmath>

namespace ccc::detail {

/// What the matrix product gives for one pair of vectors, bit for bit.
KOKKOS_INLINE_FUNCTION float dot_reals(const float* x, const float* y, std::int32_t length) {
  double sum = 0;
  for (std::int32_t i = 0; i < length; ++i) sum += double{x[i]} * y[i];
  return static_cast<float>(sum);
}

/// Where a row of a triangular matrix lies. Its entries before the column `first` are 0.
struct Envelope {
  std::int64_t offset;  ///< Of its column 0, if it had one.
  std::int32_t first;
};

/// The inverse W of the Cholesky factor of a design's Gram matrix. W takes sums over the design's columns to sums over
/// an orthonormal basis. The row of a column that earlier ones explain is 0.
///
/// The columns of a stratum meet only each other and the numbers, which come last. So W has a block for each stratum.
struct Whitener {
  double* entries = nullptr;
  const Envelope* envelopes = nullptr;
  std::int32_t size = 0;
  std::int64_t entry_count = 0;

  [[nodiscard]] KOKKOS_FUNCTION double& at(std::int32_t row, std::int32_t column) const {
    return entries[envelopes[row].offset + column];
  }

  /// From the Gram matrix in its entries. Returns that matrix's rank.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t factorise() const {
    std::int32_t rank = 0;
    for (std::int32_t row = 0; row < size; ++row) {
      // The earlier rows hold W already, which gives this row of the factor.
      const std::int32_t first = envelopes[row].first;
      double* own = &at(row, 0);
      apply(own, first, row);
      const double left = own[row] - dot(own + first, own + first, row - first);
      const double scale = left > 1e-8 * own[row] && left > 1e-12 ? 1 / sqrt(left) : 0;
      apply_transposed(own, first, row);
      for (std::int32_t j = first; j < row; ++j) own[j] *= -scale;
      own[row] = scale;
      rank += scale > 0 ? 1 : 0;
    }
    return rank;
  }

  KOKKOS_FUNCTION void apply(double* sums) const { apply(sums, 0, size); }
  /// Takes sums over the basis to the coefficients of the design's columns.
  KOKKOS_FUNCTION void apply_transposed(double* sums) const { apply_transposed(sums, 0, size); }

  KOKKOS_FUNCTION static double dot(const double* a, const double* b, std::int32_t count) {
    double sums[4] = {};  // side by side, so that none waits for another
    std::int32_t i = 0;
    for (; i + 4 <= count; i += 4) {
      for (int j = 0; j < 4; ++j) sums[j] += a[i + j] * b[i + j];
    }
    for (; i < count; ++i) sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

 private:
  KOKKOS_FUNCTION void apply(double* sums, std::int32_t first_row, std::int32_t last_row) const {
    for (std::int32_t row = last_row - 1; row >= first_row; --row) {
      const std::int32_t first = envelopes[row].first;
      sums[row] = dot(&at(row, first), sums + first, row + 1 - first);
    }
  }

  KOKKOS_FUNCTION void apply_transposed(double* sums, std::int32_t first_row, std::int32_t last_row) const {
    for (std::int32_t row = first_row; row < last_row; ++row) {
      const double* own = &at(row, 0);
      const double sum = sums[row];
      for (std::int32_t j = envelopes[row].first; j < row; ++j) sums[j] += own[j] * sum;
      sums[row] = own[row] * sum;
    }
  }
};

struct DesignEntry {
  float value;
  std::int32_t column;
};

/// Objects with the same covariates share a row.
struct DesignRow {
  std::int32_t first;  ///< The objects of the rows before it.
  std::int32_t objects;
  std::int64_t first_entry;
  double leverage;
};

struct Design {
  const std::int32_t* row_of = nullptr;  ///< By object.
  const DesignRow* rows = nullptr;       ///< With one more that marks their end.
  const DesignEntry* entries = nullptr;  ///< By row, with ascending columns.
  const double* totals = nullptr;        ///< By column: its sum over all objects.
  std::int32_t row_count = 0;
  std::int32_t rank = 0;  ///< 0 without an adjustment.
  Whitener whitener{};
  const std::int32_t* members = nullptr;  ///< The objects row by row, unless there is only one.

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t columns() const { return whitener.size; }
  [[nodiscard]] KOKKOS_FUNCTION const DesignEntry* of(std::int32_t row) const {
    return entries + rows[row].first_entry;
  }

  KOKKOS_FUNCTION void add(std::int32_t row, double weight, double* sums) const {
    for (const DesignEntry *entry = of(row), *end = of(row + 1); entry < end; ++entry)
      sums[entry->column] += weight * entry->value;
  }

  CCC_TAKES_HOST_LAMBDAS
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_object(std::int32_t row, const Visit& visit) const {
    for (std::int32_t i = rows[row].first, end = i + rows[row].objects; i < end; ++i)
      visit(members == nullptr ? i : members[i]);
  }

  /// From sums by row, which lie `stride` apart, to sums by column.
  KOKKOS_FUNCTION void add_up(const double* by_row, std::int64_t stride, double* sums) const {
    for (std::int32_t column = 0; column < columns(); ++column) sums[column] = 0;
    for (std::int32_t row = 0; row < row_count; ++row) add(row, by_row[row * stride], sums);
  }

  template <class Real>
  [[nodiscard]] KOKKOS_FUNCTION double predict(std::int32_t row, const Real* coefficients) const {
    double sum = 0;
    for (const DesignEntry *entry = of(row), *end = of(row + 1); entry < end; ++entry)
      sum += double{coefficients[entry->column]} * entry->value;
    return sum;
  }

  KOKKOS_FUNCTION void add_to_gram(std::int32_t row, double weight, const Whitener& gram) const {
    for (const DesignEntry *a = of(row), *end = of(row + 1); a < end; ++a) {
      for (const DesignEntry* b = of(row); b <= a; ++b) gram.at(a->column, b->column) += weight * a->value * b->value;
    }
  }

  /// The share of an object's own value in what is predicted of it.
  [[nodiscard]] KOKKOS_FUNCTION double leverage(std::int32_t row, const Whitener& fitted) const {
    double squares = 0;
    for (std::int32_t column = of(row)->column; column < columns(); ++column) {
      if (fitted.envelopes[column].first > of(row)->column) continue;  // another stratum's
      double sum = 0;
      for (const DesignEntry* entry = of(row); entry < of(row + 1) && entry->column <= column; ++entry)
        sum += fitted.at(column, entry->column) * entry->value;
      squares += sum * sum;
    }
    return squares;
  }
};

KOKKOS_INLINE_FUNCTION void clear(double* values, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) values[i] = 0;
}

/// The design on some of its objects, in one worker's scratch.
class Fitter {
 public:
  KOKKOS_FUNCTION static std::int64_t scratch_doubles(const Design& design, bool has_gaps) {
    return has_gaps ? design.row_count + design.columns() + design.whitener.entry_count + 1 : 0;
  }

  /// It leaves out the objects left_out(i) for i under `gaps`.
  CCC_TAKES_HOST_LAMBDAS
  template <class Worker, class Missing>
  KOKKOS_FUNCTION Fitter(const Worker& worker, const Design& all, std::int32_t gaps, const Missing& left_out,
                         double* scratch)
      : design(all), whitener(all.whitener), totals(all.totals), rank(all.rank) {
    if (gaps == 0) return;
    double* own_totals = scratch + all.row_count;
    gaps_ = scratch, totals = own_totals, whitener.entries = own_totals + all.columns();
    worker.once([&] {
      clear(scratch, scratch_doubles(all, true));
      for (std::int32_t i = 0; i < gaps; ++i) ++scratch[all.row_of[left_out(i)]];
      for (std::int32_t row = 0; row < all.row_count; ++row)
        all.add(row, objects(row), own_totals), all.add_to_gram(row, objects(row), whitener);
      whitener.entries[whitener.entry_count] = whitener.factorise();
    });
    rank = static_cast<std::int32_t>(whitener.entries[whitener.entry_count]);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_gaps() const { return gaps_ != nullptr; }
  [[nodiscard]] KOKKOS_FUNCTION double objects(std::int32_t row) const {
    return design.rows[row].objects - (has_gaps() ? gaps_[row] : 0);
  }
  [[nodiscard]] KOKKOS_FUNCTION double leverage(std::int32_t row) const {
    return has_gaps() ? design.leverage(row, whitener) : design.rows[row].leverage;
  }

  /// From sums over the design's columns to their coefficients.
  KOKKOS_FUNCTION void solve(double* sums) const { whitener.apply(sums), whitener.apply_transposed(sums); }

  /// The coefficients for value(object), which is NaN for those left out.
  CCC_TAKES_HOST_LAMBDAS
  template <class Value>
  KOKKOS_FUNCTION void fit(const Value& value, double* coefficients) const {
    clear(coefficients, design.columns());
    for (std::int32_t object = 0; object < design.rows[design.row_count].first; ++object) {
      if (const double own = value(object); !is_nan(own)) design.add(design.row_of[object], own, coefficients);
    }
    solve(coefficients);
  }

  const Design& design;
  Whitener whitener;
  const double* totals;
  std::int32_t rank;

 private:
  const double* gaps_ = nullptr;  ///< By row.
};

}  // namespace ccc::detail
