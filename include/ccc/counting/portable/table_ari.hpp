// The ARI of one contingency table.
#pragma once

#include <ccc/math/ari_formula.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

/// Pairs of objects that share one of `count` sets, whose sizes are size_of(set).
template <class Worker, class SizeOf>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t pairs_within(const Worker& worker, std::int32_t count, const SizeOf& size_of) {
  return worker.sum(count, [&](std::int32_t set) { return choose_two(size_of(set)); });
}

/// A table has `entry_count()` entries in any order, `rows()` and `columns()`, and the `entry`, `row_size` and
/// `column_size` of each.
template <class Worker, class Table>
KOKKOS_FUNCTION double table_ari(const Worker& worker, const Table& table, std::int32_t objects) {
  const std::int64_t in_both =
      pairs_within(worker, table.entry_count(), [&](std::int32_t i) { return table.entry(i); });
  const std::int64_t in_x = pairs_within(worker, table.rows(), [&](std::int32_t i) { return table.row_size(i); });
  const std::int64_t in_y = pairs_within(worker, table.columns(), [&](std::int32_t i) { return table.column_size(i); });
  return ari(objects, in_both, in_x, in_y);
}

/// A table whose margins have to be summed.
template <class Count>
struct PlainTable {
  Strided<const Count> counts;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t entry_count() const { return rows() * columns(); }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t rows() const { return static_cast<std::int32_t>(counts.rows); }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t columns() const { return static_cast<std::int32_t>(counts.columns); }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t entry(std::int32_t i) const {
    return counts(i / columns(), i % columns());
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t row_size(std::int32_t row) const {
    std::int64_t size = 0;
    for (std::int32_t column = 0; column < columns(); ++column) size += counts(row, column);
    return size;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t column_size(std::int32_t column) const {
    std::int64_t size = 0;
    for (std::int32_t row = 0; row < rows(); ++row) size += counts(row, column);
    return size;
  }
};

}  // namespace ccc::detail
