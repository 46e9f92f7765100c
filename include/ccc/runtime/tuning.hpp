// Every tuned number. None changes a bit of a result.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ccc::detail {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

struct Tuning {
  std::int64_t block_pairs;         ///< Pairs computed between two consumptions of results.
  std::int64_t listed_block_pairs;  ///< The same where the host finds the null of each pair.
  std::int64_t run_length;          ///< Consecutive elements for one work item of a flat kernel.
  std::int64_t merge_run_length;    ///< Outputs for one search along a merge path.
  std::int64_t sort_entries;        ///< Values ranked in one batch.
  std::int64_t null_values;         ///< Permuted coefficients evaluated and sorted in one batch.
  std::size_t shuffle_bytes;        ///< Shuffled features held at once.
  std::size_t workspace_bytes;      ///< Counting scratch, for each host thread or for a whole device.
};

inline constexpr Tuning host_tuning{
    .block_pairs = 1 << 23,  // 160 rows of 50,000 features, enough to repay packing a SIMD tile
    .listed_block_pairs = 1 << 19,
    .run_length = 1 << 12,
    .merge_run_length = 1 << 14,
    .sort_entries = 1 << 17,
    .null_values = 1 << 22,
    .shuffle_bytes = 16 * mebibyte,
    .workspace_bytes = 64 * mebibyte,
};

inline constexpr Tuning device_tuning{
    .block_pairs = 1 << 24,
    .listed_block_pairs = 1 << 20,
    .run_length = 1,
    .merge_run_length = 4,
    .sort_entries = 1 << 22,
    .null_values = 1 << 25,
    .shuffle_bytes = 256 * mebibyte,
    .workspace_bytes = 256 * mebibyte,
};

inline constexpr std::int64_t staging_entries = 1 << 19;  // one pinned buffer of input on its way to a device
inline constexpr std::int64_t block_row_multiple = 16;    // a tile of the tensor path
inline constexpr std::int64_t selection_candidates = 1 << 18;
inline constexpr std::size_t null_cache_bytes = 4096 * mebibyte;
inline constexpr std::int64_t most_block_nulls = 1 << 20;
inline constexpr std::int64_t largest_dense_table = 1 << 20;
inline constexpr std::int32_t simd_rows_per_item = 256;
inline constexpr std::int32_t simd_max_cells = 512;
inline constexpr std::int64_t simd_span_bytes = 4 * mebibyte;  // codes past 6 MB cost three times as much
inline constexpr int simd_band_rows = 64;
inline constexpr std::int64_t tensor_row_tiles = 128;  // their bits stay in the L2 cache
inline constexpr std::int64_t tensor_column_tiles = 4096;
inline constexpr double tensor_tiles_to_fill = 4000;  // of a square panel, half are wanted
inline constexpr double nanoseconds_between_polls = 2e8;
inline constexpr std::int64_t steps_between_polls = 1 << 16;  // of a few nanoseconds each
inline constexpr double device_speed_in_host_threads = 300;   // on the low side, so that polls come early

inline constexpr std::int32_t long_item_steps = 8192;  // from here on a large team pays
inline constexpr std::int32_t small_team = 64;
inline constexpr std::int32_t large_team = 256;
inline constexpr double nanoseconds_per_p_value = 20;
inline constexpr double nanoseconds_per_undefined_pair = 20;

/// What a pair costs on a counting path, in nanoseconds: on one CPU thread, or on a whole H100. Fitted to the
/// benchmarks' sweeps.
struct PairCosts {
  double pair = 0;
  double object = 0;  ///< On the SIMD path, for each cell of y too.
  double entry = 0;   ///< Of the table of cells.
  double term = 0;    ///< An entry of the table of a pair of partitions.
};

inline constexpr PairCosts host_table_costs{.pair = 50, .object = 0.6, .entry = 0.4, .term = 0.4};
inline constexpr PairCosts avx512_costs{.object = 0.003, .entry = 0.03, .term = 0.04};
inline constexpr PairCosts device_fixed_costs{.pair = 1.45, .object = 0.0004};
inline constexpr PairCosts device_local_costs{.pair = 1.5, .object = 0.001, .term = 0.006};
inline constexpr PairCosts device_global_costs{.pair = 2, .object = 0.001, .term = 0.013};
inline constexpr double fixed_grid_gain = 0.9;              // over cuts that are data
inline constexpr double global_scratch_penalty = 1.1;       // on a CPU
inline constexpr double dropping_nanoseconds = 6;           // for each object of a pair with gaps
inline constexpr double walking_nanoseconds = 3;            // for each object and pair of partitions, without a table
inline constexpr double simd_long_penalty = 1.7;            // on counting, where tables have 32 bits
inline constexpr double simd_width_exponent = 0.8;          // half the lanes cost less than twice as much
inline constexpr double simd_packing_in_rows = 16;          // packing a tile costs as much as counting so many rows
inline constexpr double tensor_twin_nanoseconds = 0.00085;  // for a twin of x against one of y
inline constexpr double tensor_step_nanoseconds = 0.0003;   // and for each of their steps
inline constexpr double tensor_cached_steps = 64;           // past these the masks leave the caches

}  // namespace ccc::detail
