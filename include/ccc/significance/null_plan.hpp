// The memory for nulls.
#pragma once

#include <ccc/features/feature_table.hpp>

namespace ccc::detail {

inline constexpr std::int64_t sparsest_rectangle = 8;
inline constexpr std::int64_t lookup_bytes_per_null = 4 * sparsest_rectangle;

inline std::size_t book_entry_bytes(std::int64_t cells) { return 4 * cells + 112; }

/// Bytes for one pattern of a batch, with one copy and one order of its objects.
inline std::int64_t shuffled_pattern_bytes(std::int64_t objects, std::int64_t cells, std::int64_t partitions) {
  return pitch_for(objects) + 4 * objects + 4 * (cells + 2) + 8 * partitions + std::int64_t{sizeof(FeatureInfo)};
}

struct NullPlan {
  std::size_t shuffle_bytes = 0;
  std::int64_t null_values = 0;    ///< In one batch. As many again are needed to sort them.
  std::int64_t cached_values = 0;  ///< Kept for later blocks.
  std::int64_t block_nulls = 0;    ///< That the host can keep track of for one block, and again in the cache.
};

}  // namespace ccc::detail
