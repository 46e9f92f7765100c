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

/// Where the sums of squares lie: a row for each k of y, and in it an entry for every `Together` clusters of each k of
/// x.
template <int MaxK, int Together>
struct SquaresLayout {
  static constexpr int together = Together;
  KOKKOS_FUNCTION static constexpr int entries_of(int k) { return (k + Together - 1) / Together; }
  KOKKOS_FUNCTION static constexpr int entries_before(int k) {
    return Together == 1 ? fixed_clusters_before(k) : k * k / 4 - 1;
  }
  static constexpr int entries = entries_before(MaxK + 1);
  static constexpr int stride = Together == 1 ? (entries + 7) / 8 * 8 : entries | 1;  // whole vectors, or all banks
  static constexpr int twins = (entries * Together + 1) / 2;                          // words of two 16-bit counts

  /// Of a cluster's count, in half words.
  template <class Cluster>
  static constexpr int place = Together* entries_before(Cluster::k) + Cluster::index -
                               fixed_clusters_before(Cluster::k);
};

/// The table has `table_words`, and finishing it takes `words`.
template <class ScratchPolicy>
struct FixedTable {
  static constexpr int max_k = ScratchPolicy::max_k;
  using ByCluster = SquaresLayout<max_k, 1>;
  using ByTwin = SquaresLayout<max_k, 2>;
  static constexpr int most_partitions = max_k - 1;
  static constexpr std::int32_t max_objects = 65'535;      // two counts share a word
  static constexpr int stride = ScratchPolicy::cells + 1;  // odd, so that rows and columns both spread over banks
  static constexpr int table_words = ScratchPolicy::cells * stride;
  static constexpr int words = table_words + most_partitions * ByCluster::stride;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION static void clear(const Worker& worker, std::int32_t* table) {
    if constexpr (Worker::is_solo) {
      memset(table, 0, table_words * sizeof *table);
    } else {
      worker.each(fixed_cells,
                  [&](std::int32_t lane) { unrolled<stride>([&](int i) { table[i * fixed_cells + lane] = 0; }); });
    }
  }

  template <class Worker>
  CCC_FLAT_FUNCTION static void finish(const Worker& worker, std::int32_t* table, const Margins& margins,
                                       const Grid& grid, const Output& out, std::int64_t slot) {
    constexpr bool in_vectors = Worker::is_solo && std::endian::native == std::endian::little;
    using Layout = std::conditional_t<in_vectors, ByCluster, ByTwin>;
    auto* counts = reinterpret_cast<std::uint32_t*>(table);
    std::uint32_t* squares = counts + table_words;
    worker.each(fixed_cells, [&](std::int32_t y_cell) { merge_x_cells<Layout>(counts + y_cell); });
    if constexpr (in_vectors) {
      // With the clusters side by side, a CPU's compiler gives each a vector lane.
      std::uint16_t turned[fixed_cells * Layout::stride];
      for (std::int32_t cell = 0; cell < fixed_cells; ++cell) {
        std::uint16_t* own = turned + cell * Layout::stride;
        unrolled<Layout::twins>([&](int row) { memcpy(own + 2 * row, counts + row * stride + cell, sizeof *counts); });
        for (int i = 2 * Layout::twins; i < Layout::stride; ++i) own[i] = 0;
      }
      worker.each(Layout::stride,
                  [&](std::int32_t i) { square_y_clusters<Layout, Layout::stride>(turned + i, squares + i); });
      worker.each(most_partitions, [&](std::int32_t row) { sum_by_k(squares + row * Layout::stride); });
    } else {
      worker.each(Layout::twins,
                  [&](std::int32_t row) { square_y_clusters<Layout, 1>(counts + row * stride, squares + row); });
    }

    const std::int32_t objects = margins.objects;
    const std::int32_t partitions = margins.partitions;
    const auto all = static_cast<double>(choose_two(objects));
    const auto ari_of = [&](std::int32_t x_partition, std::int32_t y_partition) {
      const std::int32_t k_x = grid.k(x_partition);
      const std::uint32_t* row = squares + (grid.k(y_partition) - 2) * Layout::stride;
      const std::uint32_t sum = in_vectors ? row[k_x - 2] : sum_twins(row, k_x);
      const std::int64_t both = together_from_squares(sum, objects);
      if (objects > max_objects_exact_in_double) {
        return ari(objects, both, margins.x_together[x_partition], margins.y_together[y_partition]);
      }
      return ari_fraction(all, to_double(both), to_double(margins.x_together[x_partition]),
                          to_double(margins.y_together[y_partition]))
          .value();
    };
    const Maximum best = best_candidate(worker, partitions, out.details != nullptr, ari_of);
    worker.once([&] {
      const auto winner = static_cast<std::int32_t>(best.index);
      out.store(slot, best.value,
                {.objects = objects, .k_x = grid.k(winner / most_partitions), .k_y = grid.k(winner % most_partitions)});
    });
  }

  /// Its index is the partition of x times `most_partitions`, plus that of y.
  template <class Worker, class Ari>
  KOKKOS_FORCEINLINE_FUNCTION static Maximum best_candidate(const Worker& worker, std::int32_t partitions,
                                                            bool with_index, const Ari& ari_of) {
    if constexpr (Worker::is_solo) {
      Maximum best;
      for (std::int32_t x = 0; x < partitions; ++x) {
        const Maximum own = worker.maximum(partitions, with_index, [&](std::int32_t y) { return ari_of(x, y); });
        best.index = own.value > best.value ? x * most_partitions + own.index : best.index;
        best.value = larger(best.value, own.value);
      }
      return best;
    } else {
      return worker.maximum(partitions * most_partitions, with_index, [&](std::int32_t candidate) {
        const std::int32_t y = candidate % most_partitions;
        return y < partitions ? ari_of(candidate / most_partitions, y) : below_every_ari;
      });
    }
  }

  /// Turns a column's counts by cell of x into counts by cluster of x, two to a word, in place.
  template <class Layout>
  KOKKOS_FORCEINLINE_FUNCTION static void merge_x_cells(std::uint32_t* column) {
    std::uint32_t below[fixed_cells + 1];
    accumulate<stride>(column, below, std::make_integer_sequence<int, fixed_cells>{});
    std::uint32_t even = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      constexpr int place = Layout::template place<Cluster>;
      constexpr bool has_no_twin = Cluster::high == fixed_cells && (Layout::together == 2 || Cluster::k == max_k);
      const std::uint32_t count = below[Cluster::high] - below[Cluster::low];
      if (place % 2 == 1) column[place / 2 * stride] = even | count << 16;
      if (place % 2 == 0 && has_no_twin) column[place / 2 * stride] = count;
      even = count;
    });
  }

  /// For the one or two clusters of x in a `Word`, sums the squared counts over the clusters of each partition of y.
  template <class Layout, int Step, class Word>
  KOKKOS_FORCEINLINE_FUNCTION static void square_y_clusters(const Word* row, std::uint32_t* squares) {
    Word below[fixed_cells + 1];
    accumulate<Step>(row, below, std::make_integer_sequence<int, fixed_cells>{});
    std::uint32_t sum = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      const std::uint32_t counts = static_cast<Word>(below[Cluster::high] - below[Cluster::low]);
      sum += (counts & 0xffff) * (counts & 0xffff) + (counts >> 16) * (counts >> 16);
      if (Cluster::high == fixed_cells) {
        squares[(Cluster::k - 2) * Layout::stride] = sum;
        sum = 0;
      }
    });
  }

  /// Turns a row's entries by cluster into entries by k, in place.
  KOKKOS_FORCEINLINE_FUNCTION static void sum_by_k(std::uint32_t* row) {
    std::uint32_t sum = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      sum += row[Cluster::index];
      if (Cluster::high == fixed_cells) {
        row[Cluster::k - 2] = sum;
        sum = 0;
      }
    });
  }

  /// Unrolled, since lanes differ in k and would part ways in a loop.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t sum_twins(const std::uint32_t* row, std::int32_t k) {
    const std::uint32_t* entries = row + ByTwin::entries_before(k);
    std::uint32_t sum = 0;
    unrolled<ByTwin::entries_of(max_k)>([&](int i) { sum += i < ByTwin::entries_of(k) ? entries[i] : 0; });
    return sum;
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
