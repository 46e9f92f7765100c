// Every tuned number. None changes a bit of a result.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ccc::detail {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

struct Tuning {
  std::int64_t block_pairs;          ///< Pairs computed between two consumptions of results.
  std::int64_t tested_block_pairs;   ///< The same where each pair may have a null of its own.
  std::int64_t run_length;           ///< Consecutive elements for one work item of a flat kernel.
  std::int64_t merge_run_length;     ///< Outputs for one search along a merge path.
  std::int64_t sort_entries;         ///< Values ranked in one batch.
  std::int64_t null_values;          ///< Permuted coefficients evaluated and sorted in one batch.
  std::size_t shuffle_bytes;         ///< Shuffles held at once.
  std::size_t workspace_bytes;       ///< Counting scratch, for each host thread or for a whole device.
  std::size_t mask_bytes;            ///< The part of it that the mask path uses.
  std::size_t thread_scratch_bytes;  ///< Of all threads that each take a feature or a pair.
  std::int64_t panel_rows;           ///< Vectors along each side of a panel of products,
  std::int64_t panel_columns;        ///< which stays in the cache.
  std::int64_t memo_slots;           ///< Of evidence, for each host thread or for a whole device.
};

inline constexpr Tuning host_tuning{
    .block_pairs = 1 << 23,  // 160 rows of 50,000 features, enough to repay packing a SIMD tile
    .tested_block_pairs = 1 << 22,
    .run_length = 1 << 12,
    .merge_run_length = 1 << 14,
    .sort_entries = 1 << 17,
    .null_values = 1 << 22,
    .shuffle_bytes = 16 * mebibyte,
    .workspace_bytes = 64 * mebibyte,
    .mask_bytes = 32 * mebibyte,
    .thread_scratch_bytes = 4096 * mebibyte,
    .panel_rows = 1024,
    .panel_columns = 512,
    .memo_slots = 1 << 14,
};

inline constexpr Tuning device_tuning{
    .block_pairs = 1 << 24,
    .tested_block_pairs = 1 << 24,
    .run_length = 1,
    .merge_run_length = 4,
    .sort_entries = 1 << 22,
    .null_values = 1 << 26,
    .shuffle_bytes = 256 * mebibyte,
    .workspace_bytes = 2048 * mebibyte,
    .mask_bytes = 512 * mebibyte,
    .thread_scratch_bytes = 2048 * mebibyte,
    .panel_rows = 4096,
    .panel_columns = 16384,
    .memo_slots = 1 << 22,
};

inline constexpr std::int64_t objects_per_step =
    16;  // of a worker that mostly waits for the one thread that adds up rows
inline constexpr std::int64_t least_objects_to_keep_products = 4096;  // under these a CPU recomputes them faster
inline constexpr std::int64_t staging_entries = 1 << 19;  // one pinned buffer of input on its way to a device
inline constexpr std::int64_t block_row_multiple = 32;    // a tile of the tensor path
inline constexpr std::int64_t device_block_growth = 4;    // where no block goes to the host, which must pin its memory
inline constexpr std::int64_t selection_candidates = 1 << 20;
inline constexpr std::size_t parts_of_spare = 16;  // of a selection's budget: one is for bounds, and four for survivors
inline constexpr std::size_t parts_for_selected = 11;
inline constexpr std::int64_t least_counted_run = 128;  // of pairs, for each atomic addition
inline constexpr double hoped_share = 0.2;  // a first block is filtered for five times the top that chance would give
inline constexpr std::int64_t pairs_per_described = 64;  // a listed pair costs about as much as so many in rows
inline constexpr std::int64_t detailed_blocks = 8;  // a block's own triangle is computed both ways round for details
inline constexpr std::int64_t least_detailed_rows = 256;
inline constexpr std::int64_t pairs_per_sampled = 1024;  // for the p-value up to which an FDR level keeps pairs
inline constexpr std::int64_t least_sample = 1024;
inline constexpr std::int64_t most_sample = 1 << 18;
inline constexpr std::int64_t sampled_draws = 4096;
inline constexpr std::size_t device_evidence_bytes = 256 * mebibyte;  // scratch for exact tails
inline constexpr std::int64_t pairs_per_untied_profile = 16;
inline constexpr std::size_t null_cache_bytes = 4096 * mebibyte;
inline constexpr std::int64_t most_shared_gaps = 32;      // rarer ones hold too few of the pairs to matter
inline constexpr std::int32_t few_cuts = 8;               // features with no more may take another path than the rest
inline constexpr std::int64_t most_ranking_threads = 16;  // that each add to a batch
inline constexpr std::int64_t device_transposition_shares = 1024;  // each has a counter for every feature
inline constexpr std::int64_t largest_dense_table = 1 << 20;
inline constexpr std::int32_t simd_rows_per_item = 256;
inline constexpr std::int32_t simd_max_cells = 512;
inline constexpr std::int64_t simd_stretch_bytes = 4 * mebibyte;  // codes past 6 MB cost three times as much
inline constexpr std::int64_t simd_band_bytes = 32 * mebibyte;    // tables of the rows that share a span's codes
inline constexpr std::uint32_t simd_cached_code_bytes = 2 * mebibyte;
inline constexpr int simd_tile_cuts = 32;  // lanes with fewer cuts share a tile with others
inline constexpr int simd_tile_partitions = 288;
inline constexpr int simd_fixed_clusters = 40;             // from so many of 54, constant cuts beat skipping the rest
inline constexpr std::int32_t product_cached_words = 512;  // of a square's vectors: 256 kB
inline constexpr std::int64_t pairs_per_dot = 16;  // one by one, a correlation costs as much as so many in a product
inline constexpr std::int64_t local_gap_words = 1400;  // four workers' scratch stays under 48 KB
inline constexpr std::int64_t tensor_row_tiles = 128;  // their bits stay in the L2 cache
inline constexpr std::int64_t tensor_column_tiles = 4096;
inline constexpr int tensor_groups = 3;                 // in a block: as many as the registers hold
inline constexpr int long_tensor_groups = 2;            // which also hold the masks that they load ahead
inline constexpr std::int32_t tensor_block_rows = 256;  // more would leave the device idle at the end of a launch
inline constexpr double tensor_group_gain = 0.55;
inline constexpr double tensor_tiles_to_fill = 4000;  // of a square panel, half are wanted
inline constexpr double nanoseconds_between_polls = 2e8;
inline constexpr double device_speed_in_host_threads = 300;  // on the low side, so that polls come early

inline constexpr std::int32_t long_item_steps = 8192;  // from here on a large team pays
inline constexpr std::int32_t small_team = 64;
inline constexpr std::int32_t large_team = 256;
inline constexpr std::int32_t lane_workers_per_team = 4;
inline constexpr std::int64_t runs_per_host_worker = 16;  // so that all finish at about the same time
inline constexpr std::int64_t longest_host_run = 256;
inline constexpr std::int64_t host_evidence_run = 64;
inline constexpr std::int64_t longest_gap_run = 64;  // of half vectors of pairs
inline constexpr std::int64_t longest_draw_run = 8;  // and of draws
inline constexpr std::int64_t longest_insertion_sort = 32;
inline constexpr std::int64_t most_tally_copies = 64;
inline constexpr std::int64_t most_tally_counters = 1 << 20;
inline constexpr std::int64_t tally_download_bins = 1 << 16;
inline constexpr std::int32_t remembered_refits = 512;  // of tie-free features, on each CPU thread
inline constexpr std::int32_t simd_prefetched_objects = 2048;
inline constexpr std::size_t upload_stage_bytes = 32 * mebibyte;
inline constexpr double nanoseconds_per_p_value = 20;
inline constexpr double nanoseconds_per_undefined_pair = 20;

/// What a pair costs on a counting path, in nanoseconds: on one CPU thread, or on a whole H100. Fitted to the
/// benchmarks' sweeps.
struct PairCosts {
  double pair = 0;
  double object = 0;
  double entry = 0;  ///< Of the table of cells.
  double term = 0;   ///< An entry of the table of a pair of partitions.
};

inline constexpr PairCosts host_table_costs{.pair = 50, .object = 0.6, .entry = 0.4, .term = 0.4};
inline constexpr PairCosts avx512_costs{.pair = 3, .object = 0.002, .entry = 0.015, .term = 0.02};
inline constexpr PairCosts avx512_gap_costs{.pair = 200, .object = 1};
inline constexpr PairCosts host_mask_costs{.pair = 30, .object = 0.03, .entry = 1, .term = 1.2};
inline constexpr PairCosts device_mask_costs{.pair = 0.1, .object = 1e-5, .entry = 0.004, .term = 0.003};
inline constexpr PairCosts tensor_mask_costs{.pair = 0.1, .object = 6e-7, .entry = 0.004, .term = 0.003};
inline constexpr PairCosts null_costs{.pair = 4, .object = 0.7, .entry = 0.05, .term = 0.03};  // of one draw
inline constexpr double correlating_nanoseconds = 10;                                          // for each object
inline constexpr double adjusting_nanoseconds = 80;      // for each object, or row of a design
inline constexpr double adjusted_pair_nanoseconds = 20;  // for each step of the masks, and each column of the design
inline constexpr int agreement_lanes = 8;
inline constexpr std::int64_t walked_features_per_item = 32;
inline constexpr std::int64_t groups_in_a_full_block = 4;   // where each group's coefficients are kept
inline constexpr double evidence_nanoseconds = 2000;        // of a pair with many ties
inline constexpr double counting_share_of_selection = 0.8;  // of a block's time, for the progress that is reported
inline constexpr double counting_share_of_tests = 0.1;
inline constexpr std::int64_t wide_null_entries_per_object = 8;
inline constexpr std::int64_t host_band_entries = 1 << 15;        // their table stays in the L2 cache
inline constexpr std::int64_t host_band_entries_per_object = 16;  // or filling it would cost more than summing it
inline constexpr std::int64_t device_band_entries = 1 << 17;
inline constexpr std::int64_t device_band_entries_per_object = 128;
inline constexpr std::int32_t few_drawn_spans = 4;  // with more, constant cuts beat skipping the empty ones
inline constexpr std::int32_t draw_tiles_per_item = 4;
inline constexpr std::int32_t device_row_run = 64;
inline constexpr std::int64_t host_growing_shuffles = 256;  // for each thread
inline constexpr std::int64_t host_band_nulls = 4096;
inline constexpr std::int64_t first_round_draws = 32;
inline constexpr std::size_t kept_pattern_bytes = 16 * mebibyte;
inline constexpr std::int64_t least_fill_draws = 64;  // of each null in a batch
inline constexpr std::int64_t least_sorted_draws = 256;
inline constexpr std::int64_t pairs_to_repay_sorting = 16;  // for each null
inline constexpr std::int64_t most_pending_pairs = 1 << 16;
inline constexpr std::int64_t most_records = 1 << 17;
inline constexpr double host_mask_packing = 3;  // for each object of a feature
inline constexpr double device_mask_packing = 0.01;
inline constexpr double device_mask_batch_nanoseconds = 1e5;
inline constexpr double device_dropping_nanoseconds = 0.01;  // for each object of a pair with gaps
inline constexpr double device_moving_nanoseconds = 0.0075;  // the same, where only the cuts move
inline constexpr double device_expanding_nanoseconds = 0.02;
inline constexpr PairCosts device_fixed_costs{.pair = 1.45, .object = 0.0004};
inline constexpr PairCosts device_local_costs{.pair = 1.5, .object = 0.00045, .term = 0.006};
inline constexpr PairCosts device_global_costs{.pair = 2, .object = 0.001, .term = 0.013};
inline constexpr double fixed_grid_gain = 0.9;              // over cuts that are data
inline constexpr double global_scratch_penalty = 1.1;       // on a CPU
inline constexpr double dropping_nanoseconds = 6;           // for each object of a pair with gaps
inline constexpr double walking_nanoseconds = 3;            // for each object and pair of partitions, without a table
inline constexpr double simd_long_penalty = 1.7;            // on counting, where tables have 32 bits
inline constexpr double simd_width_exponent = 0.8;          // half the lanes cost less than twice as much
inline constexpr double tensor_twin_nanoseconds = 0.00085;  // for a twin of x against one of y
inline constexpr double tensor_step_nanoseconds = 0.0003;   // and for each of their steps
inline constexpr double tensor_cached_steps = 64;           // past these the masks leave the caches

}  // namespace ccc::detail
