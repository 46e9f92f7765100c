// The counting loop of the portable kernels. Where the table lives is the caller's choice.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

template <int Count>
struct alignas(4 * Count) CellBytes {
  std::uint32_t words[Count];
};

/// Adds each object to table[its cell of x * stride + its cell of y]. `stride` is at most 255. With a `Spacing`,
/// objects go in turn to four tables that lie so far apart.
template <int Spacing = 0, class Worker>
KOKKOS_FORCEINLINE_FUNCTION void count_cells(const Worker& worker, const std::uint8_t* x, const std::uint8_t* y,
                                             std::int32_t objects, std::int32_t* table, std::uint32_t stride) {
  using Load = CellBytes<Worker::words_per_load>;
  constexpr auto load_objects = std::int32_t{sizeof(Load)};
  const std::int32_t loads = (objects + load_objects - 1) / load_objects;
  worker.each(loads, [&](std::int32_t load) {
    const Load x_cells = reinterpret_cast<const Load*>(x)[load];
    const Load y_cells = reinterpret_cast<const Load*>(y)[load];
    for (int i = 0; i < Worker::words_per_load; ++i) {
      // One multiplication places two objects, in the two halves of a word.
      constexpr std::uint32_t even_bytes = 0x00ff00ff;
      const std::uint32_t even = (x_cells.words[i] & even_bytes) * stride + (y_cells.words[i] & even_bytes);
      const std::uint32_t odd = (x_cells.words[i] >> 8 & even_bytes) * stride + (y_cells.words[i] >> 8 & even_bytes);
      worker.increment(table + (even & 0xffff));
      worker.increment(table + Spacing + (odd & 0xffff));
      worker.increment(table + 2 * Spacing + (even >> 16));
      worker.increment(table + 3 * Spacing + (odd >> 16));
    }
  });
  const std::int32_t padding = loads * load_objects - objects;
  if (padding != 0) worker.once([&] { table[0] -= padding; });
}

}  // namespace ccc::detail
