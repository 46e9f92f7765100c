// The memory for p-values.
#pragma once

#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/features/outline.hpp>
#include <ccc/math/random.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/significance/patterns.hpp>

namespace ccc::detail {

/// What decides the size of one pair's patterns and nulls.
struct TestSize {
  std::int64_t objects;
  std::int64_t cells;  ///< Of the widest feature.
  std::int64_t grid_cells;
  std::int64_t partitions;
  std::int64_t clusters;
  std::int64_t groups;
  bool has_gaps;
  bool has_sparse;

  [[nodiscard]] std::int64_t row_words() const { return cells + 3; }
  [[nodiscard]] SliceLayout dropping_slice() const { return least_slice(objects, cells, grid_cells, true, has_sparse); }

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

}  // namespace ccc::detail
