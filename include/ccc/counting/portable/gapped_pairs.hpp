// The portable path for dense numeric features with different gaps, and k up to 10.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/counting/portable/fixed_table.hpp>
#include <ccc/counting/portable/launch_pairs.hpp>
#include <ccc/features/move_cuts.hpp>

namespace ccc::detail {

/// Each worker's slice follows the table in its local scratch, or lies in the workspace.
template <bool IsLocal>
struct GappedPairs {
  using Table = FixedTable<FixedScratch>;
  static constexpr Crew crew = Crew::lanes;
  static constexpr int max_local_words = Table::words + 4 * fixed_partitions;
  static constexpr int starts_words = fixed_cells + 1;
  PairBatch batch;
  std::int32_t* workspace = nullptr;

  /// Both features' cell bytes and starts, two position sets, and room to align the bytes.
  KOKKOS_FUNCTION static std::int32_t slice_words(std::int32_t objects) {
    return 2 * (pitch_for(objects) / 4 + starts_words + PositionSet::scratch_words(objects) + 2);
  }

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* table) const {
    const PairItem pair = batch[item];
    if (pair.slot == unwanted) return;
    const std::int32_t objects = batch.x.objects;
    const std::int32_t cell_words = pitch_for(objects) / 4;
    std::int32_t* slice = IsLocal ? table + max_local_words : workspace + worker.id * slice_words(objects);
    slice += -reinterpret_cast<std::uintptr_t>(slice) / 4 % 4;  // counting loads four words at a time
    auto* cells = reinterpret_cast<std::uint32_t*>(slice);
    std::int32_t* starts = slice + 2 * cell_words;
    const auto cells_of = [&](std::int32_t side) { return reinterpret_cast<std::uint8_t*>(cells + side * cell_words); };

    const Feature x = batch.x[pair.x];
    const Feature y = batch.y[pair.y];
    copy_common_cells(worker, x, y, cell_words, cells, cells + cell_words);
    Remainder rest =
        move_cuts(worker, x, batch.x.infos[pair.x].has_ties, cells_of(0), starts, starts + 2 * starts_words);
    if (rest.partitions != 0) {
      rest = move_cuts(worker, y, batch.y.infos[pair.y].has_ties, cells_of(1), starts + starts_words,
                       starts + 2 * starts_words);
    }
    if (rest.partitions == 0)
      return worker.once([&] { batch.out.store(pair.slot, not_a_number, {.objects = rest.objects}); });

    constexpr int last_cell = fixed_cells - 1;  // where the missing objects end up
    Table::clear(worker, table);
    count_cells<0, last_cell>(worker, cells_of(0), cells_of(1), objects, table, Table::stride);
    worker.once([&] { table[last_cell * (Table::stride + 1)] -= objects - rest.objects; });

    static_assert(Table::words % 2 == 0);
    auto* together = reinterpret_cast<std::int64_t*>(table + Table::words);
    worker.each(2 * rest.partitions, [&](std::int32_t i) {
      const Feature side{.starts = starts + i / rest.partitions * starts_words, .grid = batch.x.grid};
      const std::int64_t pairs = side.together(i % rest.partitions);
      memcpy(together + i, &pairs, sizeof pairs);
    });
    const Margins margins{.objects = rest.objects,
                          .partitions = rest.partitions,
                          .x_together = together,
                          .y_together = together + rest.partitions};
    Table::finish(worker, table, margins, batch.x.grid, batch.out, pair.slot);
  }
};

template <class Exec>
class GappedPath {
  using InWorkspace = GappedPairs<false>;

 public:
  static constexpr Counting counting = Counting::portable;
  static constexpr Scratch scratch = Scratch::local;

  GappedPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        words_(InWorkspace::slice_words(std::min(traits.objects, InWorkspace::Table::max_objects))),
        is_local_(!on_host<Exec> && words_ <= local_gap_words),
        workers_(std::min<std::int64_t>(traits.items, exec.concurrency() / (on_host<Exec> ? 1 : lanes_per_worker))) {
    if (!is_local_) workers_ = std::min(workers_, most_bytes / (4 * words_));
    if (!is_local_ && !on_host<Exec>) workers_ -= workers_ % lane_workers_per_team;  // only whole teams are launched
  }

  [[nodiscard]] bool applies() const {
    return traits_.is_numeric && traits_.has_gaps && !traits_.has_sparse() && traits_.grid->is_fixed() &&
           traits_.objects <= InWorkspace::Table::max_objects && workers_ > 0;
  }

  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(traits_.items) *
           (on_host<Exec> ? fixed_grid_gain * host_pair_nanoseconds(traits_, true)
                          : traits_.nanoseconds(device_fixed_costs) + device_moving_nanoseconds * traits_.objects);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return is_local_ ? 0 : 4 * words_ * workers_; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const Workers workers{
        .count = workers_,
        .local_words = static_cast<std::int32_t>(InWorkspace::max_local_words + (is_local_ ? words_ : 0))};
    if constexpr (!on_host<Exec>) {
      if (is_local_)
        return launch_pairs("ccc::coefficients::gaps_local", exec_, workers, traits_, GappedPairs<true>{batch},
                            progress);
    }
    launch_pairs("ccc::coefficients::gaps", exec_, workers, traits_,
                 InWorkspace{.batch = batch, .workspace = reinterpret_cast<std::int32_t*>(workspace)}, progress);
  }

 private:
  Exec exec_;
  PairTraits traits_;
  std::int64_t words_;
  bool is_local_;
  std::int64_t workers_;
};

}  // namespace ccc::detail
