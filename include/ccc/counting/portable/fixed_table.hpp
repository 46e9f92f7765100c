// From a table of the fixed grid's cells to a coefficient. The cuts are known at compile time.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/runtime/worker.hpp>

#include <bit>

namespace ccc::detail {

/// What two features bring to their table.
struct Margins {
  std::int32_t objects;
  std::int32_t partitions;
  const std::int64_t* x_together;
  const std::int64_t* y_together;
};

/// The table has `table_words`, and finishing it takes `words`.
template <class ScratchPolicy>
struct FixedTable {
  static constexpr int max_k = ScratchPolicy::max_k;
  static constexpr int clusters = fixed_clusters_before(max_k + 1);
  static constexpr int most_partitions = max_k - 1;
  static constexpr int twins = (clusters + 1) / 2;
  static constexpr std::int32_t max_objects = 65'535;      // two counts share a word
  static constexpr int stride = ScratchPolicy::cells + 1;  // odd, so that rows and columns both spread over banks
  static constexpr int table_words = ScratchPolicy::cells * stride;
  static constexpr int squares_stride = (clusters + 7) / 8 * 8;
  static constexpr int words = table_words + (max_k - 1) * squares_stride;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION static void finish(const Worker& worker, std::int32_t* table, const Margins& margins,
                                                 const Grid& grid, const Output& out, std::int64_t slot) {
    auto* counts = reinterpret_cast<std::uint32_t*>(table);
    std::uint32_t* squares = counts + table_words;
    worker.each(fixed_cells, [&](std::int32_t y_cell) { merge_x_cells(counts + y_cell); });
    if constexpr (Worker::is_solo && std::endian::native == std::endian::little) {
      // With the clusters side by side, a CPU's compiler gives each a vector lane.
      std::uint16_t turned[fixed_cells * squares_stride] = {};
      for (std::int32_t row = 0; row < twins; ++row) {
        for (std::int32_t cell = 0; cell < fixed_cells; ++cell)
          memcpy(turned + cell * squares_stride + 2 * row, counts + row * stride + cell, sizeof(std::uint32_t));
      }
      worker.each(squares_stride, [&](std::int32_t i) { square_y_clusters<squares_stride>(turned + i, squares + i); });
    } else {
      worker.each(twins, [&](std::int32_t row) { square_y_clusters<1>(counts + row * stride, squares + 2 * row); });
    }

    const std::int32_t objects = margins.objects;
    const std::int32_t partitions = margins.partitions;
    const auto all = static_cast<double>(choose_two(objects));
    const auto ari_of = [&](std::int32_t candidate) {
      const std::int32_t x_partition = candidate / most_partitions;
      const std::int32_t y_partition = candidate % most_partitions;
      if (y_partition >= partitions) return below_every_ari;
      const std::int32_t k_x = grid.k(x_partition);
      const std::uint32_t* own = squares + (grid.k(y_partition) - 2) * squares_stride + fixed_clusters_before(k_x);
      std::uint32_t sum = 0;
      for (std::int32_t cluster = 0; cluster < k_x; ++cluster) sum += own[cluster];
      const std::int64_t both = together_from_squares(sum, objects);
      if (objects > max_objects_exact_in_double) {
        return ari(objects, both, margins.x_together[x_partition], margins.y_together[y_partition]);
      }
      return ari_fraction(all, to_double(both), to_double(margins.x_together[x_partition]),
                          to_double(margins.y_together[y_partition]))
          .value();
    };
    const Maximum best = worker.maximum(partitions * most_partitions, out.details != nullptr, ari_of);
    worker.once([&] {
      const auto winner = static_cast<std::int32_t>(best.index);
      out.store(slot, best.value,
                {.objects = objects, .k_x = grid.k(winner / most_partitions), .k_y = grid.k(winner % most_partitions)});
    });
  }

  /// Turns a column's counts by cell of x into counts by cluster of x, two to a word, in place.
  KOKKOS_FORCEINLINE_FUNCTION static void merge_x_cells(std::uint32_t* column) {
    std::uint32_t below[fixed_cells + 1];
    accumulate<stride>(column, below, std::make_integer_sequence<int, fixed_cells>{});
    std::uint32_t even = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      const std::uint32_t count = below[Cluster::high] - below[Cluster::low];
      if (Cluster::index % 2 == 1) column[Cluster::index / 2 * stride] = even | count << 16;
      if (Cluster::index + 1 == clusters && clusters % 2 == 1) column[Cluster::index / 2 * stride] = count;
      even = count;
    });
  }

  /// For the one or two clusters of x in a `Word`, sums the squared counts over the clusters of each partition of y.
  template <int Step, class Word>
  KOKKOS_FORCEINLINE_FUNCTION static void square_y_clusters(const Word* row, std::uint32_t* squares) {
    Word below[fixed_cells + 1];
    accumulate<Step>(row, below, std::make_integer_sequence<int, fixed_cells>{});
    std::uint32_t even = 0;
    std::uint32_t odd = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      const std::uint32_t counts = static_cast<Word>(below[Cluster::high] - below[Cluster::low]);
      even += (counts & 0xffff) * (counts & 0xffff);
      odd += (counts >> 16) * (counts >> 16);
      if (Cluster::high == fixed_cells) {
        squares[(Cluster::k - 2) * squares_stride] = even;
        if (sizeof(Word) > 2) squares[(Cluster::k - 2) * squares_stride + 1] = odd;
        even = odd = 0;
      }
    });
  }

  /// Unrolled, so that `below` stays in registers.
  template <int Step, class Word, int... Cell>
  KOKKOS_FORCEINLINE_FUNCTION static void accumulate(const Word* counts, Word* below,
                                                     std::integer_sequence<int, Cell...>) {
    below[0] = 0;
    ((below[Cell + 1] = below[Cell] + counts[Cell * Step]), ...);
  }
};

}  // namespace ccc::detail
