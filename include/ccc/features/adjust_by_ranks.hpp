// The method of ranks: each numeric feature becomes the scaled residuals of its normal scores.
#pragma once

#include <ccc/features/covariates.hpp>
#include <ccc/features/ranking.hpp>

namespace ccc::detail {

/// An item is a thread with scratch of its own.
struct WriteResiduals {
  FeatureTable table;
  Design design;
  std::uint64_t seed;
  std::int64_t first_place;
  IndexRange features;
  std::int64_t threads;
  std::int64_t scratch_doubles;
  double* scratch;
  float* values;

  static std::int64_t scratch_for(std::int64_t objects, std::int64_t columns, bool has_gaps) {
    return divide_up(objects, 2) + columns + (has_gaps ? columns * columns : 0);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    double* own = scratch + thread * scratch_doubles;
    double* coefficients = own + divide_up(table.objects, 2);
    for (std::int64_t index = features.first + thread; index < features.last; index += threads) {
      const Feature feature = table[static_cast<std::int32_t>(index)];
      float* out = values + index * table.objects;
      auto* order = reinterpret_cast<std::uint32_t*>(own);
      write_order(feature, order, out);
      const std::uint64_t key = mix(mix(seed) + first_place + index);
      const bool is_scored = !feature.is_categorical && table.infos[index].family != Family::undefined;
      for (std::int32_t position = 0, first = 0, run = -1; position < feature.present; ++position) {
        if ((order[position] & new_value_bit) != 0) first = position, ++run;
        order[position] &= ~new_value_bit;
        if (!is_scored) {
          out[order[position]] =
              table.infos[index].family == Family::undefined && !feature.is_categorical ? 0 : static_cast<float>(run);
          continue;
        }
        // An inside-out shuffle of the scores within each tie.
        const std::uint32_t other =
            order[first + (position == first ? 0 : mix(key + position) % (position - first + 1))];
        out[order[position]] = out[other];
        out[other] = static_cast<float>(normal_score((position + 0.5) / feature.present));
      }
      if (is_scored) take_residuals(feature, key, out, coefficients);
    }
  }

 private:
  /// With the zeros that a sparse feature leaves out. It makes all values missing.
  KOKKOS_FUNCTION void write_order(const Feature& feature, std::uint32_t* order, float* out) const {
    const SparseEntries& sparse = feature.sparse;
    for (std::int32_t object = 0; object < table.objects; ++object) out[object] = 0;
    for (std::int32_t index = 0; index < table.objects - sparse.zeros; ++index) {
      order[index < sparse.first_zero ? index : index + sparse.zeros] = feature.order[index];
      out[feature.object_at(index)] = 1;
    }
    for (std::int32_t object = 0, position = sparse.first_zero; object < table.objects; ++object) {
      if (out[object] == 0) order[position] = object | (position == sparse.first_zero ? new_value_bit : 0), ++position;
      out[object] = static_cast<float>(not_a_number);
    }
  }

  KOKKOS_FUNCTION void fit(const Whitener& whitener, const float* out, bool is_of_sizes, double* coefficients) const {
    for (std::int32_t column = 0; column < design.columns(); ++column) coefficients[column] = 0;
    for (std::int32_t object = 0; object < table.objects; ++object) {
      const double value = out[object];
      if (!is_nan(value)) design.add(design.row_of[object], is_of_sizes ? fabs(value) : value, coefficients);
    }
    whitener.apply(coefficients);
    whitener.apply_transposed(coefficients, design.columns());
  }

  KOKKOS_FUNCTION void take_residuals(const Feature& feature, std::uint64_t key, float* out,
                                      double* coefficients) const {
    const bool has_gaps = feature.present < table.objects;
    const Whitener whitener = has_gaps ? Whitener{coefficients + design.columns(), design.columns()} : design.whitener;
    bool has_freedom = true;
    if (has_gaps) {
      for (std::int32_t i = 0; i < design.columns() * design.columns(); ++i) whitener.entries[i] = 0;
      for (std::int32_t object = 0; object < table.objects; ++object) {
        if (!is_nan(out[object])) design.add_to_gram(design.row_of[object], 1, whitener);
      }
      has_freedom = whitener.factorise() + 3 <= feature.present;
    }
    fit(whitener, out, false, coefficients);
    double mean_size = 0;
    for (std::int32_t object = 0; object < table.objects; ++object) {
      if (is_nan(out[object])) continue;
      const std::int32_t row = design.row_of[object];
      const double free = 1 - (has_gaps ? design.leverage(row, whitener) : design.rows[row].leverage);
      // An object alone in its category has the residual 0 in every feature, which would make them all alike.
      const double left = free > 1e-3 ? (out[object] - design.predict(row, coefficients)) / sqrt(free)
                                      : normal_score((static_cast<double>(mix(~key + object) >> 40) + 0.5) * 0x1p-24);
      out[object] = has_freedom ? static_cast<float>(left) : 0;
      mean_size += fabs(left) / feature.present;
    }
    fit(whitener, out, true, coefficients);
    for (std::int32_t object = 0; object < table.objects; ++object)
      out[object] =
          static_cast<float>(out[object] / larger(design.predict(design.row_of[object], coefficients), mean_size / 4));
  }
};

template <class Exec>
std::int64_t residual_threads(const Exec& exec, std::int64_t features, const Footprint& each) {
  const std::int64_t most = on_host<Exec> ? exec.concurrency() : tuning<Exec>.workspace_bytes / each.space;
  return std::max<std::int64_t>(1, std::min(most, features));
}

template <class Exec, class Memory>
FeatureSet<Memory> adjust_by_ranks(const Exec& exec, const FeatureSet<Memory>& plain, HostDesign& host,
                                   const Adjustment& adjustment, const Policy& policy) {
  const std::int64_t size = std::int64_t{plain.size()} * plain.objects;
  const std::int64_t doubles = WriteResiduals::scratch_for(plain.objects, host.columns, plain.has_gaps());
  const Footprint held{plain.bytes() + host.bytes() + sizeof(float) * size, 0};
  const Footprint each{sizeof(double) * doubles, 0};
  const Footprint ranked{feature_set_bytes(plain.size(), plain.objects, plain.grid->host), 0};
  const Footprint spare = spare_after<Exec>(policy, held + ranked + each, {plain.bytes(), 0});
  const Buffer<float, Memory> values("ccc::adjust::residuals", size);
  {
    const Design on_the_host = host.view();
    for (std::int32_t row = 0; row < on_the_host.row_count; ++row)
      host.rows[row].leverage = on_the_host.leverage(row, on_the_host.whitener);
    Holdings<Memory> stored;
    const Design design = stored_design(exec, host, stored);
    const std::int64_t threads = 1 + units_within<Exec>(spare, each, residual_threads(exec, plain.size(), each) - 1);
    const Buffer<double, Memory> scratch("ccc::adjust::scratch", threads * doubles);
    const FenceOnExit<Exec> fence(exec);
    Progress progress(policy);
    progress.paced(exec, plain.size(), adjusting_nanoseconds * plain.objects,
                   [&](std::int64_t first, std::int64_t last) {
                     launch("ccc::adjust::residuals", exec, threads,
                            WriteResiduals{.table = plain.table(),
                                           .design = design,
                                           .seed = adjustment.seed,
                                           .first_place = adjustment.first_place,
                                           .features = {first, last},
                                           .threads = threads,
                                           .scratch_doubles = doubles,
                                           .scratch = scratch.data(),
                                           .values = values.data()});
                   });
  }
  Options options = plain.options();
  options.keeps_values = plain.has_values;
  return features_from(
      exec, Kokkos::View<const float**, Kokkos::LayoutRight, Memory>(values.data(), plain.size(), plain.objects),
      ReadAs::by_options, options, policy_beside<Exec>(policy, held));
}

}  // namespace ccc::detail
