// For the method of tables: each cut's mask, and its sums over the basis.
#pragma once

#include <ccc/features/adjusted.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/math/normal.hpp>
#include <ccc/runtime/launch_workers.hpp>

namespace ccc::detail {

/// An item is a feature. Each mask is its neighbour's, with the objects between the two cuts flipped.
struct WriteCutMasks {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  FeatureTable table;
  AdjustedTable out;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    const Feature feature = table[out.features[item].feature];
    const auto flip_indices = [&](std::int32_t cut, std::int32_t first, std::int32_t last) {
      worker.each(last - first, [&](std::int32_t i) {
        const std::int32_t bit = out.bit_of[feature.object_at(first + i)];
        Worker::flip(&out.word(cut, bit / 32), 1U << bit % 32);
      });
    };
    const auto flip = [&](std::int32_t cut, std::int32_t from, std::int32_t to) {
      flip_indices(cut, feature.index_of(from), feature.index_of(to));
    };
    const std::int32_t words = out.steps * masks::step_words;
    const std::int32_t lowest = out.features[item].first_cut;
    const std::int32_t highest = lowest + out.features[item].cuts - 1;
    // The zeros that a sparse feature leaves out cannot be flipped, so they are approached from both ends.
    std::int32_t cut = highest;
    for (; cut >= lowest && !out.places[cut].has_zeros_above(feature); --cut) {
      worker.each(words, [&](std::int32_t i) { out.word(cut, i) = cut == highest ? 0 : out.word(cut + 1, i); });
      flip(cut, out.places[cut].position, cut == highest ? feature.present : out.places[cut + 1].position);
    }
    for (std::int32_t low = lowest; low <= cut; ++low) {
      worker.each(words, [&](std::int32_t i) {
        out.word(low, i) = low == lowest ? masks::low_bits(table.objects - 32 * i) : out.word(low - 1, i);
      });
      if (low == lowest)
        flip_indices(low, feature.index_of(feature.present), table.objects - feature.sparse.zeros);  // the gaps
      flip(low, low == lowest ? 0 : out.places[low - 1].position, out.places[low].position);
    }
  }
};

/// An item is a feature. Its cuts divide it into spans, and its leak is that of their mean normal scores.
struct WriteCutSums {
  FeatureTable features;
  AdjustedTable table;
  LeakModel model;
  float* own_sums;  ///< As the table's, but over the basis of a feature's own objects. The same array if there are no
                    ///< gaps.
  float* leaks;
  float* score_leaks;
  bool has_residuals;  ///< Of the smooth features, which have their score leaks from those.

  static std::int64_t scratch_for(std::int64_t columns, std::int64_t finer_columns) {
    return 4 * columns + finer_columns;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const AdjustedFeature own = table.features[item];
    if (own.cuts == 0) return;
    const Feature feature = features[own.feature];
    const std::int32_t columns = table.columns();
    double* walked = scratch;
    double* line = scratch + columns;
    double* finer_line = scratch + 4 * columns;
    const Fitter fitter = fitter_for(table.design, feature, finer_line + model.finer.columns());
    const bool wants_leak = model.finer.columns() > 0;
    clear(scratch, scratch_for(columns, model.finer.columns()));

    // One span is never visited: that of the zeros. The cuts above it are reached from the top, and the rest from
    // below.
    const auto start = [&](std::int32_t span) {
      return span == 0 ? 0 : span > own.cuts ? own.present : table.places[own.first_cut + span - 1].position;
    };
    const auto score = [&](std::int32_t span) { return mean_normal_score(start(span), start(span + 1), own.present); };
    const std::int32_t skipped = first_where(
        0, own.cuts, [&](std::int32_t span) { return start(span + 1) > features.infos[own.feature].first_zero; });
    const bool counts_by_row =
        std::int64_t{own.cuts} * table.design.row_count < own.present - (start(skipped + 1) - start(skipped));
    double squares = 0;
    for (std::int32_t step = 0; step < own.cuts; ++step) {
      const bool is_from_top = own.cuts - step > skipped;
      const std::int32_t span = is_from_top ? own.cuts - step : step - (own.cuts - skipped);
      if (span == 0) clear(walked, columns);
      const double raised = score(span) - score(skipped);
      squares += raised * raised * (start(span + 1) - start(span));
      const auto add = [&](std::int32_t row, double objects) {
        table.design.add(row, objects, walked);
        if (wants_leak)
          table.design.add(row, objects * raised, line), model.finer.add(row, objects * raised, finer_line);
      };
      for (std::int32_t row = 0; counts_by_row && row < table.design.row_count; ++row)
        add(row, (span == 0 ? fitter.objects(row) : table.above(own.first_cut + span - 1, row)) -
                     (span == own.cuts ? 0 : table.above(own.first_cut + span, row)));
      for (std::int32_t i = feature.index_of(start(span)); !counts_by_row && i < feature.index_of(start(span + 1)); ++i)
        add(table.design.row_of[feature.object_at(i)], 1);
      const double passed = is_from_top ? own.present - start(span) : start(span + 1);
      write(own.first_cut + (is_from_top ? span - 1 : span), fitter, walked, passed / own.present, is_from_top ? 1 : -1,
            scratch + 2 * columns);
    }
    if (!wants_leak) return;
    fitter.whitener.apply(line);
    for (std::int32_t column = 0; column < columns; ++column) walked[column] = line[column];
    fitter.whitener.apply_transposed(walked);
    float leak = model.leak(fitter, own.present, squares, line, walked, finer_line);
    if (!has_residuals || features.infos[own.feature].kind != Kind::smooth) score_leaks[own.feature] = leak;
    for (std::int32_t cut = own.first_cut; cut < own.first_cut + own.cuts; ++cut)
      leak = larger(leak, leak_of_cut(cut, own.present, fitter, finer_line));
    leaks[own.feature] = leak;
  }

  KOKKOS_FUNCTION float leak_of_cut(std::int32_t cut, std::int32_t present, const Fitter& fitter,
                                    double* finer_sums) const {
    const float* sums = own_sums + std::int64_t{cut} * table.columns();
    const double explained = dot_reals(sums, sums, table.columns());
    const double squares = table.places[cut].above * (1 - double{table.places[cut].above} / present);
    if (!LeakModel::is_followed(explained, squares)) return 0;
    clear(finer_sums, model.finer.columns());
    for (std::int32_t row = 0; row < table.design.row_count; ++row)
      model.finer.add(row, table.above(cut, row) - fitter.objects(row) * table.predict(cut, row, present), finer_sums);
    return model.missed(finer_sums, squares - explained, present, fitter.rank);
  }

  /// From the sums over the columns of a share of the objects, which lie above the cut or else below it.
  KOKKOS_FUNCTION void write(std::int64_t cut, const Fitter& fitter, const double* walked, double share, double sign,
                             double* scratch) const {
    const std::int32_t columns = table.columns();
    const auto store = [&](float* to, const double* from) {
      for (std::int32_t column = 0; column < columns; ++column)
        to[cut * columns + column] = static_cast<float>(from[column]);
    };
    for (std::int32_t column = 0; column < columns; ++column)
      scratch[column] = sign * (walked[column] - share * fitter.totals[column]);
    fitter.whitener.apply(scratch);
    store(own_sums, scratch);
    if (!fitter.has_gaps()) store(table.cut_sums, scratch);
    fitter.whitener.apply_transposed(scratch);
    store(table.coefficients, scratch);
    if (!fitter.has_gaps()) return;
    // With their predictions in the gaps, the bits have the same fit on all objects, and no residual there.
    double* filled = scratch + columns;
    clear(filled, columns);
    for (std::int32_t row = 0; row < table.design.row_count; ++row)
      table.design.add(row, table.design.rows[row].objects * table.design.predict(row, scratch), filled);
    table.design.whitener.apply(filled);
    store(table.cut_sums, filled);
  }
};

}  // namespace ccc::detail
