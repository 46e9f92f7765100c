// Pearson's and Spearman's coefficients on a pair's complete objects. One thread sums in the objects' order, so that
// every space gives the same bits.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/features/scores.hpp>
#include <ccc/runtime/launch_paced.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/progress.hpp>
#include <ccc/runtime/worker.hpp>

#include <cmath>

namespace ccc::detail {

/// A feature set with its values, if it keeps them.
struct ValueTable {
  FeatureTable table;
  const double* values;

  [[nodiscard]] KOKKOS_FUNCTION const double* of(std::int32_t feature) const {
    return values + table.infos[feature].first_index;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool has_correlations(std::int32_t feature) const {
    return table.infos[feature].family == Family::regular || table.infos[feature].family == Family::gapped;
  }
};

template <class Memory>
ValueTable value_table(const FeatureSet<Memory>& set, Correlation kind) {
  const bool has_numeric = !set.members_of(Family::regular).empty() || !set.members_of(Family::gapped).empty();
  require(kind != Correlation::pearson || set.has_values || !has_numeric,
          "Pearson's r needs features that were partitioned with keeps_values");
  return {.table = set.table(), .values = set.values.data()};
}

KOKKOS_INLINE_FUNCTION std::int64_t correlating_doubles(std::int64_t objects, std::int64_t columns,
                                                        std::int64_t fitter_doubles) {
  return 2 * objects + columns + (fitter_doubles > 0 ? fitter_doubles + objects : 0);
}

struct Correlator {
  ValueTable x;
  ValueTable y;
  Correlation kind;
  Design design;  ///< By the method of tables, and otherwise without columns.
  Route route;
  bool has_gaps;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t scratch_doubles() const {
    return correlating_doubles(x.table.objects, design.columns(), Fitter::scratch_doubles(design, has_gaps));
  }

  /// NaN for a categorical or a constant feature.
  KOKKOS_FUNCTION double operator()(std::int32_t x_feature, std::int32_t y_feature, double* scratch) const {
    if (!x.has_correlations(x_feature) || !y.has_correlations(y_feature)) return not_a_number;
    const std::int32_t objects = x.table.objects;
    double* xs = scratch;
    double* ys = scratch + objects;
    write_out(x, x_feature, y.table[y_feature], xs);
    write_out(y, y_feature, x.table[x_feature], ys);
    std::int32_t count = 0;
    for (std::int32_t object = 0; object < objects; ++object) {
      if (!is_nan(xs[object]) && !is_nan(ys[object])) xs[count] = xs[object], ys[count++] = ys[object];
    }
    if (count < 3) return not_a_number;
    centre(xs, count);
    centre(ys, count);
    if (design.columns() > 0) take_predictions(x.table[x_feature], y.table[y_feature], xs, count);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (std::int32_t i = 0; i < count; ++i)
      xx += rounded_product(xs[i], xs[i]), xy += rounded_product(xs[i], ys[i]), yy += rounded_product(ys[i], ys[i]);
    if (smaller(xx, yy) < 1e-16) return not_a_number;  // the covariates explain all of a feature
    const double r = xy / sqrt(xx * yy);
    return is_nan(r) ? not_a_number : larger(-1.0, smaller(r, 1.0));
  }

  /// From the values of both features on their common objects, where the covariates are fitted.
  KOKKOS_FUNCTION void take_predictions(const Feature& a, const Feature& b, double* scratch, std::int32_t count) const {
    const std::int32_t objects = x.table.objects;
    double* coefficients = scratch + 2 * std::int64_t{objects};
    auto* gaps = reinterpret_cast<std::int32_t*>(coefficients + design.columns());
    std::int32_t missing = 0;
    each_gap(a, b, objects,
             [&](std::uint32_t object, bool, bool) { gaps[missing++] = static_cast<std::int32_t>(object); });
    const Fitter fitter(
        SoloWorker{}, design, missing, [&](std::int32_t i) { return gaps[i]; },
        coefficients + design.columns() + objects);
    const auto each_row = [&](const auto& visit) {
      for (std::int32_t i = 0, passed = 0; i < count; ++i) {
        while (passed < missing && gaps[passed] == i + passed) ++passed;
        visit(i, design.row_of[i + passed]);
      }
    };
    for (double* values = scratch; values < coefficients; values += objects) {
      clear(coefficients, design.columns());
      each_row([&](std::int32_t i, std::int32_t row) { design.add(row, values[i], coefficients); });
      fitter.solve(coefficients);
      each_row([&](std::int32_t i, std::int32_t row) { values[i] -= design.predict(row, coefficients); });
    }
  }

  /// By object: the values, or the ranks among the objects that the partner has too.
  KOKKOS_FUNCTION void write_out(const ValueTable& set, std::int32_t index, const Feature& partner, double* out) const {
    const Feature feature = set.table[index];
    const std::int32_t objects = set.table.objects;
    const bool is_sparse = feature.cell_of == nullptr;
    for (std::int32_t object = 0; object < objects; ++object)
      out[object] = kind == Correlation::pearson && !is_sparse ? set.of(index)[object] : 0;
    if (kind == Correlation::pearson) {
      for (std::int32_t entry = 0; entry < feature.sparse.size; ++entry)
        out[feature.sparse.objects[entry]] += set.of(index)[entry];
      return;
    }
    for (std::int32_t i = 0; i < objects - feature.present; ++i) out[feature.missing_object(i)] = not_a_number;
    for (std::int32_t i = 0; i < objects - partner.present; ++i) out[partner.missing_object(i)] = not_a_number;
    const auto is_kept = [=](std::uint32_t object) { return !is_nan(out[object]); };
    std::int32_t zeros = is_sparse ? common_objects(feature, partner, objects) : 0;
    for (std::int32_t i = 0; is_sparse && i < feature.index_of(feature.present); ++i)
      zeros -= is_kept(feature.object_at(i)) ? 1 : 0;
    const double zero_rank =
        visit_ranks(feature, zeros, is_kept, [=](std::uint32_t object, double rank) { out[object] = rank; });
    for (std::int32_t object = 0; is_sparse && object < objects; ++object)
      out[object] = out[object] == 0 ? zero_rank : out[object];
  }
};

template <class Memory>
Correlator correlator_of(const PairSet<Memory>& pairs, Correlation kind) {
  return {.x = value_table(*pairs.x, kind),
          .y = value_table(*pairs.y, kind),
          .kind = kind,
          .design = pairs.x->adjustment().design,
          .route = pairs.route,
          .has_gaps = pairs.has_gaps()};
}

/// Calls use(i, its correlation) for the pairs `places`, or else for all.
template <class Use>
struct CorrelatePairs {
  Correlator correlate;
  PairCursor cursor;
  const std::uint32_t* places;
  Use use;

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const std::int64_t i = places == nullptr ? item : places[item];
    const PairIndex pair = cursor.pair(i);
    if (correlate.route.takes(pair.x, pair.y))
      use(i, correlate(static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y), scratch));
  }
};

template <class Exec, class Use>
void correlate_pairs(const Exec& exec, const CorrelatePairs<Use>& kernel, std::int64_t count, const Footprint& spare,
                     Progress& progress) {
  paced_with_scratch("ccc::correlations::exact", exec, count, kernel.correlate.scratch_doubles(), spare, progress,
                     correlating_nanoseconds * kernel.correlate.x.table.objects, kernel);
}

}  // namespace ccc::detail
