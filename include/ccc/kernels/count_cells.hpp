// The counting loop of the portable kernels. Where the table lives is the caller's choice.
#pragma once

#include <ccc/detail/feature_table.hpp>

namespace ccc::detail {

/// Adds each object to table[its cell of x * stride + its cell of y]. `stride` is at most 255.
template <class Worker>
KOKKOS_FORCEINLINE_FUNCTION void count_cells(const Worker& worker, const std::uint8_t* x, const std::uint8_t* y,
                                             std::int32_t objects, std::int32_t* table, std::uint32_t stride) {
  const auto* x_words = reinterpret_cast<const std::uint32_t*>(x);
  const auto* y_words = reinterpret_cast<const std::uint32_t*>(y);
  const std::int32_t words = (objects + 3) / 4;
  worker.each(words, [&](std::int32_t word) {
    // One multiplication places two objects, in the two halves of a word.
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    const std::uint32_t even = (x_words[word] & even_bytes) * stride + (y_words[word] & even_bytes);
    const std::uint32_t odd = (x_words[word] >> 8 & even_bytes) * stride + (y_words[word] >> 8 & even_bytes);
    worker.increment(table + (even & 0xffff));
    worker.increment(table + (odd & 0xffff));
    worker.increment(table + (even >> 16));
    worker.increment(table + (odd >> 16));
  });
  if (objects % 4 != 0) worker.once([&] { table[0] -= 4 * words - objects; });  // the rows' padding
}

}  // namespace ccc::detail
