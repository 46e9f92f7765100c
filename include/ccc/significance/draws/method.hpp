// Which kernel draws the nulls, under a policy or a scratch tag.
#pragma once

#include <ccc/runtime/compiled.hpp>
#include <ccc/significance/draws/portable.hpp>
#include <ccc/significance/draws/simd.hpp>

namespace ccc::detail {

/// An instruction set, or `portable`.
template <class Exec>
Counting drawing_path(const DrawBench<Exec>& bench) {
  const Policy& policy = bench.policy;
  const bool is_open = policy.counting == Counting::automatic && policy.scratch == Scratch::automatic;
  const Counting counting = is_open ? simd::widest() : policy.counting;
  const bool applies = on_host<Exec> && simd::runs_here(counting) &&
                       bench.plan.size.objects <= simd::max_short_objects &&
                       bench.plan.size.grid_cells <= simd_max_cells;
  return applies ? counting : Counting::portable;
}

template <class Exec>
BandLimits any_band_limits(const DrawBench<Exec>& bench, std::int32_t objects) {
  const Counting counting = drawing_path(bench);
  return counting == Counting::portable ? portable_band_limits(bench, objects)
                                        : simd_band_limits(bench, counting, objects);
}

template <class Exec>
void draw_on_any_path(DrawBench<Exec>& bench, const DrawTask& task) {
  const Counting counting = drawing_path(bench);
  const bool fits_local =
      task.batch.most_cells <= WidestScratch::cells && task.batch.most_partitions < WidestScratch::max_k;
  if constexpr (on_host<Exec>) {
    if (counting != Counting::portable) draw_with_simd(bench, task, counting);
  }
  each_band(task, bench.progress, [&](const Band& band) {
    if (band.rows == 0) return draw_by_walking<GlobalScratch>(bench, task, band);
    if (counting != Counting::portable) return;
    if (!fits_local || bench.policy.scratch == Scratch::global)
      return draw_from_tables<GlobalScratch>(bench, task, band);
    if constexpr (has_all_kernels<Exec>) {
      if (task.batch.is_on_fixed_grid()) return draw_from_tables<FixedScratch>(bench, task, band);
    }
    draw_from_tables<WidestScratch>(bench, task, band);
  });
}
CCC_COMPILED(draw_on_any_path);

template <class Exec, PolicyOrTag Given>
DrawMethod<Exec> draw_method_for() {
  if constexpr (is_scratch_tag<Given>) {
    return {.limits = portable_band_limits<Exec>, .draw = draw_with_scratch<Exec, Given>};
  } else {
    return {.limits = any_band_limits<Exec>, .draw = draw_on_any_path<Exec>};
  }
}

}  // namespace ccc::detail
