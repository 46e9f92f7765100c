// What a kernel that draws nulls is given.
#pragma once

#include <ccc/runtime/progress.hpp>
#include <ccc/significance/draws/batch.hpp>
#include <ccc/significance/draws/plan.hpp>

namespace ccc::detail {

/// Where some draws of a batch's nulls go.
struct DrawOutput {
  double* values;  ///< By null and draw.
  std::int64_t stride;
  const double* floors;  ///< By null, if set: a draw below it may come out as 0.
};

/// Shuffles of one number of objects, and the bands that have so many.
struct DrawTask {
  const NullBatch& batch;
  NullTable table;  ///< In the execution space.
  std::span<const Band> bands;
  const std::uint32_t* shuffles;  ///< By draw and position.
  std::int64_t pitch;
  std::int64_t draws;
  DrawOutput out;
};

template <class Exec>
struct DrawBench {
  Exec exec;
  const Policy& policy;
  const TestPlan& plan;
  Progress& progress;
  Workspace<Exec> workspace{};
};

/// Kernels come as pointers, so that everything above them compiles once for all policies and tags.
template <class Exec>
struct DrawMethod {
  BandLimits (*limits)(const DrawBench<Exec>&, std::int32_t objects) = nullptr;
  void (*draw)(DrawBench<Exec>&, const DrawTask&) = nullptr;
};

/// Of one draw of a band on one CPU thread, by which progress is paced.
inline double draw_nanoseconds(const NullBatch& batch, const Band& band) {
  if (band.rows == 0) return walking_nanoseconds * band.objects * (band.last_null - band.first_null);
  const NullTable table = batch.table();
  double terms = 0;
  const std::int32_t step = 1 + (band.last_null - band.first_null) / 16;
  for (std::int32_t i = band.first_null; i < band.last_null; i += step) {
    terms += null_costs.pair + null_costs.term * table.outline(table.nulls[i].shuffled).clusters() *
                                   table.outline(table.nulls[i].fixed).clusters();
  }
  return terms * step + null_costs.object * band.objects + null_costs.entry * static_cast<double>(band.entries());
}

}  // namespace ccc::detail
