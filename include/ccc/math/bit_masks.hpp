// Masks with a bit for each object. They lie step by step, so that a step of neighbouring masks is one load.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

namespace ccc::detail::masks {

inline constexpr std::int32_t step_objects = 256;
inline constexpr std::int32_t step_words = step_objects / 32;
inline constexpr std::int32_t tile_masks = 64;  ///< A product takes whole tiles.

/// One step of one mask.
struct alignas(32) Step {
  std::uint32_t words[step_words];
};

/// A word with this many of its lowest bits set, or with none or all.
KOKKOS_INLINE_FUNCTION std::uint32_t low_bits(std::int32_t count) {
  return count >= 32 ? ~0U : (1U << larger(count, 0)) - 1;
}

}  // namespace ccc::detail::masks
