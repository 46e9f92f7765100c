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

/// Finds the cuts' sums, and the features' leaks.
struct WriteCutSums {
  /// An item is a feature in the first step and the last, and a cut between them.
  enum class Step { walk, by_rows, leaks };

  FeatureTable features;
  AdjustedTable table;
  LeakModel model;
  float* own_sums;  ///< As the table's, but over the basis of a feature's own objects. The same array if there are no
                    ///< gaps.
  float* leaks;
  float* score_leaks;
  bool has_residuals;  ///< Of the smooth features, which have their score leaks from those.
  float* cut_leaks = nullptr;
  Step step = Step::walk;

  KOKKOS_FUNCTION static std::int64_t scratch_for(std::int64_t columns, std::int64_t finer_columns) {
    return larger(3 * columns, finer_columns);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const AdjustedFeature own = step == Step::by_rows ? table.of(table.places[item].feature) : table.features[item];
    if (own.cuts == 0) return;
    if (step == Step::leaks) return find_leaks(own, scratch);
    const Feature feature = features[own.feature];
    // A feature with few objects beside its zeros has them walked. The masks tell of any other, row by row.
    const bool is_walked = features.infos[own.feature].nonzero <= 2 * table.design.row_count;
    // A few cuts show how steep all are.
    const bool wants_leak =
        step == Step::by_rows && model.errors != nullptr && (own.cuts <= 8 || (item - own.first_cut) % 4 == 1);
    if (step == Step::by_rows) cut_leaks[item] = 0;
    if (is_walked != (step == Step::walk) && !wants_leak) return;
    const Fitter fitter =
        fitter_for(SoloWorker{}, table.design, feature, scratch + scratch_for(table.columns(), model.finer.columns()));
    clear(scratch, table.columns());
    if (step == Step::walk) return walk(own, feature, fitter, scratch);
    for (std::int32_t row = 0; row < table.design.row_count && !is_walked; ++row)
      table.design.add(row, table.above(item, row), scratch);
    if (!is_walked)
      write(item, fitter, scratch, double{table.places[item].above} / own.present, 1, scratch + table.columns());
    if (wants_leak) cut_leaks[item] = leak_of_cut(item, own.present, fitter, scratch);
  }

 private:
  /// Where the objects between two cuts begin.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t start(const AdjustedFeature& own, std::int32_t span) const {
    return span == 0 ? 0 : span > own.cuts ? own.present : table.places[own.first_cut + span - 1].position;
  }

  /// The span of the zeros is never visited. The cuts above it are reached from the top, and the rest from below.
  KOKKOS_FUNCTION void walk(const AdjustedFeature& own, const Feature& feature, const Fitter& fitter,
                            double* walked) const {
    const std::int32_t skipped = first_where(
        0, own.cuts, [&](std::int32_t span) { return start(own, span + 1) > features.infos[own.feature].first_zero; });
    for (std::int32_t done = 0; done < own.cuts; ++done) {
      const bool is_from_top = own.cuts - done > skipped;
      const std::int32_t span = is_from_top ? own.cuts - done : done - (own.cuts - skipped);
      if (span == 0) clear(walked, table.columns());
      for (std::int32_t i = feature.index_of(start(own, span)), end = feature.index_of(start(own, span + 1)); i < end;
           ++i)
        table.design.add(table.design.row_of[feature.object_at(i)], 1, walked);
      const double passed = is_from_top ? own.present - start(own, span) : start(own, span + 1);
      write(own.first_cut + (is_from_top ? span - 1 : span), fitter, walked, passed / own.present, is_from_top ? 1 : -1,
            walked + table.columns());
    }
  }

  KOKKOS_FUNCTION float leak_of_cut(std::int64_t cut, std::int32_t present, const Fitter& fitter,
                                    double* finer_sums) const {
    const float* sums = own_sums + cut * table.columns();
    const double explained = dot_reals(sums, sums, table.columns());
    const double squares = table.places[cut].above * (1 - double{table.places[cut].above} / present);
    if (!model.follows(explained, squares)) return 0;
    clear(finer_sums, model.finer.columns());
    for (std::int32_t row = 0; row < table.design.row_count; ++row)
      model.finer.add(row, table.above(cut, row) - fitter.objects(row) * table.predict(cut, row, present), finer_sums);
    return model.missed(finer_sums, squares - explained, present, fitter.rank);
  }

  /// That of the steepest cut, and what a depth's error leaves in the spans' mean normal scores, which are a sum of the
  /// cuts.
  KOKKOS_FUNCTION void find_leaks(const AdjustedFeature& own, double* sums) const {
    const auto score = [&](std::int32_t span) {
      return mean_normal_score(start(own, span), start(own, span + 1), own.present);
    };
    clear(sums, table.columns());
    double squares = 0;
    float steepest = 0;
    for (std::int32_t span = 0; span <= own.cuts; ++span)
      squares += score(span) * score(span) * (start(own, span + 1) - start(own, span));
    for (std::int64_t cut = own.first_cut; cut < own.first_cut + own.cuts; ++cut) {
      const auto span = static_cast<std::int32_t>(cut - own.first_cut);
      const double rise = score(span + 1) - score(span);
      for (std::int32_t column = 0; column < table.columns(); ++column)
        sums[column] += rise * own_sums[cut * table.columns() + column];
      steepest = larger(steepest, cut_leaks[cut]);
    }
    leaks[own.feature] = steepest + model.of_error(sums, table.columns(), squares, own.present, table.design.rank);
    if (!has_residuals || features.infos[own.feature].kind != Kind::smooth)
      score_leaks[own.feature] = leaks[own.feature];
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
