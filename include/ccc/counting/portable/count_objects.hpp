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
/// of at most 255. With a `Spacing`, they go in turn to four tables that lie so far apart. Only the
/// `Bits` of a byte count.
template <int Words, int Spacing, std::uint32_t Bits>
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
      constexpr std::uint32_t even_bytes = 0x00010001 * Bits;
      const std::uint32_t even = (x_cells.words[i] & even_bytes) * stride + (y_cells.words[i] & even_bytes);
      const std::uint32_t odd = (x_cells.words[i] >> 8 & even_bytes) * stride + (y_cells.words[i] >> 8 & even_bytes);
      add(table + (even & 0xffff));
      add(table + Spacing + (odd & 0xffff));
      add(table + 2 * Spacing + (even >> 16));
      add(table + 3 * Spacing + (odd >> 16));
    }
  }
};

template <int Spacing = 0, std::uint32_t Bits = 0xff, class Worker>
KOKKOS_FORCEINLINE_FUNCTION void count_cells(const Worker& worker, const std::uint8_t* x, const std::uint8_t* y,
                                             std::int32_t objects, std::int32_t* table, std::uint32_t stride) {
  const ByCellBytes<Worker::words_per_load, Spacing, Bits> bytes{
      .x = x, .y = y, .objects = objects, .table = table, .stride = stride};
  count_objects(worker, bytes);
  const std::int32_t padding = bytes.items() * bytes.load_objects - objects;
  if (padding != 0) worker.once([&] { table[0] -= padding; });
}

/// The objects in a feature's order, with the other feature's cell of each in `labels`.
template <class Label>
struct ByOrder {
  const Feature& walked;
  const Label* labels;
  std::int32_t* table;
  std::int32_t cell_stride;
  std::int32_t label_stride;
  std::int32_t share;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t items() const {
    return (walked.index_of(walked.present) + share - 1) / share;
  }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int32_t item, const Add& add) const {
    visit_positions(
        walked.cells, [&](std::int32_t cell) { return walked.index_of(walked.starts[cell]); }, item * share,
        smaller((item + 1) * share, walked.index_of(walked.present)),
        [&](std::int32_t cell, std::int32_t index) {
          add(table + cell * cell_stride + labels[walked.object_at(index)] * label_stride);
        });
  }
};

/// The entries of a sparse feature, whose objects ascend, so that `labels` is read in order too.
struct ByEntries {
  SparseEntries walked;
  const std::uint8_t* labels;
  std::int32_t* table;
  std::int32_t cell_stride;
  std::int32_t label_stride;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t items() const { return walked.size; }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int32_t entry, const Add& add) const {
    const std::int32_t cell = walked.cells[entry];
    if (cell < idle_cell) add(table + cell * cell_stride + labels[walked.objects[entry]] * label_stride);
  }
};

/// A sparse feature's cell byte for each object, in `words`.
template <class Worker>
KOKKOS_FUNCTION const std::uint8_t* spread_cells(const Worker& worker, const Feature& feature, std::int32_t objects,
                                                 std::int32_t* words) {
  const auto zeros = static_cast<std::int32_t>(0x01010101U * feature.zero_cell());
  worker.each((objects + 3) / 4, [=](std::int32_t word) { words[word] = zeros; });
  auto* cells = reinterpret_cast<std::uint8_t*>(words);
  worker.each(feature.sparse.size, [cells, entries = feature.sparse](std::int32_t entry) {
    if (entries.cells[entry] != idle_cell) cells[entries.objects[entry]] = entries.cells[entry];
  });
  return cells;
}

/// Counts two features with the same objects by walking one in its order. What a sparse one leaves out follows from the
/// other's cell sizes.
template <class Worker>
KOKKOS_FUNCTION void count_by_order(const Worker& worker, const Feature& walked, const Feature& other,
                                    std::int32_t objects, std::int32_t* labels, std::int32_t* table,
                                    std::int32_t cell_stride, std::int32_t label_stride) {
  const auto count = [&](const auto* cells) {
    using Label = std::remove_cv_t<std::remove_pointer_t<decltype(cells)>>;
    count_objects(worker, ByOrder<Label>{.walked = walked,
                                         .labels = cells,
                                         .table = table,
                                         .cell_stride = cell_stride,
                                         .label_stride = label_stride,
                                         .share = positions_per_item<Worker>});
  };
  if ((other.cell_of != nullptr || other.sparse.size + other.sparse.zeros > 0) && other.cells <= max_byte_cells) {
    const std::uint8_t* bytes = other.cell_of != nullptr ? other.cell_of : spread_cells(worker, other, objects, labels);
    if (walked.sparse.size > 0 && walked.cells <= max_byte_cells) {
      count_objects(worker, ByEntries{.walked = walked.sparse,
                                      .labels = bytes,
                                      .table = table,
                                      .cell_stride = cell_stride,
                                      .label_stride = label_stride});
    } else {
      count(bytes);
    }
  } else {
    if (other.sparse.zeros > 0)
      worker.each(objects, [labels, zero = other.zero_cell()](std::int32_t object) { labels[object] = zero; });
    for_each_position(
        worker, other.cells, [&](std::int32_t cell) { return other.index_of(other.starts[cell]); },
        [&](std::int32_t cell, std::int32_t index) { labels[other.object_at(index)] = cell; });
    count(labels);
  }
  if (walked.sparse.zeros == 0) return;
  worker.each(other.cells, [&, zero = walked.zero_cell()](std::int32_t label) {
    std::int32_t left = other.starts[label + 1] - other.starts[label];
    for (std::int32_t cell = 0; cell < walked.cells; ++cell) left -= table[cell * cell_stride + label * label_stride];
    table[zero * cell_stride + label * label_stride] += left;
  });
}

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
