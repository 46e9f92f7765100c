// The portable path for dense numeric features with different gaps, and k up to 10.
#pragma once

#include <ccc/counting/portable/count_objects.hpp>
#include <ccc/counting/portable/fixed_table.hpp>
#include <ccc/counting/portable/launch_pairs.hpp>
#include <ccc/features/drop_missing.hpp>

namespace ccc::detail {

struct GappedPairs {
  using Table = FixedTable<FixedScratch>;
  static constexpr Crew crew = Crew::lanes;
  static constexpr int max_local_words = Table::words + 4 * fixed_partitions;
  PairBatch batch;
  std::int32_t* workspace;  ///< Null if each worker's slice follows in its local scratch.

  /// What each feature leaves behind in dropping becomes the room for the next step.
  KOKKOS_FUNCTION static std::int64_t slice_words(std::int32_t objects) {
    return divide_up(kept_words(objects, fixed_cells) + drop_missing_words(objects, fixed_cells), 2) * 2;
  }

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* table) const {
    const PairItem pair = batch[item];
    if (pair.slot == unwanted) return;
    const std::int32_t objects = batch.x.objects;
    std::int32_t* slice = workspace == nullptr ? table + max_local_words : workspace + worker.id * slice_words(objects);
    const std::int64_t kept = kept_words(objects, fixed_cells);
    const Feature x = drop_missing(worker, dense(batch.x[pair.x]), batch.y[pair.y], objects, slice);
    const Feature y = drop_missing(worker, dense(batch.y[pair.y]), batch.x[pair.x], objects, slice + kept);
    if (x.partitions == 0 || y.partitions == 0) {
      return worker.once([&] { batch.out.store(pair.slot, not_a_number, {.objects = x.present}); });
    }
    Table::clear(worker, table);
    count_by_order(worker, x, y, objects, slice + 2 * kept, table, Table::stride, 1);

    static_assert(Table::words % 2 == 0);
    auto* together = reinterpret_cast<std::int64_t*>(table + Table::words);
    worker.each(2 * x.partitions, [&](std::int32_t i) {
      Feature side = x;
      if (i >= x.partitions) side.starts = y.starts;
      const std::int64_t pairs = side.together(i < x.partitions ? i : i - x.partitions);
      memcpy(together + i, &pairs, sizeof pairs);
    });
    const Margins margins{.objects = x.present,
                          .partitions = x.partitions,
                          .x_together = together,
                          .y_together = together + x.partitions};
    Table::finish(worker, table, margins, x.grid, batch.out, pair.slot);
  }

  /// Tells the compiler what the path has made sure of.
  KOKKOS_FORCEINLINE_FUNCTION static Feature dense(Feature feature) {
    feature.sparse = {};
    feature.is_categorical = false;
    return feature;
  }
};

template <class Exec>
class GappedPath {
 public:
  static constexpr Counting counting = Counting::portable;
  static constexpr Scratch scratch = Scratch::local;

  GappedPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        words_(GappedPairs::slice_words(traits.objects)),
        workers_(std::min<std::int64_t>(
            traits.items, on_host<Exec> ? std::min<std::int64_t>(exec.concurrency(), most_bytes / (4 * words_))
                                        : exec.concurrency() / lanes_per_worker)) {}

  /// On a GPU the slices must fit local scratch: in global memory, the general kernel's teams are twice as fast.
  [[nodiscard]] bool applies() const {
    return traits_.is_numeric && traits_.has_gaps && !traits_.has_sparse() && traits_.grid->is_fixed() &&
           traits_.objects <= GappedPairs::Table::max_objects && workers_ > 0 &&
           (on_host<Exec> || words_ <= local_gap_words);
  }

  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(traits_.items) *
           (on_host<Exec> ? fixed_grid_gain * host_pair_nanoseconds(traits_, true)
                          : traits_.nanoseconds(device_fixed_costs) + device_dropping_nanoseconds * traits_.objects);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return on_host<Exec> ? 4 * words_ * workers_ : 0; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const Workers workers{.count = workers_,
                          .local_words = static_cast<std::int32_t>(GappedPairs::max_local_words + words_)};
    const GappedPairs kernel{.batch = batch,
                             .workspace = on_host<Exec> ? reinterpret_cast<std::int32_t*>(workspace) : nullptr};
    launch_pairs<FixedScratch>(exec_, workers, traits_, kernel, progress);
  }

 private:
  Exec exec_;
  PairTraits traits_;
  std::int64_t words_;
  std::int64_t workers_;
};

}  // namespace ccc::detail
