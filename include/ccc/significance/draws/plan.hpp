// The memory for drawn p-values.
#pragma once

#include <ccc/features/outline.hpp>
#include <ccc/math/random.hpp>
#include <ccc/significance/draws/patterns.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

/// What decides the size of one pair's patterns and nulls.
struct TestSize : PairSize {
  [[nodiscard]] std::int64_t row_words() const { return cells + 3; }

  /// One pending pair's rows.
  [[nodiscard]] Footprint pending_bytes() const {
    return Footprint{4 * (row_words() + 1) + distinct_row_bytes(row_words()), 4 * (row_words() + std::size_t{1})} * 2;
  }

  /// A pattern as kernels read it.
  [[nodiscard]] std::size_t record_bytes() const {
    const std::int64_t outlined = std::min<std::int64_t>(cells, simd_max_cells);
    return 32 + 8 * (partitions + 1) +
           4 * (cells + 1 + outline_words(outlined, partitions + 1, std::max(clusters, outlined)));
  }

  /// A null in a batch, without its patterns.
  static constexpr Footprint drawn_bytes{16, 64};
  [[nodiscard]] std::size_t shuffle_bytes() const { return 4 * objects + sizeof(Shuffle); }
  [[nodiscard]] std::size_t value_bytes() const { return 24; }

  /// A test's state, its null and its spelling.
  [[nodiscard]] std::size_t test_bytes() const { return 8 + 8 * groups; }

  /// A null among those of some tests.
  [[nodiscard]] Footprint null_bytes() const {
    return {distinct_row_bytes(2 * groups) + 12, 56 + 16 * static_cast<std::size_t>(groups)};
  }

  /// For each pair of a block.
  [[nodiscard]] Footprint pair_bytes() const {
    return Footprint{test_bytes(), has_gaps ? 2 * groups * PatternBook::entry_bytes(cells) : 0} + null_bytes();
  }
};

struct TestPlan {
  TestSize size{};
  std::int64_t values = 0;         ///< Draws of all nulls in one batch.
  std::int64_t cached_values = 0;  ///< Kept for later blocks.
  std::int64_t shuffles = 0;       ///< Held at once.
  std::int64_t records = 0;        ///< Patterns in one batch.
  std::int64_t batch_nulls = 0;
  std::int64_t table_bytes = 0;
  std::size_t book_bytes = 0;         ///< Of earlier blocks' patterns.
  std::int64_t pending_pairs = 0;     ///< Whose objects are dropped in one launch,
  std::int64_t dropping_workers = 0;  ///< and by how many workers.
};

/// The memory for p-values, but for what each pair of a block takes.
template <class Exec>
CCC_RARE TestPlan plan_tests(const Exec& exec, const JobSize& job, const PermutationOptions& options,
                             Shares<Exec>& share) {
  constexpr Tuning tuned = tuning<Exec>;
  TestPlan plan{.size = {job.each}};
  TestSize& size = plan.size;
  size.groups = std::max<std::int64_t>(size.groups, 1);
  const std::int64_t draws = options.most_draws();
  const std::int64_t values = std::min(job.pairs, std::int64_t{1} << 32) * draws;
  const std::int64_t threads = on_host<Exec> ? exec.concurrency() : 1;
  // Each feature's pattern, in two books while they are sorted.
  const Footprint per_feature{4, 2 * (24 + 4) + 16};
  const Footprint per_cell{0, (on_host<Exec> ? 2 : 3) * sizeof(std::int32_t)};
  share(1, (per_feature * job.features + per_cell * job.cells) * size.groups + Footprint{64, 0}, 1);

  plan.values = share(16, {size.value_bytes(), 0},
                      std::min(values, std::max(tuned.null_values, options.is_sequential() ? 0 : draws)));
  plan.shuffles = share(
      16, {size.shuffle_bytes(), 0},
      std::min<std::int64_t>(draws, std::max<std::int64_t>(64, threads * tuned.shuffle_bytes / size.shuffle_bytes())));
  plan.batch_nulls =
      share(32, TestSize::drawn_bytes * size.groups, std::min({job.pairs, plan.values, tuned.null_values / 16}));
  const std::int64_t records = std::min({2 * size.groups * plan.batch_nulls, most_records,
                                         (std::int64_t{1} << 30) / static_cast<std::int64_t>(size.record_bytes())});
  plan.records =
      share(32, {on_host<Exec> ? 0 : size.record_bytes(), 2 * size.record_bytes()}, records, 2 * size.groups);
  const std::int64_t walking_bytes =
      4 * (least_slice(size.objects, size.cells, 0, false, false).words() + size.objects + 32);
  plan.table_bytes =
      share(16, {1, 0}, std::max<std::int64_t>(threads * tuned.workspace_bytes, walking_bytes), walking_bytes);
  if (!options.is_sequential())
    plan.cached_values =
        share(16, {sizeof(double), on_host<Exec> ? 0 : 1},
              std::min<std::int64_t>(values + 64 * job.pairs / 4, null_cache_bytes / sizeof(double)), 0);
  if (!size.has_gaps) return plan;
  plan.pending_pairs = share(64, size.pending_bytes(), std::min(job.pairs, most_pending_pairs));
  const std::size_t slice_bytes = 4 * size.dropping_slice().words();
  plan.dropping_workers =
      share(64, {slice_bytes, 0},
            std::min<std::int64_t>({plan.pending_pairs, exec.concurrency(),
                                    static_cast<std::int64_t>(threads * tuned.workspace_bytes / slice_bytes)}));
  plan.book_bytes = share(64, {0, 1}, kept_pattern_bytes, 0);
  return plan;
}

}  // namespace ccc::detail
