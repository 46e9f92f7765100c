// For the method of tables: each cut's mask, and its sums over the basis.
#pragma once

#include <ccc/features/adjusted.hpp>
#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/launch_workers.hpp>

namespace ccc::detail {

/// An item is a feature. Each mask is its neighbour's, with the objects between the two cuts flipped.
struct WriteCutMasks {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  FeatureTable table;
  AdjustedTable out;
  const std::int32_t* bit_of;  ///< By object.

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    const Feature feature = table[static_cast<std::int32_t>(item)];
    const auto flip = [&](std::int32_t cut, std::int32_t from, std::int32_t to) {
      const std::int32_t first = feature.index_of(from);
      worker.each(feature.index_of(to) - first, [&](std::int32_t i) {
        const std::int32_t bit = bit_of[feature.object_at(first + i)];
        Worker::flip(&out.word(cut, bit / 32), 1U << bit % 32);
      });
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
      flip(low, low == lowest ? 0 : out.places[low - 1].position, out.places[low].position);
    }
  }
};

struct WriteCutSums {
  AdjustedTable table;
  double* coefficients;  ///< By cut: those that predict its mask, less its mean.

  KOKKOS_FUNCTION void operator()(std::int64_t cut) const {
    const Design& design = table.design;
    double* own = coefficients + cut * table.columns();
    const double share = double{table.places[cut].above} / table.objects;
    for (std::int32_t column = 0; column < table.columns(); ++column) own[column] = 0;
    for (std::int32_t row = 0; row < design.row_count; ++row)
      design.add(row, table.above(cut, row) - share * design.rows[row].objects, own);
    design.whitener.apply(own);
    for (std::int32_t column = 0; column < table.columns(); ++column)
      table.sums(cut)[column] = static_cast<float>(own[column]);
    design.whitener.apply_transposed(own, table.columns());
  }
};

}  // namespace ccc::detail
