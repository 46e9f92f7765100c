// What a design predicts of stored scores, the tested scores that are left, and their moments.
#pragma once

#include <ccc/math/design.hpp>
#include <ccc/significance/shapes/scores.hpp>

namespace ccc::detail {

/// Of each stored score of x with each of y.
struct ScoreProducts {
  double of[most_stored][most_stored] = {};
};

/// Some of them, numbered by row. They are spelled out so that a compiler takes the objects in vectors.
template <int... Which>
KOKKOS_FORCEINLINE_FUNCTION void add_products(const std::uint32_t* x, const std::uint32_t* y, std::int32_t count,
                                              ScoreProducts& to) {
  std::int32_t sums[most_stored * most_stored] = {};
  for (std::int32_t i = 0; i < count; ++i)
    ((sums[Which] += score_in(x[i], Which / most_stored) * score_in(y[i], Which % most_stored)), ...);
  ((to.of[Which / most_stored][Which % most_stored] += sums[Which]), ...);
}

/// Less the products of their fits: bit for bit what a panel gives. Two features need only those with a line, and that
/// of their bowls.
template <bool WantsAll>

KOKKOS_FORCEINLINE_FUNCTION ScoreProducts multiply_scored(const Scored& x, const Scored& y, std::int32_t columns) {
  ScoreProducts products;
  const auto is_wanted = [](int a, int b) { return WantsAll || a * b <= 1; };
  const bool is_swapped = x.size > y.size || (x.size == y.size && x.words != nullptr);
  const Scored& shorter = is_swapped ? y : x;
  const Scored& other = is_swapped ? x : y;
  for (std::int32_t i = 0, place = 0; shorter.words == nullptr && i < shorter.size; ++i) {
    place = &x == &y ? i : Scorer::find_place(other, shorter.objects[i], place);
    for (std::int32_t k = 0; k < other.stored && place < other.size && other.object(place) == shorter.objects[i]; ++k)
      (is_swapped ? products.of[k][0] : products.of[0][k]) += shorter.entries[i] * score_in(other.word(place), k);
  }
  constexpr std::int32_t run = 1 << 16;  // whose sums fit 32 bits
  for (std::int32_t first = 0; shorter.words != nullptr && first < x.size; first += run) {
    const std::int32_t count = smaller(run, x.size - first);
    if constexpr (WantsAll)
      add_products<6, 7, 9, 11, 13, 14, 10, 15>(x.words + first, y.words + first, count, products);
    add_products<0, 1, 2, 3, 4, 5, 8, 12>(x.words + first, y.words + first, count, products);
  }
  for (std::int32_t a = 0; a < x.stored; ++a) {
    for (std::int32_t b = 0; b < y.stored && is_wanted(a, b); ++b)
      products.of[a][b] -= dot_reals(x.fits[a], y.fits[b], columns);
  }
  return products;
}

/// Once it has its fits. The bowl and the waves are made orthogonal to the scores before them. High is the positive
/// part of z, and 0.15 of the size of its negative part, and low the reverse.
KOKKOS_FORCEINLINE_FUNCTION void find_parts(Scored& own, std::int32_t columns) {
  const ScoreProducts gram = multiply_scored<true>(own, own, columns);
  double parts[score_count][most_stored] = {{1}, {0, 1}, {0.425, 0.575}, {-0.425, 0.575}, {0, 0, 1}, {0, 0, 0, 1}};
  double times_gram[score_count][most_stored] = {};
  for (std::int32_t score = 0; score < score_count; ++score) {
    double* part = parts[score];
    const std::int32_t last = score >= wave_3 ? score - 2 : smaller(score, 1);
    const bool is_mixed = score == high || score == low;
    for (std::int32_t earlier = 0; earlier < score && !is_mixed && score < own.tested();
         earlier += earlier == bowl ? 3 : 1) {
      for (std::int32_t k = 0; k < last; ++k) part[k] -= times_gram[earlier][last] * parts[earlier][k];
    }
    for (std::int32_t k = 0; k < most_stored; ++k) times_gram[score][k] = Whitener::dot(gram.of[k], part, most_stored);
    const double squares = Whitener::dot(times_gram[score], part, most_stored);
    // Fits are floats, so less than this is their rounding.
    const bool is_left =
        score < own.tested() &&
        (is_mixed ? own.has_bowl()
                  : squares > 1e-5 * (gram.of[last][last] + dot_reals(own.fits[last], own.fits[last], columns)));
    const double scale = is_left ? 1 / sqrt(squares) : 0;
    for (std::int32_t k = 0; k < most_stored; ++k)
      own.parts[score][k] = static_cast<float>(part[k] *= scale), times_gram[score][k] *= scale;
  }
}

/// The objects of one row of the design have the same prediction, so sums go by rows first.
class ScoreFitter {
 public:
  KOKKOS_FUNCTION static std::int64_t scratch_doubles(std::int64_t rows, std::int64_t columns, std::int32_t stored) {
    return rows * (3 * stored + 5) + columns;
  }

  KOKKOS_FUNCTION ScoreFitter(const Design& design, Scored& own, double* scratch)
      : design_(design),
        own_(own),
        sums_(scratch),
        by_row_(scratch + design.columns()),
        width_(own.stored + 2 * own.tested() + 1) {}

  /// Gaps get what the feature's own objects predict, so that they have no residual.
  KOKKOS_FUNCTION void fill_gaps(const Feature& feature, const Fitter& fitter) const {
    const std::int32_t gaps = design_.rows[design_.row_count].first - feature.present;
    for (std::int32_t i = 0; i < gaps; ++i) Scorer::store(own_, Scorer::find_place(own_, feature.missing_object(i)), 0);
    add_up_rows();
    for (std::int32_t k = 0; k < own_.stored; ++k) {
      add_up_columns(k);
      fitter.solve(sums_);
      for (std::int32_t i = 0; i < gaps; ++i) {
        const std::int32_t place = Scorer::find_place(own_, feature.missing_object(i));
        Scorer::store(own_, place, own_.word(place) | as_byte(design_.predict(row_of(place), sums_), k));
      }
    }
  }

  /// It leaves each row with its predictions.
  KOKKOS_FUNCTION void find_fits() const {
    add_up_rows();
    for (std::int32_t k = 0; k < own_.stored; ++k) {
      store(k, own_.fits[k]);
      design_.whitener.apply_transposed(sums_);
      for (std::int32_t row = 0; row < design_.row_count; ++row) at(row)[k] = design_.predict(row, sums_);
    }
  }

  /// Once it has its fits and parts.
  KOKKOS_FUNCTION void find_moments() const {
    const double objects = design_.rows[design_.row_count].first;
    const auto add = [&](double* row, std::uint32_t word, double count) {
      double left[most_stored] = {};
      for (std::int32_t k = 0; k < own_.stored; ++k) left[k] = score_in(word, k) - row[k];
      for (std::int32_t score = 0; score < own_.tested(); ++score) {
        const float* part = own_.parts[score];
        const double value = (part[0] * left[0] + part[1] * left[1]) + (part[2] * left[2] + part[3] * left[3]);
        row[own_.stored + 2 * score] += count * value * value;
        row[own_.stored + 2 * score + 1] += count * value * value * value;
      }
      row[width_ - 1] += count;
    };
    for (std::int32_t i = 0; i < own_.size; ++i) {
      if (own_.word(i) != 0) add(at(row_of(i)), own_.word(i), 1);
    }
    for (std::int32_t row = 0; row < design_.row_count; ++row)
      add(at(row), 0, design_.rows[row].objects - at(row)[width_ - 1]);
    own_.unevenness = 0;
    for (std::int32_t i = 0; i < 2 * own_.tested(); ++i) {
      store(own_.stored + i, own_.moments + std::int64_t{i} * design_.columns(),
            i % 2 == 0 ? objects : objects * sqrt(objects));
      const double variance = i % 2 == 0 ? Whitener::dot(sums_, sums_, design_.columns()) * objects - 1 : 0;
      own_.unevenness = larger(own_.unevenness, static_cast<float>(sqrt(larger(variance, 0.0))));
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION double* at(std::int64_t row) const { return by_row_ + row * width_; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t row_of(std::int32_t place) const {
    return design_.row_count == 1 ? 0 : design_.row_of[own_.object(place)];
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_up_rows() const {
    clear(by_row_, std::int64_t{design_.row_count} * width_);
    const bool is_one_row = design_.row_count == 1 && own_.words != nullptr;
    for (std::int32_t k = 0; k < own_.stored && is_one_row; ++k) {
      std::int64_t sum = 0;
      for (std::int32_t i = 0, size = own_.size; i < size; ++i) sum += score_in(own_.words[i], k);
      by_row_[k] = static_cast<double>(sum);
    }
    for (std::int32_t i = 0; i < own_.size && !is_one_row; ++i) {
      for (std::int32_t k = 0; k < own_.stored; ++k) at(row_of(i))[k] += score_in(own_.word(i), k);
    }
  }

  KOKKOS_FUNCTION void add_up_columns(std::int32_t which) const {
    clear(sums_, design_.columns());
    for (std::int32_t row = 0; row < design_.row_count; ++row) design_.add(row, at(row)[which], sums_);
  }

  KOKKOS_FUNCTION void store(std::int32_t which, float* to, double factor = 1) const {
    add_up_columns(which);
    design_.whitener.apply(sums_);
    for (std::int32_t column = 0; column < design_.columns(); ++column)
      to[column] = static_cast<float>(factor * sums_[column]);
  }

  const Design& design_;
  Scored& own_;
  double* sums_;
  double* by_row_;
  std::int32_t width_;
};

/// The design that has nothing but the mean of so many objects.
struct MeanDesign {
  DesignRow rows[2];
  DesignEntry entry{1, 0};
  Envelope envelope{0, 0};
  double whitener;
  Design design;

  KOKKOS_FUNCTION explicit MeanDesign(std::int32_t objects)
      : rows{{0, objects, 0, 0}, {objects, 0, 1, 0}},
        whitener(1 / sqrt(1.0 * objects)),
        design{nullptr, rows, &entry, nullptr, 1, 1, {&whitener, &envelope, 1, 1}} {}
  MeanDesign(const MeanDesign&) = delete;
  MeanDesign& operator=(const MeanDesign&) = delete;
};

}  // namespace ccc::detail
