// What changes only time and memory, and every tuned number. No policy changes a bit of a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ccc {

/// Where the portable kernels keep a pair's cell table.
enum class Scratch {
  automatic,  ///< Local where the table fits, global elsewhere.
  local,      ///< Thread-private or level-0 memory: k up to 16, and up to 80 categories.
  global,     ///< Slices of a bounded workspace: any k and any number of categories.
};

/// How pairs of complete numeric features are counted. Other pairs take the portable kernels.
enum class Counting {
  automatic,  ///< The fastest path for the job, or `portable` when a scratch is forced.
  portable,   ///< The Kokkos kernels, on any execution space.
  simd128,    ///< 128-bit vectors, on any processor.
  avx2,
  avx512,
  tensor,  ///< One-bit tensor-core products on CUDA, for k up to 64 and 13,777 objects.
};

inline constexpr std::string_view name(Counting counting) {
  switch (counting) {
    case Counting::portable: return "portable";
    case Counting::simd128: return "simd128";
    case Counting::avx2: return "avx2";
    case Counting::avx512: return "avx512";
    case Counting::tensor: return "tensor";
    case Counting::automatic: break;
  }
  return "automatic";
}

struct Policy {
  Scratch scratch = Scratch::automatic;
  Counting counting = Counting::automatic;
  /// Bytes that a call may hold in the execution space's memory, with its feature sets and without
  /// the caller's Views. 0 takes the budget from what is free.
  std::size_t memory_budget = 0;
  /// The same for host memory. On a CPU the two are one memory, and the smaller budget applies.
  std::size_t host_memory_budget = 0;
  /// Called on the caller's thread with the fraction done. Returning false throws `Cancelled`.
  std::function<bool(double)> progress{};
};

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("ccc: cancelled by the progress callback") {}
};

/// A job, or the pairs that it selects, cannot fit the memory budget.
class OverBudget : public std::runtime_error {
 public:
  OverBudget(const std::string& what, std::size_t needed, std::size_t allowed, const std::string& way_out)
      : std::runtime_error("ccc: " + what + " needs at least " + std::to_string(needed) + " bytes, and " +
                           std::to_string(allowed) + " are allowed: " + way_out),
        needed_(needed),
        allowed_(allowed) {}

  [[nodiscard]] std::size_t needed() const { return needed_; }
  [[nodiscard]] std::size_t allowed() const { return allowed_; }

 private:
  std::size_t needed_;
  std::size_t allowed_;
};

namespace detail {

/// Cells of the partitions for k = 2..MaxK.
template <int MaxK>
requires(MaxK == 10 || MaxK == 16) struct LocalScratch {
  static constexpr bool is_local = true;
  static constexpr int max_k = MaxK;
  static constexpr int cells = MaxK == 10 ? 32 : 80;
};

struct GlobalScratch {
  static constexpr bool is_local = false;
};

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

}  // namespace detail
}  // namespace ccc
