// Draws nulls in portable Kokkos, under either scratch policy.
#pragma once

#include <ccc/significance/draws/fixed_grid.hpp>
#include <ccc/significance/draws/tables.hpp>
#include <ccc/significance/draws/walking.hpp>

namespace ccc::detail {

/// An item is one null in one lane of a few tiles of draws, which share the work of finding its cuts.
/// The nulls that suit the fixed grid's form have a kernel of their own, since that needs many more registers.
template <int Lanes, class ScratchPolicy, bool IsForFixedGrid>
struct DrawFromTables {
  static constexpr std::int32_t item_draws = Lanes * draw_tiles_per_item;
  DrawTables<Lanes> tables;
  DrawOutput out;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t nulls() const { return tables.band.last_null - tables.band.first_null; }
  [[nodiscard]] std::int64_t items() const { return divide_up(tables.draws, item_draws) * nulls() * Lanes; }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Band& band = tables.band;
    const NullTable& table = tables.nulls;
    const auto place = static_cast<std::uint32_t>(item / Lanes);
    const std::int64_t index = band.first_null + place % nulls();
    const Null null = table.nulls[index];
    const OutlinedFeature x{.outline = table.outline(null.shuffled), .together = table.together_of(null.shuffled)};
    const OutlinedFeature y{.outline = table.outline(null.fixed), .together = table.together_of(null.fixed)};
    const bool suits_fixed_grid = has_fixed_grid<ScratchPolicy> && y.outline.spans() > few_drawn_spans &&
                                  !table.records[null.fixed].is_categorical && band.objects <= max_fixed_draw_objects;
    if (suits_fixed_grid != IsForFixedGrid) return;

    const auto row_of = [&, starts = table.starts(null.shuffled)](std::int32_t boundary) -> std::uint32_t {
      return tables.row_of[starts[x.outline.cut_at(boundary)]] * band.columns * Lanes;
    };
    const auto column_at = [&, starts = table.starts(null.fixed)](std::int32_t cut) -> std::uint32_t {
      return tables.column_of[starts[cut]] * Lanes;
    };
    // best_from(where a draw's table starts among the counts)
    const auto each_draw = [&](const auto& best_from) {
      const std::int64_t first = place / nulls() * std::int64_t{item_draws} + item % Lanes;
      for (std::int64_t draw = first; draw < smaller(first + item_draws, tables.draws); draw += Lanes) {
        const auto start = static_cast<std::uint32_t>(draw / Lanes * band.entries() * Lanes + draw % Lanes);
        out.values[index * out.stride + draw] = larger(0.0, best_from(start));
      }
    };
    const auto by_outlines = [&](const auto& row, const auto& column) {
      each_draw([&](std::uint32_t start) {
        const auto below = [&](std::int32_t i) {
          return [&, own = start + row(i)](std::int32_t j) { return tables.counts[own + column(j)]; };
        };
        return best_by_outlines<ScratchPolicy>(x, y, band.objects, below).value;
      });
    };
    if constexpr (IsForFixedGrid) {
      const FixedGridDraw<ScratchPolicy::max_k> draw(y, table.grid, band.objects, column_at);
      const double floor = out.floors == nullptr ? 0 : out.floors[index];
      each_draw([&](std::uint32_t start) {
        return draw.best(x, floor, tables.counts, [&](std::int32_t boundary) { return start + row_of(boundary); });
      });
    } else if constexpr (ScratchPolicy::is_local) {
      std::uint32_t rows[ScratchPolicy::cells + 1];
      std::uint32_t columns[ScratchPolicy::cells + 1];
      for (std::int32_t i = 0; i <= x.outline.spans(); ++i) rows[i] = row_of(i);
      for (std::int32_t j = 0; j <= y.outline.spans(); ++j) columns[j] = column_at(y.outline.cut_at(j));
      by_outlines([&](std::int32_t i) { return rows[i]; }, [&](std::int32_t j) { return columns[j]; });
    } else {
      by_outlines(row_of, [&](std::int32_t j) { return column_at(y.outline.cut_at(j)); });
    }
  }
};

template <class Exec>
inline constexpr int draw_lanes = on_host<Exec> ? 1 : lanes_per_worker;

template <class Exec>
BandLimits portable_band_limits(const DrawBench<Exec>& bench, std::int32_t objects) {
  const std::int64_t entries =
      std::min<std::int64_t>(bench.plan.table_bytes / 4 - 2 * (objects + 1), INT32_MAX) / draw_lanes<Exec>;
  if (!on_host<Exec>)
    return {.entries = entries,
            .wanted_entries = device_band_entries,
            .entries_per_object = device_band_entries_per_object};
  return {.entries = entries, .wanted_entries = host_band_entries, .entries_per_object = host_band_entries_per_object};
}

template <class ScratchPolicy, class Exec>
void draw_from_tables(DrawBench<Exec>& bench, const DrawTask& task, const Band& band) {
  constexpr int lanes = draw_lanes<Exec>;
  const Exec& exec = bench.exec;
  const std::int64_t room = on_host<Exec> ? std::max(host_band_entries * exec.concurrency(), band.entries()) : no_index;
  const std::int64_t most_draws =
      std::min(divide_up(task.draws, lanes),
               std::min(portable_band_limits(bench, band.objects).entries, room) / band.entries()) *
      lanes;
  auto* counts = reinterpret_cast<std::int32_t*>(
      bench.workspace(exec, 4 * (most_draws * band.entries() + 2 * (band.objects + 1))));
  DrawTables<lanes> tables{.nulls = task.table,
                           .band = band,
                           .counts = counts,
                           .column_of = counts + most_draws * band.entries(),
                           .row_of = counts + most_draws * band.entries() + band.objects + 1,
                           .draws = 0};
  launch_runs("ccc::nulls::cuts", exec, 0, band.objects + 1,
              MapCuts{.cuts = task.table.column_cuts(band), .count = band.columns, .cut_of = tables.column_of});
  launch_runs("ccc::nulls::cuts", exec, 0, band.objects + 1,
              MapCuts{.cuts = task.table.row_cuts(band), .count = band.rows, .cut_of = tables.row_of});
  const std::string label = kernel_label<ScratchPolicy>("ccc::nulls");
  // Each run of a row reads all the row's objects.
  const std::int32_t run_length = on_host<Exec> ? band.columns : std::max(device_row_run, band.objects / band.rows);
  for (std::int64_t first = 0; first < task.draws; first += most_draws) {
    bench.progress.poll_behind(exec, first, task.draws);
    tables.draws = std::min(most_draws, task.draws - first);
    const CountRows<lanes> count{.tables = tables,
                                 .shuffles = task.shuffles + first * task.pitch,
                                 .pitch = task.pitch,
                                 .run_length = run_length};
    launch("ccc::nulls::rows", exec, tables.items(count.count()), count);
    launch("ccc::nulls::sums", exec, tables.items(band.columns), SumColumns<lanes>{tables});
    DrawOutput out = task.out;
    out.values += first;
    const auto finish = [&](const std::string& name, const auto& kernel) {
      launch(name.c_str(), exec, kernel.items(), kernel);
    };
    finish(label, DrawFromTables<lanes, ScratchPolicy, false>{.tables = tables, .out = out});
    if constexpr (has_fixed_grid<ScratchPolicy>)
      finish(label + "_fixed", DrawFromTables<lanes, ScratchPolicy, true>{.tables = tables, .out = out});
  }
}

/// Calls draw(band) for each of a task's bands, as a step of its own.
template <class Draw>
void each_band(const DrawTask& task, Progress& progress, const Draw& draw) {
  const std::int32_t first = task.bands.front().first_null;
  for (const Band& band : task.bands) {
    const Progress::Step step(progress, band.first_null - first, band.last_null - band.first_null,
                              task.bands.back().last_null - first);
    draw(band);
  }
}

template <class Exec, class ScratchPolicy>
void draw_with_scratch(DrawBench<Exec>& bench, const DrawTask& task) {
  each_band(task, bench.progress, [&](const Band& band) {
    band.rows == 0 ? draw_by_walking<ScratchPolicy>(bench, task, band)
                   : draw_from_tables<ScratchPolicy>(bench, task, band);
  });
}

}  // namespace ccc::detail
