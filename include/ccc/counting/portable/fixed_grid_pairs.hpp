// The portable path for complete numeric features with k up to 10, whose cuts are known at compile time.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/counting/portable/launch_pairs.hpp>

namespace ccc::detail {

template <class ScratchPolicy>
struct FixedGridPairs {
  static constexpr int max_k = ScratchPolicy::max_k;
  static constexpr int clusters = fixed_clusters_before(max_k + 1);
  static constexpr int most_partitions = max_k - 1;
  static constexpr int twins = (clusters + 1) / 2;
  static constexpr Crew crew = Crew::lanes;
  static constexpr std::int32_t max_objects = 65'535;      // two counts share a word
  static constexpr int stride = ScratchPolicy::cells + 1;  // odd, so that rows and columns both spread over banks
  static constexpr int table_words = ScratchPolicy::cells * stride;
  static constexpr int max_local_words = table_words + (max_k - 1) * 2 * twins;
  PairBatch batch;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* table) const {
    const PairItem pair = batch[item];
    if (pair.slot == unwanted) return;
    const std::int32_t objects = batch.x.objects;
    fill_table(worker, pair, table);

    auto* counts = reinterpret_cast<std::uint32_t*>(table);
    std::uint32_t* squares = counts + table_words;
    worker.each(fixed_cells, [&](std::int32_t y_cell) { merge_x_cells(counts + y_cell); });
    worker.each(twins, [&](std::int32_t row) { square_y_clusters(counts + row * stride, squares + 2 * row); });

    const std::int32_t partitions = batch.x.partitions;
    const Grid& grid = batch.x.grid;
    const std::int64_t* x_together = batch.x.together_of(pair.x);
    const std::int64_t* y_together = batch.y.together_of(pair.y);
    const auto all = static_cast<double>(choose_two(objects));
    const auto ari_of = [&](std::int32_t candidate) {
      const std::int32_t x_partition = candidate / most_partitions;
      const std::int32_t y_partition = candidate % most_partitions;
      if (y_partition >= partitions) return below_every_ari;
      const std::int32_t k_x = grid.k(x_partition);
      const std::uint32_t* own = squares + (grid.k(y_partition) - 2) * 2 * twins + fixed_clusters_before(k_x);
      std::uint32_t sum = 0;
      for (std::int32_t cluster = 0; cluster < k_x; ++cluster) sum += own[cluster];
      const std::int64_t both = together_from_squares(sum, objects);
      if (objects > max_objects_exact_in_double) {
        return ari(objects, both, x_together[x_partition], y_together[y_partition]);
      }
      return ari_fraction(all, to_double(both), to_double(x_together[x_partition]), to_double(y_together[y_partition]))
          .value();
    };
    const Maximum best = worker.maximum(partitions * most_partitions, batch.out.details != nullptr, ari_of);
    worker.once([&] {
      const auto winner = static_cast<std::int32_t>(best.index);
      batch.out.store(
          pair.slot, best.value,
          {.objects = objects, .k_x = grid.k(winner / most_partitions), .k_y = grid.k(winner % most_partitions)});
    });
  }

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void fill_table(const Worker& worker, const PairItem& pair, std::int32_t* table) const {
    if constexpr (Worker::is_solo) {
      // Ties crowd objects onto one entry, where each increment waits for the last. Four tables shorten that chain.
      if (is_mostly_tied(batch.x, pair.x) && is_mostly_tied(batch.y, pair.y)) {
        alignas(64) std::int32_t parts[4 * table_words] = {};
        count_cells<table_words>(worker, batch.x.cells_of(pair.x), batch.y.cells_of(pair.y), batch.x.objects, parts,
                                 stride);
        worker.each(table_words, [&](std::int32_t i) {
          table[i] = parts[i] + parts[table_words + i] + parts[2 * table_words + i] + parts[3 * table_words + i];
        });
        return;
      }
    }
    worker.each(table_words, [&](std::int32_t i) { table[i] = 0; });
    count_cells(worker, batch.x.cells_of(pair.x), batch.y.cells_of(pair.y), batch.x.objects, table, stride);
  }

  /// Whether a third of all pairs of objects share a cluster even at the largest k.
  KOKKOS_FUNCTION static bool is_mostly_tied(const FeatureTable& features, std::int32_t feature) {
    return 3 * features.together_of(feature)[features.partitions - 1] > choose_two(features.objects);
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

  /// For two clusters of x, sums the squared counts over the clusters of each partition of y.
  KOKKOS_FORCEINLINE_FUNCTION static void square_y_clusters(const std::uint32_t* row, std::uint32_t* squares) {
    std::uint32_t below[fixed_cells + 1];
    accumulate<1>(row, below, std::make_integer_sequence<int, fixed_cells>{});
    std::uint32_t even = 0;
    std::uint32_t odd = 0;
    for_each_fixed_cluster<max_k>([&](auto cluster) {
      using Cluster = decltype(cluster);
      const std::uint32_t counts = below[Cluster::high] - below[Cluster::low];
      even += (counts & 0xffff) * (counts & 0xffff);
      odd += (counts >> 16) * (counts >> 16);
      if (Cluster::high == fixed_cells) {
        squares[(Cluster::k - 2) * 2 * twins] = even;
        squares[(Cluster::k - 2) * 2 * twins + 1] = odd;
        even = odd = 0;
      }
    });
  }

  /// Unrolled, so that `below` stays in registers.
  template <int Step, int... Cell>
  KOKKOS_FORCEINLINE_FUNCTION static void accumulate(const std::uint32_t* counts, std::uint32_t* below,
                                                     std::integer_sequence<int, Cell...>) {
    below[0] = 0;
    ((below[Cell + 1] = below[Cell] + counts[Cell * Step]), ...);
  }
};

template <class Exec, class ScratchPolicy>
class FixedGridPath {
  using Kernel = FixedGridPairs<ScratchPolicy>;

 public:
  static constexpr Counting counting = Counting::portable;
  static constexpr Scratch scratch = Scratch::local;

  FixedGridPath(const Exec& exec, const PairTraits& traits, std::int64_t /*most_bytes*/)
      : exec_(exec), traits_(traits) {}

  [[nodiscard]] bool applies() const {
    return traits_.is_regular && traits_.is_fixed_grid && traits_.objects <= Kernel::max_objects;
  }

  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(traits_.items) * (on_host<Exec> ? fixed_grid_gain * host_pair_nanoseconds(traits_, true)
                                                               : traits_.nanoseconds(device_fixed_costs));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return 0; }

  void run(const PairBatch& batch, char* /*workspace*/, Progress& progress) const {
    const Workers workers{.count = exec_.concurrency(), .local_words = Kernel::max_local_words};
    launch_pairs<ScratchPolicy>(exec_, workers, traits_, Kernel{batch}, progress);
  }

 private:
  Exec exec_;
  PairTraits traits_;
};

}  // namespace ccc::detail
