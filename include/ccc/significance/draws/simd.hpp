// Draws nulls with a CPU's vectors. Each thread makes the table of one band for a few draws, and finishes its nulls.
#pragma once

#include <ccc/counting/simd/finish.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/significance/draws/task.hpp>

#define CCC_SIMD_BODY "ccc/significance/draws/simd.inl"
#include <ccc/counting/simd/each_instruction_set.inl>

namespace ccc::detail {

/// A thread's scratch beside the table.
inline std::int64_t simd_draw_bytes(std::int64_t lanes, const TestSize& size, std::int32_t objects) {
  const std::int64_t partitions = std::max<std::int64_t>(size.partitions, 1);
  return divide_up(lanes * (simd::finish_vectors(std::min<std::int64_t>(size.cells, simd_max_cells), partitions) +
                            4 * simd::margin_vectors * partitions) +
                       2 * (objects + 1),
                   64) *
         64;
}

template <class Exec>
BandLimits simd_band_limits(const DrawBench<Exec>& bench, Counting counting, std::int32_t objects) {
  const std::int64_t lanes = simd::lanes_of(counting);
  const std::int64_t bytes =
      bench.plan.table_bytes / bench.exec.concurrency() / 64 * 64 - simd_draw_bytes(lanes, bench.plan.size, objects);
  return {.entries = bytes / lanes,
          .wanted_entries = host_band_entries,
          .entries_per_object = host_band_entries_per_object,
          .nulls = host_band_nulls};
}

/// Of the bands that have tables.
template <class Exec>
void draw_with_simd(DrawBench<Exec>& bench, const DrawTask& task, Counting counting) {
  const std::int64_t lanes = simd::lanes_of(counting);
  std::int64_t entries = 0;
  double nanoseconds = 0;
  for (const Band& band : task.bands) {
    entries = std::max(entries, band.entries());
    if (band.rows != 0) nanoseconds += draw_nanoseconds(task.batch, band) / static_cast<double>(task.bands.size());
  }
  if (entries == 0) return;
  const std::int64_t bytes =
      divide_up(entries * lanes, 64) * 64 + simd_draw_bytes(lanes, bench.plan.size, task.bands.front().objects);
  const std::int64_t tiles = divide_up(task.draws, lanes / 2);
  const std::int64_t threads = std::min<std::int64_t>(bench.exec.concurrency(), tiles * std::ssize(task.bands));
  const std::int64_t run =
      std::clamp<std::int64_t>(tiles * std::ssize(task.bands) / (8 * threads), 1, longest_draw_run) * lanes / 2;
  const std::int64_t runs = divide_up(task.draws, run);
  [[maybe_unused]] char* workspace = bench.workspace(bench.exec, threads * bytes);
  const auto draw_item = [&]([[maybe_unused]] std::int64_t worker, std::int64_t item, std::int64_t /*last*/) {
    const Band& band = task.bands[item / runs];
    [[maybe_unused]] const std::int64_t first = item % runs * run;
    if (band.rows != 0)
      CCC_SIMD_CALL(counting,
                    draw_band(task, band, first, std::min(first + run, task.draws), workspace + worker * bytes));
  };
  const std::string label = "ccc::nulls::" + std::string(name(counting));
  bench.progress.paced(bench.exec, runs * std::ssize(task.bands), nanoseconds * static_cast<double>(run),
                       [&](std::int64_t first, std::int64_t last) {
                         share_on_host(label.c_str(), bench.exec, threads, first, last, 1, draw_item);
                       });
}

}  // namespace ccc::detail
