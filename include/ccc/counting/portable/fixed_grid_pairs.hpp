// The portable path for dense numeric features with the same objects, and k up to 10.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/counting/portable/fixed_table.hpp>
#include <ccc/counting/portable/launch_pairs.hpp>

namespace ccc::detail {

template <class ScratchPolicy>
struct FixedGridPairs {
  using Table = FixedTable<ScratchPolicy>;
  static constexpr Crew crew = Crew::lanes;
  static constexpr int max_local_words = Table::words;
  PairBatch batch;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* table) const {
    const PairItem pair = batch[item];
    if (pair.slot == unwanted) return;
    fill_table(worker, pair, table);

    const Margins margins{.objects = batch.present,
                          .partitions = batch.partitions,
                          .x_together = batch.x.together_of(pair.x),
                          .y_together = batch.y.together_of(pair.y)};
    Table::finish(worker, table, margins, batch.x.grid, batch.out, pair.slot);
  }

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void fill_table(const Worker& worker, const PairItem& pair, std::int32_t* table) const {
    constexpr int words = Table::table_words;
    constexpr int last_cell = fixed_cells - 1;  // also where the objects that both lack end up
    const std::uint8_t* x = batch.x.cells_of(pair.x);
    const std::uint8_t* y = batch.y.cells_of(pair.y);
    // On a CPU, ties crowd objects onto one entry, where each increment waits for the last. Four tables shorten that.
    if (Worker::is_solo && is_mostly_tied(batch.x, pair.x) && is_mostly_tied(batch.y, pair.y)) {
      if constexpr (Worker::is_solo) {
        alignas(64) std::int32_t parts[4 * words] = {};
        count_cells<words, last_cell>(worker, x, y, batch.x.objects, parts, Table::stride);
        worker.each(words, [&](std::int32_t i) {
          table[i] = parts[i] + parts[words + i] + parts[2 * words + i] + parts[3 * words + i];
        });
      }
    } else {
      Table::clear(worker, table);
      count_cells<0, last_cell>(worker, x, y, batch.x.objects, table, Table::stride);
    }
    const std::int32_t missing = batch.x.objects - batch.present;
    if (missing != 0) worker.once([&] { table[last_cell * (Table::stride + 1)] -= missing; });
  }

  /// Whether a third of all pairs of objects share a cluster even at the largest k.
  [[nodiscard]] KOKKOS_FUNCTION bool is_mostly_tied(const FeatureTable& features, std::int32_t feature) const {
    return 3 * features.together_of(feature)[batch.partitions - 1] > choose_two(batch.present);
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
    return traits_.is_regular() && !traits_.has_sparse() && traits_.grid->is_fixed() &&
           traits_.objects <= Kernel::Table::max_objects;
  }

  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(traits_.items) * (on_host<Exec> ? fixed_grid_gain * host_pair_nanoseconds(traits_, true)
                                                               : traits_.nanoseconds(device_fixed_costs));
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return 0; }

  void run(const PairBatch& batch, char* /*workspace*/, Progress& progress) const {
    const Workers workers{.count = exec_.concurrency(), .local_words = Kernel::max_local_words};
    launch_pairs("ccc::coefficients::fixed_" + std::to_string(ScratchPolicy::max_k), exec_, workers, traits_,
                 Kernel{batch}, progress);
  }

 private:
  Exec exec_;
  PairTraits traits_;
};

}  // namespace ccc::detail
