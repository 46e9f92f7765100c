// Counts the objects that each of some masks shares with each of some others.
#pragma once

#include <ccc/math/bit_masks.hpp>
#include <ccc/runtime/intrinsics.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/types/policy.hpp>

namespace ccc::detail::masks {

/// Features that share one outline. Their masks are stored by cut and then by feature.
inline constexpr std::int32_t bundle_features = 32;

struct Operand {
  Step* bits = nullptr;  ///< By step and mask.
  std::int64_t stride = 0;
  std::int32_t masks = 0;  ///< Whole tiles. Those that are not used hold anything.
  std::int32_t used = 0;
  std::int32_t last_bundle = 0;                  ///< Its first mask,
  std::int32_t last_features = bundle_features;  ///< and how many features it has.

  [[nodiscard]] KOKKOS_FUNCTION bool is_padding(std::int64_t mask) const {
    return mask >= used || (mask >= last_bundle && mask % bundle_features >= last_features);
  }
};

struct Product {
  Operand x;
  Operand y;
  std::int32_t* counts;  ///< By mask of x and mask of y.
  std::int64_t stride;
  std::int32_t steps;
  bool adds;  ///< To the counts of earlier steps.
};

/// An item is a small square of masks.
struct MultiplyMasks {
  static constexpr int width = 4;
  Product of;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    // Neighbouring items take neighbouring masks of y, which suits a GPU's loads.
    const std::int32_t spacing = of.y.masks / width;
    const std::int64_t row = item / spacing * width;
    const std::int64_t column = item % spacing;
    bool has_column = false;
    for (int j = 0; j < width; ++j) has_column = has_column || !of.y.is_padding(column + j * spacing);
    if (!has_column || of.x.is_padding(row)) return;
    std::uint32_t sums[width][width] = {};
    for (std::int64_t step = 0; step < of.steps; ++step) {
      Step y[width];
      for (int j = 0; j < width; ++j) y[j] = of.y.bits[step * of.y.stride + column + j * spacing];
      for (int i = 0; i < width; ++i) {
        const Step x = of.x.bits[step * of.x.stride + row + i];
        for (int j = 0; j < width; ++j) {
          for (int word = 0; word < step_words; ++word) sums[i][j] += count_bits(x.words[word] & y[j].words[word]);
        }
      }
    }
    for (int i = 0; i < width; ++i) {
      for (int j = 0; j < width; ++j) {
        std::int32_t& count = of.counts[(row + i) * of.stride + column + j * spacing];
        count = (of.adds ? count : 0) + static_cast<std::int32_t>(sums[i][j]);
      }
    }
  }
};

struct PortableProduct {
  static constexpr Counting counting = Counting::masks;

  template <class Exec>
  static PairCosts costs() {
    return on_host<Exec> ? host_mask_costs : device_mask_costs;
  }

  template <class Exec>
  static void multiply(const Exec& exec, const Product& product) {
    constexpr int square = MultiplyMasks::width * MultiplyMasks::width;
    launch("ccc::coefficients::masks", exec, std::int64_t{product.x.masks} * product.y.masks / square,
           MultiplyMasks{product});
  }
};

}  // namespace ccc::detail::masks
