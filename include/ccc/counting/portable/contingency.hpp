// Contingency tables of a caller's own labels.
#pragma once

#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

/// Finds the first label outside [0, limit), by its row-major index.
template <class Label>
struct FindStrayLabel {
  Strided<const Label> labels;
  std::uint64_t limit;
  std::int64_t* first_stray;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    labels.each(first, last, [&](std::int64_t index, std::int64_t row, std::int64_t column) {
      // Negative labels wrap to huge ones.
      if (static_cast<std::uint64_t>(labels(row, column)) >= limit) Kokkos::atomic_fetch_min(first_stray, index);
    });
  }
};

template <class Count>
struct Tables {
  Strided<Count> first;
  std::int64_t table_stride;

  KOKKOS_FUNCTION Count& operator()(std::int64_t table, std::int64_t row, std::int64_t column) const {
    return (&first(row, column))[table * table_stride];
  }
};

template <class Count>
struct ClearTables {
  Tables<Count> tables;

  KOKKOS_FUNCTION void operator()(std::int64_t table, std::int64_t first, std::int64_t last) const {
    tables.first.each(first, last,
                      [&](std::int64_t, std::int64_t row, std::int64_t column) { tables(table, row, column) = 0; });
  }
};

template <class A, class B, class Count>
struct CountLabels {
  Strided<const A> a;
  Strided<const B> b;
  Tables<Count> tables;

  KOKKOS_FUNCTION void operator()(std::int64_t table, std::int64_t first, std::int64_t last) const {
    const bool has_one_writer = last - first == a.columns;
    for (std::int64_t object = first; object < last; ++object) {
      Count& count =
          tables(table, static_cast<std::int64_t>(a(table, object)), static_cast<std::int64_t>(b(table, object)));
      if (has_one_writer) {
        ++count;
      } else {
        Kokkos::atomic_add(&count, Count{1});
      }
    }
  }
};

}  // namespace ccc::detail
