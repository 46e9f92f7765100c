// The prefix-summed tables that the portable kernels make of a band's shuffles.
#pragma once

#include <ccc/significance/draws/task.hpp>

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

}  // namespace ccc::detail
