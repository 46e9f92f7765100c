// How much a pair's coefficients differ between groups: Cochran's Q of their angles, asin(sqrt(ccc) n / (n + 2)).
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/features/scores.hpp>

namespace ccc::detail {

/// Scores are counted in 256 bins for each doubling of 1 + 64 Q.
inline constexpr std::int64_t score_bins = 40 << 8;

KOKKOS_INLINE_FUNCTION std::int64_t score_bin(double score) {
  const auto bin = static_cast<std::int64_t>((bits_of(1 + 64 * larger(score, 0.0)) - bits_of(1.0)) >> (52 - 8));
  return smaller(bin, score_bins - 1);
}

/// Within 1e-4, by Abramowitz and Stegun's 4.4.45. It costs a fraction of `asin`.
KOKKOS_INLINE_FUNCTION float angle_of(float sine) {
  return 1.5707288F - sqrtf(1 - sine) * (1.5707288F + sine * (-0.2121144F + sine * (0.0742610F - sine * 0.0187293F)));
}

/// One feature set in one group.
struct ComparedSet {
  Scores ranks;
  float* evenness;  ///< By feature: 4 s (1 - s), where s is the largest tie's share of the objects, and at least 1/2.
  AdjustedTable adjusted;
  /// By feature: how many objects rank above the mean, and then a bit for each. By tables, the cuts serve instead.
  std::uint32_t* halves;
  std::int32_t words;  ///< Of those, with the count.

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t* half_of(std::int64_t feature) const { return halves + feature * words; }
};

/// Once the set has its ranks.
struct DescribeCompared {
  ComparedSet set;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto index = static_cast<std::int32_t>(item);
    const Feature feature = set.ranks.table[index];
    std::int32_t largest = set.ranks.table.infos[index].ties.largest;
    for (std::int32_t c = 0; feature.is_categorical && c < feature.cells; ++c)
      largest = larger(largest, feature.cluster_size(0, c));
    const double share = larger(0.5, static_cast<double>(largest) / larger(feature.present, 1));
    set.evenness[index] = static_cast<float>(4 * share * (1 - share));
    if (set.adjusted.is_by_tables()) return;
    std::uint32_t* half = set.half_of(index);
    for (std::int32_t word = 0; word < set.words; ++word) half[word] = 0;
    if (is_nan(*set.ranks.offsets_of(index))) return;
    const bool is_sparse = feature.cell_of == nullptr;
    const double mean = *set.ranks.offsets_of(index) / sqrt(1.0 * set.ranks.table.objects);
    for (std::int32_t i = 0; i < (is_sparse ? feature.sparse.size : set.ranks.table.objects); ++i) {
      const std::uint32_t object = is_sparse ? feature.sparse.objects[i] : i;
      const std::uint32_t is_above = set.ranks.of(index)[i] > larger(mean, 0.0) ? 1 : 0;
      half[0] += is_above;
      half[1 + object / 32] |= is_above << object % 32;
    }
  }
};

struct ComparedGroup {
  ComparedSet x;
  ComparedSet y;
  bool has_gaps;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t objects(std::int32_t a, std::int32_t b) const {
    const std::int32_t all = x.ranks.table.objects;
    return has_gaps ? common_objects(x.ranks.table[a], y.ranks.table[b], all) : all;
  }

  /// A quick guess at a slope's sign, from the objects in both upper halves. It is 0 where there is none to be had.
  [[nodiscard]] KOKKOS_FUNCTION int guessed_sign(std::int32_t a, std::int32_t b) const {
    if (x.adjusted.is_by_tables()) {
      const auto middle = [](const AdjustedFeature& own) { return own.first_cut + own.cuts / 2; };
      if (has_gaps) return 0;
      return residual_count(x.adjusted, middle(x.adjusted.of(a)), y.adjusted, middle(y.adjusted.of(b))) > 0 ? 1 : -1;
    }
    const std::uint32_t* of_x = x.half_of(a);
    const std::uint32_t* of_y = y.half_of(b);
    if (of_x[0] == 0 || of_y[0] == 0) return 0;
    std::uint32_t both = 0;
    for (std::int32_t word = 1; word < x.words; ++word) both += count_bits(of_x[word] & of_y[word]);
    return std::int64_t{both} * x.ranks.table.objects > std::int64_t{of_x[0]} * of_y[0] ? 1 : -1;
  }

  /// That of Spearman's correlation, if it is four standard deviations from 0.
  [[nodiscard]] KOKKOS_FUNCTION int sign(std::int32_t a, std::int32_t b) const {
    const double rho = estimate_correlation(x.ranks, a, y.ranks, b).value;
    const double filled = 1.0 * x.ranks.table.infos[a].present * y.ranks.table.infos[b].present / objects(a, b);
    if (!(rho * rho * filled > 16)) return 0;
    return rho > 0 ? 1 : -1;
  }
};

struct ScorePairs {
  /// Where weight times coefficient is less, a sign is not worth finding: it could add little to the score.
  static constexpr double least_strength = 6;

  Block block;
  const ComparedGroup* groups;
  std::int32_t group_count;
  std::int32_t* bins;  ///< `unwanted` for an undefined pair.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    block.cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
      bins[i] = static_cast<std::int32_t>(is_nan(block.results.doubles()[i]) ? unwanted : score_bin(score(i, x, y)));
    });
  }

 private:
  struct Term {
    double weight;
    double angle;
    bool is_strong;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Term term(std::int32_t group, std::int64_t i, std::int32_t x,
                                                      std::int32_t y) const {
    const auto value = static_cast<float>(block.by_group[group * block.size + i]);
    if (is_nan(value)) return {.weight = 0, .angle = 0, .is_strong = false};
    const ComparedGroup& own = groups[group];
    const auto n = static_cast<float>(own.objects(x, y));
    const float weight = n * smaller(own.x.evenness[x], own.y.evenness[y]);
    return {.weight = weight,
            .angle = angle_of(sqrtf(value) * (n / (n + 2))),
            .is_strong = weight * value > least_strength};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double score(std::int64_t i, std::int32_t x, std::int32_t y) const {
    double weights = 0;
    double sum = 0;
    double squares = 0;
    std::int32_t strong = 0;
    for (std::int32_t group = 0; group < group_count; ++group) {
      const Term own = term(group, i, x, y);
      weights += own.weight, sum += own.weight * own.angle, squares += own.weight * own.angle * own.angle;
      strong += own.is_strong ? 1 : 0;
    }
    if (strong > 1) sum -= 2 * turned(i, x, y);
    return weights > 0 ? squares - sum * sum / weights : 0;
  }

  /// The coefficient has no sign, so a slope that turns round would score 0. If some groups rise and others fall, this
  /// is the weighted sum of the angles of those that fall.
  [[nodiscard]] KOKKOS_FUNCTION double turned(std::int64_t i, std::int32_t x, std::int32_t y) const {
    bool may_rise = false;
    bool may_fall = false;
    for (std::int32_t group = 0; group < group_count; ++group) {
      if (!term(group, i, x, y).is_strong) continue;
      const int guess = groups[group].guessed_sign(x, y);
      may_rise |= guess >= 0, may_fall |= guess <= 0;
    }
    if (!may_rise || !may_fall) return 0;
    bool rises = false;
    double falling = 0;
    for (std::int32_t group = 0; group < group_count; ++group) {
      const Term own = term(group, i, x, y);
      const int sign = own.is_strong ? groups[group].sign(x, y) : 0;
      rises |= sign > 0;
      falling += sign < 0 ? own.weight * own.angle : 0;
    }
    return rises ? falling : 0;
  }
};

}  // namespace ccc::detail
