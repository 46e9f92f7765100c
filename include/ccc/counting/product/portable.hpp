// The matrix product on any worker.
#pragma once

#include <ccc/counting/product/operand.hpp>
#include <ccc/runtime/launch_workers.hpp>

namespace ccc::detail {

/// An item is a square of results. Step by step its vectors are staged in local scratch, and each of a team's threads
/// adds to a small patch that stays in its registers.
template <class Word>
struct MultiplySquares {
  using Sum = typename ProductTypes<Word>::Sum;
  static constexpr int patch = 4;
  static constexpr int across = product_square / patch;
  static constexpr int patches = across * across;       ///< A team must have as many threads.
  static constexpr int pitch = 2 * product_square + 2;  ///< Spreads a step's words over the banks.
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = product_step * pitch * sizeof(Word) / sizeof(std::int32_t);

  Product<Word> of;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    const auto row = static_cast<std::int32_t>(item / of.column_squares() * product_square);
    const auto column = static_cast<std::int32_t>(item % of.column_squares() * product_square);
    auto* staged = reinterpret_cast<Word*>(local);
    Sum sums[Worker::is_solo ? patches : 1][patch][patch] = {};
    for (std::int32_t first = 0; first < of.x.length; first += product_step) {
      worker.each(product_square * product_step, [&](std::int32_t i) {
        const std::int32_t vector = i / product_step;
        const std::int32_t word = first + i % product_step;
        Word* to = staged + i % product_step * pitch + vector;
        to[0] = word < of.x.length ? of.x.at(row + vector, word) : 0;
        to[product_square] = word < of.x.length ? of.y.at(column + vector, word) : 0;
      });
      worker.each(patches, [&](std::int32_t own) { add_step(staged, own, sums[Worker::is_solo ? own : 0]); });
    }
    worker.each(patches, [&](std::int32_t own) {
      for (int i = 0; i < patch; ++i) {
        auto* out = of.out + (row + own / across + i * across) * of.stride + column + own % across;
        for (int j = 0; j < patch; ++j)
          out[j * across] = static_cast<typename ProductTypes<Word>::Result>((of.adds ? out[j * across] : 0.0) +
                                                                             sums[Worker::is_solo ? own : 0][i][j]);
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_step(const Word* staged, std::int32_t own, Sum (&sums)[patch][patch]) {
    for (int word = 0; word < product_step; ++word) {
      const Word* x = staged + word * pitch + own / across;
      const Word* y = staged + word * pitch + product_square + own % across;
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) {
          if constexpr (std::is_same_v<Word, FourBytes>) {
            sums[i][j] = add_byte_products(x[i * across], y[j * across], sums[i][j]);
          } else {
            sums[i][j] += x[i * across] * y[j * across];
          }
        }
      }
    }
  }
};

}  // namespace ccc::detail
