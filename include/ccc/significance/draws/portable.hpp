// Draws nulls in portable Kokkos, under either scratch policy.
#pragma once

#include <ccc/significance/draws/fixed_grid.hpp>
#include <ccc/significance/draws/walking.hpp>

namespace ccc::detail {

/// A band's tables for some draws. A few draws lie side by side in each entry, so that a GPU reads them at once.
template <int Lanes>
struct DrawTables {
  NullTable nulls;
  Band band;
  std::int32_t* counts;
  std::int32_t* column_of;  ///< By position: the last column whose cut is not past it.
  std::int32_t* row_of;     ///< Likewise.
  std::int64_t draws;

  /// Items run through the lanes, then through `count` of something, and then through the further draws.
  struct Item {
    std::int64_t draw;
    std::int64_t index;
    std::int32_t* table;  ///< Its entries are `Lanes` apart.
  };

  [[nodiscard]] std::int64_t items(std::int64_t count) const { return divide_up(draws, Lanes) * count * Lanes; }

  [[nodiscard]] KOKKOS_FUNCTION Item at(std::int64_t item, std::int64_t count) const {
    const std::int64_t lane = item % Lanes;
    const std::int64_t tile = item / Lanes / count;
    return {.draw = tile * Lanes + lane,
            .index = item / Lanes - tile * count,
            .table = counts + tile * band.entries() * Lanes + lane};
  }
};

struct MapCuts {
  const std::int32_t* cuts;
  std::int32_t count;
  std::int32_t* cut_of;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t position = first; position < last; ++position)
      cut_of[position] = first_where(0, count, [&](std::int32_t cut) { return cuts[cut] > position; }) - 1;
  }
};

/// Gives a run of a row the objects between its cut and the next that lie below each column's cut. The first row has
/// most of the objects of sparse features, and is never counted.
template <int Lanes>
struct CountRows {
  DrawTables<Lanes> tables;
  const std::uint32_t* shuffles;
  std::int64_t pitch;
  std::int32_t run_length;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t runs() const { return divide_up(tables.band.columns, run_length); }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t count() const { return (tables.band.rows - 2) * runs(); }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto own = tables.at(item, count());
    if (own.draw >= tables.draws) return;
    const std::int64_t row = 1 + own.index / runs();
    const auto first = static_cast<std::int32_t>(own.index % runs() * run_length);
    const std::int32_t last = smaller(first + run_length, tables.band.columns);
    std::int32_t* counts = own.table + row * tables.band.columns * Lanes;
    for (std::int64_t column = first; column < last; ++column) counts[column * Lanes] = 0;
    const std::int32_t* cuts = tables.nulls.row_cuts(tables.band);
    const std::uint32_t* shuffle = shuffles + own.draw * pitch;
    std::int32_t below = 0;
    for (std::int32_t position = cuts[row], end = cuts[row + 1]; position < end; ++position) {
      const std::int64_t column = tables.column_of[shuffle[position]] + 1;
      if (column < first) ++below;
      if (column >= first && column < last) ++counts[column * Lanes];
    }
    for (std::int64_t column = first; column < last; ++column) counts[column * Lanes] = below += counts[column * Lanes];
  }
};

/// Goes down a column from its total.
template <int Lanes>
struct SumColumns {
  DrawTables<Lanes> tables;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Band& band = tables.band;
    const auto own = tables.at(item, band.columns);
    if (own.draw >= tables.draws) return;
    std::int32_t* counts = own.table + own.index * Lanes;
    const std::int64_t stride = std::int64_t{band.columns} * Lanes;
    std::int32_t below = counts[(band.rows - 1) * stride] = tables.nulls.column_cuts(band)[own.index];
    for (std::int64_t row = band.rows - 2; row > 0; --row) counts[row * stride] = below -= counts[row * stride];
    counts[0] = 0;
  }
};

template <int Lanes, class ScratchPolicy>
struct DrawFromTables {
  DrawTables<Lanes> tables;
  DrawOutput out;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Band& band = tables.band;
    const NullTable& nulls = tables.nulls;
    const auto own = tables.at(item, band.last_null - band.first_null);
    if (own.draw >= tables.draws) return;
    const std::int64_t index = band.first_null + own.index;
    const Null null = nulls.nulls[index];
    const OutlinedFeature x{.outline = nulls.outline(null.shuffled), .together = nulls.together_of(null.shuffled)};
    const OutlinedFeature y{.outline = nulls.outline(null.fixed), .together = nulls.together_of(null.fixed)};
    const auto row_of = [&](std::int32_t boundary) {
      return tables.row_of[nulls.starts(null.shuffled)[x.outline.cut_at(boundary)]] * band.columns * Lanes;
    };
    double& value = out.values[index * out.stride + own.draw];
    if constexpr (has_fixed_grid<ScratchPolicy>) {
      using Draw = FixedGridDraw<ScratchPolicy::max_k>;
      if (y.outline.spans() > few_drawn_spans && !nulls.records[null.fixed].is_categorical &&
          band.objects <= Draw::max_objects) {
        const Draw draw(y, nulls.grid, band.objects, [&, starts = nulls.starts(null.fixed)](std::int32_t cut) {
          return tables.column_of[starts[cut]] * Lanes;
        });
        value = draw.best(x, out.floors == nullptr ? 0 : out.floors[index],
                          [&](std::int32_t boundary) { return own.table + row_of(boundary); });
        return;
      }
    }
    const auto column_of = [&](std::int32_t boundary) {
      return tables.column_of[nulls.starts(null.fixed)[y.outline.cut_at(boundary)]] * Lanes;
    };
    Maximum best;
    if constexpr (ScratchPolicy::is_local) {
      std::int32_t rows[ScratchPolicy::cells + 1];
      std::int32_t columns[ScratchPolicy::cells + 1];
      for (std::int32_t i = 0; i <= x.outline.spans(); ++i) rows[i] = row_of(i);
      for (std::int32_t j = 0; j <= y.outline.spans(); ++j) columns[j] = column_of(j);
      best = best_by_outlines<ScratchPolicy>(x, y, band.objects, [&](std::int32_t i) {
        return [&columns, row = own.table + rows[i]](std::int32_t j) { return row[columns[j]]; };
      });
    } else {
      best = best_by_outlines<ScratchPolicy>(x, y, band.objects, [&](std::int32_t i) {
        return [&column_of, row = own.table + row_of(i)](std::int32_t j) { return row[column_of(j)]; };
      });
    }
    value = larger(0.0, best.value);
  }
};

template <class Exec>
inline constexpr int draw_lanes = on_host<Exec> ? 1 : lanes_per_worker;

template <class Exec>
BandLimits portable_band_limits(const DrawBench<Exec>& bench, std::int32_t objects) {
  const std::int64_t entries = (bench.plan.table_bytes / 4 - 2 * (objects + 1)) / draw_lanes<Exec>;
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
    launch(label.c_str(), exec, tables.items(band.last_null - band.first_null),
           DrawFromTables<lanes, ScratchPolicy>{.tables = tables, .out = out});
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
