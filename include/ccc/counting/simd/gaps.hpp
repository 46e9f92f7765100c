// Counts a pair of dense numeric features with different gaps on the fixed grid, by two walks without a branch.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/simd/finish.hpp>

#include <vector>

namespace ccc::detail::simd {

/// The partitions of so many objects.
struct Refit {
  std::int32_t objects = -1;
  std::int32_t partitions = 0;  ///< None if the feature is constant on them.
  std::int32_t starts[fixed_cells + 1];
  std::int32_t together[fixed_partitions];
};

/// The table has a row and a column of zeros in front, and a last column for the objects that y lacks.
inline constexpr std::int32_t gap_stride = fixed_cells + 2;
inline constexpr std::int32_t gap_entries = (fixed_cells + 1) * gap_stride;

class GapCounter {
 public:
  GapCounter(const Grid& grid, std::int32_t objects)
      : grid_(grid),
        objects_(objects),
        untied_(std::min(objects + 1, remembered_refits)),
        x_columns_(objects + 1 + overhang),
        y_columns_(objects + 1 + overhang),
        column_of_(objects),
        kept_(objects + 1) {}

  static std::int64_t bytes(std::int32_t objects) {
    return std::int64_t{sizeof(Refit)} * std::min(objects + 1, remembered_refits) +
           8 * std::int64_t{objects + 1 + overhang};
  }

  /// Adds to table[entry * lanes]. Returns false, and adds nothing, if the pair is undefined.
  template <int Lanes>
  bool count(const Feature& x, bool x_has_ties, const Feature& y, bool y_has_ties, Refit& x_refit, Refit& y_refit,
             std::uint16_t* table) {
    const std::uint8_t* in_x = x.cell_of;
    const std::uint8_t* in_y = y.cell_of;
    std::uint16_t common = 0;
    for (std::int32_t object = 0; object < objects_; ++object)
      common += std::max(in_x[object], in_y[object]) != missing_cell ? 1 : 0;
    x_refit = y_refit = untied(common);
    if (x_refit.partitions == 0) return false;
    if (x_has_ties) move_cuts(x, in_y, x_refit);
    if (y_has_ties) move_cuts(y, in_x, y_refit);
    if (x_refit.partitions == 0 || y_refit.partitions == 0) return false;

    const std::uint16_t* row_at = spell<gap_stride>(x_refit, x_columns_.data());
    const std::uint16_t* column_at = spell<1>(y_refit, y_columns_.data());
    std::uint16_t* column_of = column_of_.data();
    std::fill_n(column_of, objects_, fixed_cells + 1);
    const std::uint32_t* order = y.order;
    for (const std::uint32_t* end = order + y.present; order != end; ++order) {
      const auto object = static_cast<std::uint16_t>(*order);
      column_of[object] = *column_at;
      column_at += in_x[object] != missing_cell ? 1 : 0;
    }
    order = x.order;
    for (const std::uint32_t* end = order + x.present; order != end; ++order) {
      const auto object = static_cast<std::uint16_t>(*order);
      ++table[std::size_t{Lanes} * (*row_at + column_of[object])];
      row_at += in_y[object] != missing_cell ? 1 : 0;
    }
    return true;
  }

 private:
  static constexpr std::int32_t overhang = 16;

  /// The table's row or column for each rank, and for one more.
  template <int Step>
  static const std::uint16_t* spell(const Refit& refit, std::uint16_t* by_rank) {
    for (std::int32_t cell = 0; cell < fixed_cells; ++cell) {
      // Whole runs overshoot into the next cell, which then overwrites them.
      std::int32_t rank = refit.starts[cell];
      do {
        std::fill_n(by_rank + rank, overhang, (cell + 1) * Step);
        rank += overhang;
      } while (rank <= refit.starts[cell + 1]);
    }
    return by_rank;
  }

  void count_together(Refit& refit) const {
    const Feature feature{.starts = refit.starts,
                          .present = refit.objects,
                          .cells = fixed_cells,
                          .partitions = refit.partitions,
                          .grid = grid_};
    for (std::int32_t i = 0; i < fixed_partitions; ++i)
      refit.together[i] = i < refit.partitions ? static_cast<std::int32_t>(feature.together(i)) : 0;
  }

  const Refit& untied(std::int32_t objects) {
    Refit& refit = untied_[objects % remembered_refits];
    if (std::exchange(refit.objects, objects) == objects) return refit;
    refit.partitions = objects < 3 ? 0 : grid_.partitions_for(objects);
    refit.starts[0] = 0;
    refit.starts[fixed_cells] = objects;
    for (std::int32_t cell = 1; cell < fixed_cells; ++cell)
      refit.starts[cell] = untied_cell_start(grid_.thresholds[cell - 1], objects);
    count_together(refit);
    return refit;
  }

  /// Moves the cuts that fall within a tie.
  void move_cuts(const Feature& feature, const std::uint8_t* in_partner, Refit& refit) {
    std::uint16_t* value_at = kept_.data();
    for (std::int32_t position = 0, value = 0, rank = 0; position < feature.present; ++position) {
      value_at[rank] = static_cast<std::uint16_t>(value += static_cast<std::int32_t>(feature.order[position] >> 31));
      rank += in_partner[feature.object_at(position)] != missing_cell ? 1 : 0;
    }
    const std::int32_t objects = refit.objects;
    if (value_at[0] == value_at[objects - 1]) refit.partitions = 0;
    bool has_moved = false;
    Kokkos::pair<std::int32_t, std::int32_t> tie(0, 0);
    for (std::int32_t cell = 1; cell < fixed_cells; ++cell) {
      const std::int32_t start = refit.starts[cell];
      if (start == objects) break;
      const std::uint16_t value = value_at[start];
      if (start == 0 || value_at[start - 1] != value) continue;
      if (start >= tie.second) {
        tie = {first_where(0, start, [&](std::int32_t i) { return value_at[i] == value; }),
               first_where(start, objects, [&](std::int32_t i) { return value_at[i] != value; })};
      }
      refit.starts[cell] = start_beside(tie, grid_.thresholds[cell - 1], objects);
      has_moved = true;
    }
    if (has_moved) count_together(refit);
  }

  Grid grid_;
  std::int32_t objects_;
  std::vector<Refit> untied_;  ///< By the remainder of their objects.
  std::vector<std::uint16_t> x_columns_;
  std::vector<std::uint16_t> y_columns_;
  std::vector<std::uint16_t> column_of_;  ///< By object.
  std::vector<std::uint16_t> kept_;
};

/// In vectors: the table, the finish, and both sides' margins.
inline constexpr std::int64_t gap_vectors =
    gap_entries + finish_vectors(fixed_cells, fixed_partitions) + 4 * margin_vectors * fixed_partitions;

/// One thread's means to compute runs of a batch's pairs.
struct GapTask {
  GapTask(const PairBatch& given, char* own_scratch)
      : batch(given), scratch(own_scratch), counter(given.x.grid, given.x.objects) {
    const Feature model{.cells = fixed_cells, .partitions = given.x.partitions, .grid = given.x.grid};
    outline = write_outline(
        model, 0, [](std::int32_t) { return true; }, words);
    for (std::int32_t boundary = 0; boundary <= outline.spans(); ++boundary) {
      columns[boundary] = outline.cut_at(boundary);
      rows[boundary] = columns[boundary] * gap_stride;
    }
    fixed_columns = fixed_offsets_of(outline, columns, is_default_list(given.x.grid, given.x.partitions), by_cut);
  }

  const PairBatch& batch;
  char* scratch;
  GapCounter counter;
  Outline outline{};
  const std::int32_t* fixed_columns;
  std::int32_t words[outline_words(fixed_cells, fixed_partitions, fixed_clusters)];
  std::int32_t rows[fixed_cells + 1];
  std::int32_t columns[fixed_cells + 1];
  std::int32_t by_cut[fixed_cells + 1];
};

}  // namespace ccc::detail::simd
