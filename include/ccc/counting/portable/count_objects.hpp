// The one counting loop of the portable kernels. Where the table lives is the caller's choice.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/strided.hpp>
#include <ccc/runtime/worker.hpp>

namespace ccc::detail {

/// Adds objects to a table. `objects` comes in items, and objects(item, add) calls add(entry) for each of an item.
template <class Worker, class Objects>
KOKKOS_FORCEINLINE_FUNCTION void count_objects(const Worker& worker, const Objects& objects) {
  worker.each(objects.items(),
              [&](std::int32_t item) { objects(item, [&](auto* entry) { worker.increment(entry); }); });
}

/// Objects by their cell bytes, a load at a time. Their entry is table[cell of x * stride + cell of y], with a stride
/// of at most 255. With a `Spacing`, they go in turn to four tables that lie so far apart.
template <int Words, int Spacing>
struct ByCellBytes {
  struct alignas(4 * Words) Load {
    std::uint32_t words[Words];
  };
  static constexpr std::int32_t load_objects = sizeof(Load);
  const std::uint8_t* x;
  const std::uint8_t* y;
  std::int32_t objects;
  std::int32_t* table;
  std::uint32_t stride;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t items() const { return (objects + load_objects - 1) / load_objects; }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int32_t load, const Add& add) const {
    const Load x_cells = reinterpret_cast<const Load*>(x)[load];
    const Load y_cells = reinterpret_cast<const Load*>(y)[load];
    for (int i = 0; i < Words; ++i) {
      // One multiplication places two objects, in the two halves of a word.
      constexpr std::uint32_t even_bytes = 0x00ff00ff;
      const std::uint32_t even = (x_cells.words[i] & even_bytes) * stride + (y_cells.words[i] & even_bytes);
      const std::uint32_t odd = (x_cells.words[i] >> 8 & even_bytes) * stride + (y_cells.words[i] >> 8 & even_bytes);
      add(table + (even & 0xffff));
      add(table + Spacing + (odd & 0xffff));
      add(table + 2 * Spacing + (even >> 16));
      add(table + 3 * Spacing + (odd >> 16));
    }
  }
};

template <int Spacing = 0, class Worker>
KOKKOS_FORCEINLINE_FUNCTION void count_cells(const Worker& worker, const std::uint8_t* x, const std::uint8_t* y,
                                             std::int32_t objects, std::int32_t* table, std::uint32_t stride) {
  const ByCellBytes<Worker::words_per_load, Spacing> bytes{
      .x = x, .y = y, .objects = objects, .table = table, .stride = stride};
  count_objects(worker, bytes);
  const std::int32_t padding = bytes.items() * bytes.load_objects - objects;
  if (padding != 0) worker.once([&] { table[0] -= padding; });
}

/// Objects in the order of x, with the column of each in `labels`.
struct ByOrder {
  const Feature& x;
  const std::int32_t* labels;
  std::int32_t* table;
  std::int32_t stride;
  std::int32_t share;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t items() const { return (x.present + share - 1) / share; }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int32_t item, const Add& add) const {
    visit_positions(
        x.cells, [&](std::int32_t cell) { return x.starts[cell]; }, item * share,
        smaller((item + 1) * share, x.present),
        [&](std::int32_t cell, std::int32_t position) { add(table + cell * stride + labels[x.object_at(position)]); });
  }
};

/// Objects by a caller's own labels, in one row of each of `a` and `b`.
template <class A, class B, class Count>
struct ByLabels {
  Strided<const A> a;
  Strided<const B> b;
  Strided<Count> table;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t items() const { return static_cast<std::int32_t>(a.columns); }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int32_t object, const Add& add) const {
    add(&table(static_cast<std::int64_t>(a(0, object)), static_cast<std::int64_t>(b(0, object))));
  }
};

}  // namespace ccc::detail
