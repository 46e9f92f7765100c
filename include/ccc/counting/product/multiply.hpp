// One tiled matrix product for scores and for fits, on the path that a policy names.
#pragma once

#include <ccc/counting/availability.hpp>
#include <ccc/counting/cuda/tile_product.hpp>
#include <ccc/counting/product/portable.hpp>
#include <ccc/counting/simd/path.hpp>
#include <ccc/runtime/compiled.hpp>

#define CCC_SIMD_BODY "ccc/counting/product/simd.inl"
#include <ccc/counting/simd/each_instruction_set.inl>

namespace ccc::detail {

template <class Exec, class Word>
void multiply_on(const Exec& exec, Counting counting, const Product<Word>& product) {
  if (counting == Counting::automatic) counting = fastest_counting(exec);
  if constexpr (on_host<Exec>) {
    if (simd::runs_here(counting)) {
      return launch(
          ("ccc::product::" + std::string(name(counting))).c_str(), exec, product.squares(),
          [&]([[maybe_unused]] std::int64_t square) { CCC_SIMD_CALL(counting, multiply_square(product, square)); });
    }
  } else if constexpr (tensor::is_compiled_for<Exec> && std::is_same_v<Word, FourBytes>) {
    if (counting == Counting::tensor) return tensor::multiply_bytes(exec, product);
  }
  using Kernel = MultiplySquares<Word>;
  launch_workers("ccc::product::portable", exec,
                 {.count = on_host<Exec> ? exec.concurrency() : product.squares(),
                  .team_size = Kernel::patches,
                  .local_words = Kernel::max_local_words},
                 0, product.squares(), Kernel{product});
}

template <class Exec>
void multiply_bytes(const Exec& exec, Counting counting, const Product<FourBytes>& product) {
  multiply_on(exec, counting, product);
}
CCC_COMPILED(multiply_bytes);

template <class Exec>
void multiply_reals(const Exec& exec, Counting counting, const Product<double>& product) {
  multiply_on(exec, counting, product);
}
CCC_COMPILED(multiply_reals);

/// Packs vectors of floats that lie `stride` apart. An item is a vector, and some of its words.
struct PackReals {
  const float* from;
  std::int64_t stride;
  std::int32_t length;
  Operand<double> to;

  KOKKOS_FUNCTION void operator()(std::int64_t vector, std::int64_t first, std::int64_t last) const {
    for (auto word = static_cast<std::int32_t>(first); word < last; ++word)
      to.at(static_cast<std::uint32_t>(vector), word) =
          vector < to.vectors && word < length ? from[vector * stride + word] : 0;
  }
};

template <class Exec>
void pack_reals(const Exec& exec, const PackReals& pack) {
  launch_rows("ccc::product::pack_reals", exec, whole_squares(pack.to.vectors), pack.to.length, pack);
}

}  // namespace ccc::detail
