// The method of ranks: a numeric feature becomes the scaled residuals of its normal scores.
#pragma once

#include <ccc/features/leaks.hpp>
#include <ccc/features/ranking.hpp>
#include <ccc/features/tie_list.hpp>
#include <ccc/math/normal.hpp>
#include <ccc/runtime/launch_paced.hpp>

namespace ccc::detail {

struct WriteResiduals {
  FeatureTable table;
  const std::int32_t* features;
  Design design;
  LeakModel model;
  bool breaks_ties;
  std::uint64_t seed;
  std::int64_t first_place;
  float* values;  ///< By item and object.
  float* leaks;

  [[nodiscard]] std::int64_t steps() const { return table.objects / objects_per_step; }

  KOKKOS_FUNCTION static std::int64_t scratch_for(std::int64_t objects, std::int64_t rows, std::int64_t columns,
                                                  std::int64_t finer_columns) {
    return larger(TieList::scratch_doubles(objects), 2 * (rows + columns + 1) + finer_columns);
  }

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, double* scratch) const {
    const std::int32_t index = features[item];
    const Feature feature = table[index];
    float* out = values + item * table.objects;
    const bool is_scored = table.infos[index].family != Family::undefined && !feature.is_categorical;
    const TieList ties(worker, feature, nullptr, feature.present, scratch);
    const std::uint64_t key = mix(mix(seed) + first_place + index);
    const auto score = [&](std::int32_t tie, std::uint32_t object) {
      if (!is_scored) return static_cast<float>(feature.is_categorical ? tie : 0);
      if (!breaks_ties || ties.size(tie) == 1) return float_of(ties.word(tie));
      return static_cast<float>(
          normal_score((ties.first(tie) + ties.size(tie) * uniform_of(key + object)) / feature.present));
    };
    worker.each(is_scored ? ties.count : 0, [&](std::int32_t tie) {
      ties.word(tie) =
          word_of(static_cast<float>(mean_normal_score(ties.first(tie), ties.first(tie + 1), feature.present)));
    });
    worker.each(ties.of_zeros < 0 ? 0 : table.objects,
                [&](std::int32_t object) { out[object] = score(ties.of_zeros, object); });
    ties.each_object(worker, [&](std::int32_t tie, std::uint32_t object) { out[object] = score(tie, object); });
    worker.each(table.objects - feature.present,
                [&](std::int32_t i) { out[feature.missing_object(i)] = static_cast<float>(not_a_number); });
    if (is_scored) take_residuals(worker, feature, out, scratch, leaks[index]);
  }

 private:
  /// The objects of a row are taken together, and one thread then adds up the rows.
  template <class Worker>
  KOKKOS_FUNCTION void take_residuals(const Worker& worker, const Feature& feature, float* out, double* scratch,
                                      float& leak) const {
    const std::int32_t columns = design.columns();
    double* by_row = scratch + 2;
    double* sums = by_row + 2 * design.row_count;
    double* coefficients = sums + columns;
    double* finer_sums = coefficients + columns;
    const Fitter fitter =
        fitter_for(worker, design, feature,
                   scratch + scratch_for(table.objects, design.row_count, columns, model.finer.columns()));
    // `change` gives an object's new value, and two terms to add up by row.
    const auto each_row = [&](const auto& prepare, const auto& change) {
      worker.each(design.row_count, [&](std::int32_t row) {
        const auto of_row = prepare(row);
        double terms[2] = {};
        design.each_object(row, [&](std::int32_t object) {
          if (!is_nan(out[object])) out[object] = static_cast<float>(change(of_row, object, terms));
        });
        by_row[2 * row] = terms[0], by_row[2 * row + 1] = terms[1];
      });
    };
    const auto total = [&](int term) {
      double sum = 0;
      for (std::int32_t row = 0; row < design.row_count; ++row) sum += by_row[2 * row + term];
      return sum;
    };
    double& is_followed = scratch[0];
    double& mean_size = scratch[1];

    each_row([](std::int32_t) { return 0; },
             [&](int, std::int32_t object, double* terms) {
               terms[0] += out[object], terms[1] += double{out[object]} * out[object];
               return out[object];
             });
    worker.once([&] {
      design.add_up(by_row, 2, sums);
      fitter.whitener.apply(sums);
      for (std::int32_t column = 0; column < columns; ++column) coefficients[column] = sums[column];
      fitter.whitener.apply_transposed(coefficients);
      const double squares = total(1);
      const double explained = Whitener::dot(sums, sums, columns);
      is_followed = model.follows(explained, squares) ? 1 : 0;
      for (std::int32_t row = 0; row < model.finer.row_count; ++row)
        by_row[2 * row] -= fitter.objects(row) * design.predict(row, coefficients);
      leak = model.of_error(sums, columns, squares, feature.present, fitter.rank) +
             model.missed(by_row, 2, squares - explained, feature.present, fitter.rank, finer_sums);
    });

    // An object alone in its category has the residual 0 in every feature, which would make them all alike. It gets a
    // score that the feature's own values hash to.
    const std::uint64_t key = worker.sum(table.objects, [&](std::int32_t object) {
      return is_nan(out[object]) ? 0 : static_cast<std::int64_t>(mix(mix(object) + word_of(out[object])) >> 32);
    });
    const bool has_freedom = !fitter.has_gaps() || fitter.rank + 3 <= feature.present;
    each_row(
        [&](std::int32_t row) {
          return Kokkos::pair<double, double>(design.predict(row, coefficients),
                                              sqrt(larger(1 - fitter.leverage(row), 0.0)));
        },
        [&](Kokkos::pair<double, double> fit, std::int32_t object, double* terms) {
          const double left =
              fit.second > 0.03 ? (out[object] - fit.first) / fit.second : normal_score(uniform_of(mix(key) + object));
          terms[0] += fabs(left);
          return has_freedom ? left : 0;
        });
    worker.once([&] {
      mean_size = total(0) / feature.present;
      design.add_up(by_row, 2, coefficients);
      fitter.solve(coefficients);
    });

    // In a paired design the fitted scale would be the residual's own size.
    each_row(
        [&](std::int32_t row) {
          return 3 * design.rank > table.objects ? mean_size : larger(design.predict(row, coefficients), mean_size / 4);
        },
        [&](double scale, std::int32_t object, double* terms) {
          const double scaled = mean_size > 1e-6 ? out[object] / scale : 0;
          terms[0] += scaled > 0 ? 1 : 0, terms[1] += fabs(scaled) > 1 ? 1 : 0;
          return scaled;
        });
    worker.once([&] {
      for (int term = 0; term < 2 && is_followed != 0; ++term) {
        const double share = total(term) / feature.present;
        for (std::int32_t row = 0; row < design.row_count; ++row) by_row[2 * row + term] -= share * fitter.objects(row);
        leak = larger(leak, model.missed(by_row + term, 2, feature.present * share * (1 - share), feature.present, 1,
                                         finer_sums));
      }
    });
  }
};

/// A set of the residuals of some features. `held` is what the call holds beside it.
template <class Exec, class Memory>
FeatureSet<Memory> adjust_by_ranks(const Exec& exec, const FeatureSet<Memory>& plain,
                                   const std::vector<std::int32_t>& features, WriteResiduals kernel, Footprint held,
                                   const Policy& policy) {
  const std::int64_t count = std::ssize(features);
  held.space += sizeof(float) * count * (plain.objects + 1);
  const std::int64_t doubles = WriteResiduals::scratch_for(plain.objects, kernel.design.row_count,
                                                           kernel.design.columns(), kernel.model.finer.columns()) +
                               Fitter::scratch_doubles(kernel.design, plain.has_gaps());
  const Footprint ranked{feature_set_bytes(count, plain.objects, plain.grid->host), 0};
  const Footprint spare =
      spare_after<Exec>(policy, held + ranked + Footprint{sizeof(double) * doubles, 0}, {plain.bytes(), 0});

  const Buffer<float, Memory> values("ccc::adjust::residuals", count * plain.objects);
  const auto listed = upload(exec, "ccc::adjust::features", features);
  kernel.features = listed.data();
  kernel.values = values.data();
  Progress progress(policy);
  paced_with_scratch("ccc::adjust::residuals", exec, count, doubles, spare, progress,
                     adjusting_nanoseconds * plain.objects, kernel);
  Options options = plain.options();
  options.keeps_values = plain.has_values;
  if (count < plain.size()) options.categorical.clear();
  return features_from(exec,
                       Kokkos::View<const float**, Kokkos::LayoutRight, Memory>(values.data(), count, plain.objects),
                       ReadAs::by_options, options, policy_beside<Exec>(policy, held));
}

/// Gives the features of a set the numbers that they have among `all`. The others are undefined, and are never counted.
template <class Exec, class Memory>
void spread_out(const Exec& exec, FeatureSet<Memory>& set, const std::vector<std::int32_t>& features,
                std::int32_t all) {
  FeatureInfo absent = set.host_infos.front();
  absent.family = Family::undefined;
  const std::vector<FeatureInfo> own = std::exchange(set.host_infos, std::vector<FeatureInfo>(all, absent));
  for (std::size_t i = 0; i < own.size(); ++i) set.host_infos[features[i]] = own[i];
  set.store_infos(exec);
  list_features(set);
  std::erase_if(set.counting_order,
                [&](std::int32_t i) { return !std::binary_search(features.begin(), features.end(), i); });
}

}  // namespace ccc::detail
