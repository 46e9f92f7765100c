// Draws the nulls that are too wide for a table, or whose table the budget has no room for.
#pragma once

#include <ccc/counting/portable/general_pairs.hpp>
#include <ccc/significance/draws/task.hpp>

namespace ccc::detail {

/// For nulls that have no table: the kernel for any pair, on one pattern in order against the other shuffled.
template <class ScratchPolicy>
struct DrawByWalking {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = local_table_words<ScratchPolicy>();
  NullTable nulls;
  Band band;
  const std::uint32_t* identity;
  const std::uint32_t* shuffles;
  std::int64_t pitch;
  std::int64_t draws;
  SliceLayout layout;
  std::int32_t* workspace;
  DrawOutput out;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    const std::int64_t index = band.first_null + item / draws;
    Feature fixed = nulls.feature(nulls.nulls[index].fixed);
    Feature shuffled = nulls.feature(nulls.nulls[index].shuffled);
    fixed.order = identity;
    shuffled.order = shuffles + item % draws * pitch;
    const Slice slice{.words = workspace + worker.id * layout.words(), .layout = layout};
    const double value = any_pair<ScratchPolicy>(worker, fixed, shuffled, band.objects, slice, local, false).value;
    worker.once([&] { out.values[index * out.stride + item % draws] = larger(0.0, value); });
  }
};

struct WriteIdentity {
  std::uint32_t* order;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) order[i] = static_cast<std::uint32_t>(i);
  }
};

template <class ScratchPolicy, class Exec>
void draw_by_walking(DrawBench<Exec>& bench, const DrawTask& task, const Band& band) {
  const std::int32_t cells = task.batch.most_cells;
  const std::int64_t items = (band.last_null - band.first_null) * task.draws;
  const std::int64_t words = (bench.plan.table_bytes / 4 - band.objects) / 32 * 32;
  SliceLayout layout = least_slice(band.objects, cells, 0, false, false);
  Workers workers = workers_for(bench.exec, band.objects);
  if constexpr (ScratchPolicy::is_local) {
    workers.local_words = static_cast<std::int32_t>(table_words(cells, cells));
  } else {
    const std::int64_t candidates = std::int64_t{task.batch.most_partitions} * task.batch.most_partitions;
    layout.table = std::min({table_words(cells, cells), largest_useful_table(candidates, band.objects),
                             largest_dense_table, words - layout.words()});
  }
  workers.count = std::min({workers.count, items, words / layout.words()});
  auto* slices =
      reinterpret_cast<std::int32_t*>(bench.workspace(bench.exec, 4 * (workers.count * layout.words() + band.objects)));
  auto* identity = reinterpret_cast<std::uint32_t*>(slices + workers.count * layout.words());
  launch_runs("ccc::nulls::identity", bench.exec, 0, band.objects, WriteIdentity{identity});
  const DrawByWalking<ScratchPolicy> kernel{.nulls = task.table,
                                            .band = band,
                                            .identity = identity,
                                            .shuffles = task.shuffles,
                                            .pitch = task.pitch,
                                            .draws = task.draws,
                                            .layout = layout,
                                            .workspace = slices,
                                            .out = task.out};
  bench.progress.paced(bench.exec, items, walking_nanoseconds * band.objects * task.batch.most_partitions,
                       [&](std::int64_t first, std::int64_t last) {
                         launch_workers("ccc::nulls::walk", bench.exec, workers, first, last, kernel);
                       });
}

}  // namespace ccc::detail
