// The method of ranks: a numeric feature becomes the scaled residuals of its normal scores.
#pragma once

#include <ccc/features/leaks.hpp>
#include <ccc/features/ranking.hpp>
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

  static std::int64_t scratch_for(std::int64_t objects, std::int64_t columns, std::int64_t finer_columns) {
    return divide_up(objects, 2) + 2 * columns + finer_columns;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const std::int32_t index = features[item];
    const Feature feature = table[index];
    float* out = values + item * table.objects;
    auto* order = reinterpret_cast<std::uint32_t*>(scratch);
    write_order(feature, order, out);
    const bool is_undefined = table.infos[index].family == Family::undefined && !feature.is_categorical;
    std::uint64_t key = breaks_ties ? mix(mix(seed) + first_place + index) : 0;
    float category = 0;
    feature.each_tie([&](std::int32_t first, std::int32_t last, std::int32_t) {
      const bool is_shuffled = breaks_ties && !feature.is_categorical && !is_undefined;
      const auto score = static_cast<float>(feature.is_categorical ? category++
                                            : is_undefined         ? 0
                                                                   : mean_normal_score(first, last, feature.present));
      for (std::int32_t position = first; position < last; ++position) {
        if (!breaks_ties) key += mix(order[position] + 1) * first;
        if (!is_shuffled) {
          out[order[position]] = score;
          continue;
        }
        // An inside-out shuffle of the scores within the tie.
        const std::uint32_t other =
            order[first + (position == first ? 0 : mix(key + position) % (position - first + 1))];
        out[order[position]] = out[other];
        out[other] = static_cast<float>(normal_score((position + 0.5) / feature.present));
      }
    });
    if (!feature.is_categorical && !is_undefined)
      leaks[index] = take_residuals(feature, key, out, scratch + divide_up(table.objects, 2));
  }

 private:
  /// With the zeros that a sparse feature leaves out. It makes all values missing.
  KOKKOS_FUNCTION void write_order(const Feature& feature, std::uint32_t* order, float* out) const {
    const SparseEntries& sparse = feature.sparse;
    for (std::int32_t object = 0; object < table.objects; ++object) out[object] = 0;
    for (std::int32_t index = 0; index < table.objects - sparse.zeros; ++index) {
      order[index < sparse.first_zero ? index : index + sparse.zeros] = feature.object_at(index);
      out[feature.object_at(index)] = 1;
    }
    for (std::int32_t object = 0, position = sparse.first_zero; object < table.objects; ++object) {
      if (out[object] == 0) order[position++] = object;
      out[object] = static_cast<float>(not_a_number);
    }
  }

  /// Returns the feature's leak.
  KOKKOS_FUNCTION float take_residuals(const Feature& feature, std::uint64_t key, float* out, double* scratch) const {
    double* sums = scratch;
    double* coefficients = sums + design.columns();
    double* finer_sums = coefficients + design.columns();
    const Fitter fitter = fitter_for(design, feature, finer_sums + model.finer.columns());
    clear(scratch, 2 * design.columns() + model.finer.columns());
    double squares = 0;
    for (std::int32_t object = 0; object < table.objects; ++object) {
      if (is_nan(out[object])) continue;
      design.add(design.row_of[object], out[object], sums);
      if (model.finer.columns() > 0) model.finer.add(design.row_of[object], out[object], finer_sums);
      squares += double{out[object]} * out[object];
    }
    fitter.whitener.apply(sums);
    for (std::int32_t column = 0; column < design.columns(); ++column) coefficients[column] = sums[column];
    fitter.whitener.apply_transposed(coefficients);
    float leak = model.leak(fitter, feature.present, squares, sums, coefficients, finer_sums);

    double mean_size = 0;
    for (std::int32_t object = 0; object < table.objects; ++object) {
      if (is_nan(out[object])) continue;
      const std::int32_t row = design.row_of[object];
      const double free = 1 - fitter.leverage(row);
      // An object alone in its category has the residual 0 in every feature, which would make them all alike. It gets a
      // score that the feature's own order hashes to.
      const double left = free > 1e-3 ? (out[object] - design.predict(row, coefficients)) / sqrt(free)
                                      : normal_score((static_cast<double>(mix(~key + object) >> 40) + 0.5) * 0x1p-24);
      out[object] = !fitter.has_gaps() || fitter.rank + 3 <= feature.present ? static_cast<float>(left) : 0;
      mean_size += fabs(left) / feature.present;
    }
    fitter.fit([&](std::int32_t object) { return fabs(out[object]); }, coefficients);
    for (std::int32_t object = 0; object < table.objects; ++object) {
      // In a paired design the fitted scale would be the residual's own size.
      const double scale = 3 * design.rank > table.objects
                               ? mean_size
                               : larger(design.predict(design.row_of[object], coefficients), mean_size / 4);
      out[object] = static_cast<float>(mean_size > 1e-6 ? out[object] / scale : 0 * out[object]);
    }
    if (model.finer.columns() == 0 || !LeakModel::is_followed(Whitener::dot(sums, sums, design.columns()), squares))
      return leak;
    for (const bool is_of_size : {false, true})
      leak = larger(leak, leak_of_half(out, feature.present, is_of_size, finer_sums));
    return leak;
  }

  /// Of whether a scaled residual is positive, or else large.
  KOKKOS_FUNCTION float leak_of_half(const float* out, std::int32_t present, bool is_of_size,
                                     double* finer_sums) const {
    const auto holds = [&](std::int32_t object) { return is_of_size ? fabsf(out[object]) > 1 : out[object] > 0; };
    double share = 0;
    for (std::int32_t object = 0; object < table.objects; ++object) share += holds(object) ? 1.0 / present : 0;
    clear(finer_sums, model.finer.columns());
    for (std::int32_t object = 0; object < table.objects; ++object) {
      if (!is_nan(out[object])) model.finer.add(design.row_of[object], (holds(object) ? 1 : 0) - share, finer_sums);
    }
    return model.missed(finer_sums, present * share * (1 - share), present, 1);
  }
};

/// A set of the residuals of some features. `held` is what the call holds beside it.
template <class Exec, class Memory>
FeatureSet<Memory> adjust_by_ranks(const Exec& exec, const FeatureSet<Memory>& plain,
                                   const std::vector<std::int32_t>& features, WriteResiduals kernel, Footprint held,
                                   const Policy& policy) {
  const std::int64_t count = std::ssize(features);
  held.space += sizeof(float) * count * (plain.objects + 1);
  const std::int64_t doubles =
      WriteResiduals::scratch_for(plain.objects, kernel.design.columns(), kernel.model.finer.columns()) +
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
