// The portable kernel for any pair: any k list, any number of categories, missing values.
#pragma once

#include <ccc/counting/pair_job.hpp>
#include <ccc/counting/portable/count_cells.hpp>
#include <ccc/features/drop_missing.hpp>
#include <ccc/runtime/worker.hpp>

namespace ccc::detail {

/// A table has a row and a column of zeros in front, and an odd stride to spread over banks.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t table_stride(std::int32_t y_cells) { return (y_cells + 1) | 1; }
KOKKOS_INLINE_FUNCTION constexpr std::int64_t table_words(std::int32_t x_cells, std::int32_t y_cells) {
  return std::int64_t{x_cells + 1} * table_stride(y_cells);
}

/// Past these words, one table costs more than a pass over the objects for each candidate, or pair of partitions.
KOKKOS_INLINE_FUNCTION constexpr std::int64_t largest_useful_table(std::int64_t candidates, std::int64_t objects) {
  return 2 * smaller(candidates, largest_dense_table) * objects;
}

/// Words of each part of one worker's slice of the workspace.
struct SliceLayout {
  std::int64_t labels = 0;
  std::int64_t counters = 0;
  std::int64_t dropped = 0;  ///< For each of the two features.
  std::int64_t table = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t words() const {
    return divide_up(labels + counters + 2 * dropped + table, 32) * 32;
  }
};

template <class ScratchPolicy>
struct GeneralPairs {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words =
      ScratchPolicy::is_local ? table_words(LocalScratch<16>::cells, LocalScratch<16>::cells) : 1;
  PairJob job;
  SliceLayout layout;
  std::int32_t* workspace;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    const PairItem pair = job[item];
    if (pair.slot == unwanted) return;
    std::int32_t* labels = workspace + worker.id * layout.words();
    std::int32_t* counters = labels + layout.labels;
    std::int32_t* dropped = counters + layout.counters;
    std::int32_t* table = ScratchPolicy::is_local ? local : dropped + 2 * layout.dropped;

    Feature x = job.x[pair.x];
    Feature y = job.y[pair.y];
    if (layout.dropped != 0) {
      const Feature whole_x = x;
      x = drop_missing(worker, x, y, job.x.objects, dropped);
      y = drop_missing(worker, y, whole_x, job.x.objects, dropped + layout.dropped);
    }
    if (x.partitions == 0 || y.partitions == 0) {
      worker.once([&] { job.out.store(pair.slot, not_a_number, {x.present, 0, 0}); });
      return;
    }

    Maximum best;
    if constexpr (ScratchPolicy::is_local) {
      best = best_by_table(worker, x, y, table, labels);
    } else {
      best = suits_table(x, y) ? best_by_table(worker, x, y, table, labels)
                               : best_by_order(worker, x, y, labels, counters);
    }
    PairDetails details{x.present};
    if (job.out.details != nullptr) {
      details.k_x = reported_k(worker, x, static_cast<std::int32_t>(best.index / y.partitions));
      details.k_y = reported_k(worker, y, static_cast<std::int32_t>(best.index % y.partitions));
    }
    worker.once([&] { job.out.store(pair.slot, best.value, details); });
  }

  [[nodiscard]] KOKKOS_FUNCTION bool suits_table(const Feature& x, const Feature& y) const {
    const std::int64_t useful = largest_useful_table(std::int64_t{x.partitions} * y.partitions, x.present);
    return table_words(x.cells, y.cells) <= smaller(layout.table, useful);
  }

  /// One cell table, whose 2-D prefix sums give every entry of every pair of partitions.
  template <class Worker>
  KOKKOS_FUNCTION Maximum best_by_table(const Worker& worker, const Feature& x, const Feature& y, std::int32_t* table,
                                        std::int32_t* labels) const {
    const std::int32_t stride = table_stride(y.cells);
    worker.each((x.cells + 1) * stride, [&](std::int32_t i) { table[i] = 0; });
    std::int32_t* cells = table + stride + 1;
    if (x.cell_of != nullptr && larger(x.cells, y.cells) <= max_byte_cells) {
      count_cells(worker, x.cell_of, y.cell_of, x.present, cells, stride);
    } else {
      for_each_position(
          worker, y.cells, [&](std::int32_t cell) { return y.starts[cell]; },
          [&](std::int32_t cell, std::int32_t position) { labels[y.object_at(position)] = cell; });
      for_each_position(
          worker, x.cells, [&](std::int32_t cell) { return x.starts[cell]; },
          [&](std::int32_t cell, std::int32_t position) {
            worker.increment(cells + cell * stride + labels[x.object_at(position)]);
          });
    }
    if (x.is_categorical && y.is_categorical) {
      const std::int64_t both = worker.sum(x.cells * stride - 1, [&](std::int32_t i) { return choose_two(cells[i]); });
      return {ari_fraction(x.present, both, together(worker, x, 0), together(worker, y, 0)).value()};
    }
    prefix_sums(worker, cells, x.cells, y.cells, stride);

    return worker.maximum(x.partitions * y.partitions, job.out.details != nullptr, [&](std::int32_t candidate) {
      const std::int32_t x_partition = candidate / y.partitions;
      const std::int32_t y_partition = candidate % y.partitions;
      const std::int32_t y_clusters = y.clusters(y_partition);
      const std::int32_t* y_cuts = y.is_categorical ? nullptr : y.grid.cuts(y_partition);
      std::int64_t squares = 0;
      for (std::int32_t row = 0; row < x.clusters(x_partition); ++row) {
        const std::int32_t* low = table + x.cut(x_partition, row) * stride;
        const std::int32_t* high = table + x.cut(x_partition, row + 1) * stride;
        std::int32_t before = 0;
        for (std::int32_t column = 1; column <= y_clusters; ++column) {
          const std::int32_t cut = y_cuts == nullptr ? column : y_cuts[column];
          const std::int32_t below = high[cut] - low[cut];
          squares += std::int64_t{below - before} * (below - before);
          before = below;
        }
      }
      const std::int64_t both = together_from_squares(squares, x.present);
      return ari_fraction(x.present, both, x.together(x_partition), y.together(y_partition)).value();
    });
  }

  template <class Worker>
  KOKKOS_FUNCTION static void prefix_sums(const Worker& worker, std::int32_t* cells, std::int32_t rows,
                                          std::int32_t columns, std::int32_t stride) {
    // A lone worker adds the row above as it goes, which saves a pass against the grain of memory.
    worker.each(rows, [=](std::int32_t row) {
      std::int32_t* own = cells + row * stride;
      std::int32_t sum = 0;
      for (std::int32_t column = 0; column < columns; ++column) {
        sum += own[column];
        own[column] = Worker::is_solo ? sum + own[column - stride] : sum;
      }
    });
    if (Worker::is_solo) return;
    worker.each(columns, [=](std::int32_t column) {
      std::int32_t sum = 0;
      for (std::int32_t row = 0; row < rows; ++row) cells[row * stride + column] = sum += cells[row * stride + column];
    });
  }

  /// No table: walks each cluster of the narrower feature in sorted order, and tallies the other's labels.
  template <class Worker>
  KOKKOS_FUNCTION static Maximum best_by_order(const Worker& worker, const Feature& x, const Feature& y,
                                               std::int32_t* labels, std::int32_t* counters) {
    const bool walks_x = x.cells <= y.cells;
    Feature walked = y;  // copies, since a choice between references would take both features out of registers
    Feature tallied = x;
    if (walks_x) {
      walked = x;
      tallied = y;
    }
    worker.each(tallied.clusters(tallied.partitions - 1), [&](std::int32_t label) { counters[label] = 0; });
    Maximum best;
    for (std::int32_t outer = 0; outer < tallied.partitions; ++outer) {
      for_each_position(
          worker, tallied.clusters(outer), [&](std::int32_t cluster) { return tallied.cluster_start(outer, cluster); },
          [&](std::int32_t cluster, std::int32_t position) { labels[tallied.object_at(position)] = cluster; });
      const std::int64_t in_tallied = together(worker, tallied, outer);
      for (std::int32_t inner = 0; inner < walked.partitions; ++inner) {
        const std::int64_t in_walked = together(worker, walked, inner);
        const std::int64_t both = together_in_labels(worker, walked, inner, in_walked, labels, counters);
        best.offer(ari_fraction(x.present, both, in_walked, in_tallied).value(),
                   walks_x ? std::int64_t{inner} * y.partitions + outer : std::int64_t{outer} * y.partitions + inner);
      }
    }
    return best;
  }

  /// Of the `pairs` of objects that share a cluster, those that share a label too. Leaves `counters` at zero.
  template <class Worker>
  KOKKOS_FUNCTION static std::int64_t together_in_labels(const Worker& worker, const Feature& feature,
                                                         std::int32_t partition, std::int64_t pairs,
                                                         const std::int32_t* labels, std::int32_t* counters) {
    const auto label_at = [&](std::int32_t position) { return labels[feature.object_at(position)]; };
    // A tally costs a team two barriers, so one of its threads compares the pairs of a small cluster.
    constexpr std::int32_t largest_compared = Worker::is_solo ? 1 : 32;
    std::int64_t both = 0;
    if constexpr (!Worker::is_solo) {
      both = worker.sum(feature.clusters(partition), [&](std::int32_t cluster) {
        const std::int32_t start = feature.cluster_start(partition, cluster);
        const std::int32_t size = feature.cluster_size(partition, cluster);
        std::int32_t equal = 0;
        for (std::int32_t i = 1; i < size && size <= largest_compared; ++i) {
          const std::int32_t label = label_at(start + i);
          for (std::int32_t j = 0; j < i; ++j) equal += label_at(start + j) == label ? 1 : 0;
        }
        return equal;
      });
      pairs = worker.sum(feature.clusters(partition), [&](std::int32_t cluster) {
        const std::int32_t size = feature.cluster_size(partition, cluster);
        return size > largest_compared ? choose_two(size) : 0;
      });
    }
    for (std::int32_t cluster = 0; pairs > 0; ++cluster) {
      const std::int32_t start = feature.cluster_start(partition, cluster);
      const std::int32_t size = feature.cluster_size(partition, cluster);
      if (size <= largest_compared) continue;
      pairs -= choose_two(size);
      both += worker.sum(size, [&](std::int32_t i) { return worker.increment(counters + label_at(start + i)); });
      worker.each(size, [&](std::int32_t i) { counters[label_at(start + i)] = 0; });
    }
    return both;
  }

  template <class Worker>
  KOKKOS_FUNCTION static std::int64_t together(const Worker& worker, const Feature& feature, std::int32_t partition) {
    return worker.sum(feature.clusters(partition),
                      [&](std::int32_t cluster) { return choose_two(feature.cluster_size(partition, cluster)); });
  }

  template <class Worker>
  KOKKOS_FUNCTION static std::int32_t reported_k(const Worker& worker, const Feature& feature, std::int32_t partition) {
    if (!feature.is_categorical) return feature.grid.k(partition);
    return static_cast<std::int32_t>(worker.sum(
        feature.cells, [&](std::int32_t category) { return feature.cluster_size(0, category) > 0 ? 1 : 0; }));
  }
};

/// Pairs with a constant or nearly empty feature: NaN, without counting.
struct UndefinedPairs {
  PairJob job;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t item = first; item < last; ++item) {
      const PairItem pair = job[item];
      if (pair.slot == unwanted) continue;
      job.out.store(pair.slot, not_a_number, {job.out.details == nullptr ? 0 : common_objects(pair), 0, 0});
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t common_objects(const PairItem& pair) const {
    const Feature x = job.x[pair.x];
    const Feature y = job.y[pair.y];
    if (larger(x.present, y.present) == job.x.objects) return smaller(x.present, y.present);
    std::int32_t common = 0;
    for (std::int32_t i = 0; i < x.present; ++i) common += y.cell_of[x.object_at(i)] != missing_cell ? 1 : 0;
    return common;
  }
};

}  // namespace ccc::detail
