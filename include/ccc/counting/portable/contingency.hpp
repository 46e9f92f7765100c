// Contingency tables of a caller's own labels.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch.hpp>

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

  KOKKOS_FUNCTION Strided<Count> operator[](std::int64_t index) const {
    Strided<Count> table = first;
    table.data += index * table_stride;
    return table;
  }
};

/// Clears the row-major entries [first, last).
template <class Count>
KOKKOS_FUNCTION void clear_entries(const Strided<Count>& table, std::int64_t first, std::int64_t last) {
  table.each(first, last, [&](std::int64_t, std::int64_t row, std::int64_t column) { table(row, column) = 0; });
}

template <class Count>
struct ClearTables {
  Tables<Count> tables;

  KOKKOS_FUNCTION void operator()(std::int64_t table, std::int64_t first, std::int64_t last) const {
    clear_entries(tables[table], first, last);
  }
};

template <class Worker, class A, class B, class Count>
struct CountLabels {
  Strided<const A> a;
  Strided<const B> b;
  Tables<Count> tables;

  KOKKOS_FUNCTION void operator()(std::int64_t table, std::int64_t first, std::int64_t last) const {
    count_objects(
        Worker{},
        ByLabels<A, B, Count>{.a = a.run(table, first, last), .b = b.run(table, first, last), .table = tables[table]});
  }
};

template <class Exec, class Label>
void check_labels(const Exec& exec, const Strided<const Label>& labels, std::int64_t limit, const char* name) {
  static_assert(std::is_integral_v<Label>, "ccc: labels must be integers");
  const auto stray = upload(exec, "ccc::contingency::stray", std::vector{no_index});
  launch_runs(
      "ccc::contingency::check", exec, 0, labels.size(),
      FindStrayLabel<Label>{.labels = labels, .limit = static_cast<std::uint64_t>(limit), .first_stray = stray.data()});
  const std::int64_t index = download(exec, stray)[0];
  if (index == no_index) return;
  reject("labeling ", index / labels.columns, " of ", name, " has a label outside 0..", limit - 1, " at object ",
         index % labels.columns);
}

template <class Exec, class A, class B, class Count>
void count_labels(const Exec& exec, const Strided<const A>& a, const Strided<const B>& b, const Tables<Count>& tables) {
  launch_rows("ccc::contingency::clear", exec, a.rows, tables.first.size(), ClearTables<Count>{tables});
  // On a CPU a whole table for each thread needs no atomics, which cost more than threads gain.
  using Worker = std::conditional_t<on_host<Exec>, SoloWorker, SharingWorker>;
  const std::int64_t run_length = on_host<Exec> ? std::max<std::int64_t>(a.columns, 1) : 1;
  launch_rows("ccc::contingency::count", exec, a.rows, a.columns,
              CountLabels<Worker, A, B, Count>{.a = a, .b = b, .tables = tables}, run_length);
  exec.fence();
}

}  // namespace ccc::detail
