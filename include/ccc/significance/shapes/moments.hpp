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

/// Less the products of their fits: bit for bit what a panel gives. Shapes need only those with a line, and that of
/// the bowls.

KOKKOS_FORCEINLINE_FUNCTION ScoreProducts multiply_scored(const Scored& x, const Scored& y, std::int32_t columns) {
  ScoreProducts products;

  const bool is_swapped = x.size > y.size || (x.size == y.size && x.words != nullptr);
  const Scored& shorter = is_swapped ? y : x;
  const Scored& other = is_swapped ? x : y;
  for (std::int32_t i = 0, place = 0; shorter.words == nullptr && i < shorter.size; ++i) {
    place = Scorer::find_place(other, shorter.objects[i], place);
    for (std::int32_t k = 0; k < other.stored && place < other.size && other.object(place) == shorter.objects[i]; ++k)
      (is_swapped ? products.of[k][0] : products.of[0][k]) += shorter.entries[i] * score_in(other.word(place), k);
  }
  constexpr std::int32_t run = 1 << 16;  // whose sums fit 32 bits
  for (std::int32_t first = 0; shorter.words != nullptr && first < x.size; first += run)
    add_products<0, 1, 2, 3, 4, 5, 8, 12>(x.words + first, y.words + first, smaller(run, x.size - first), products);
  for (std::int32_t a = 0; a < x.stored; ++a) {
    for (std::int32_t b = 0; b < y.stored && a * b <= 1; ++b)
      products.of[a][b] -= dot_reals(x.fits[a], y.fits[b], columns);
  }
  return products;
}

/// Once it has its fits. The bowl and the waves are made orthogonal to the scores before them. High is the positive
/// part of z, and 0.15 of the size of its negative part, and low the reverse.
template <class Worker>
KOKKOS_FORCEINLINE_FUNCTION void find_parts(const Worker& worker, Scored& own, std::int32_t columns) {
  ScoreProducts gram;
  for (std::int32_t a = 0; a < own.stored; ++a) {
    for (std::int32_t b = 0; b <= a; ++b) {
      const std::int64_t sum = worker.sum(
          own.size, [&](std::int32_t i) { return std::int64_t{score_in(own.word(i), a) * score_in(own.word(i), b)}; });
      gram.of[a][b] = gram.of[b][a] = static_cast<double>(sum) - dot_reals(own.fits[a], own.fits[b], columns);
    }
  }
  double parts[score_count][most_stored] = {{1}, {0, 1}, {0.425, 0.575}, {-0.425, 0.575}, {0, 0, 1}, {0, 0, 0, 1}};
  double times_gram[score_count][most_stored] = {};
  for (std::int32_t score = 0; score < score_count; ++score) {
    double* part = parts[score];
    const std::int32_t last = score >= wave_3 ? score - 2 : smaller(score, 1);
    const bool is_mixed = score == high_score || score == low_score;
    for (std::int32_t earlier = 0; earlier < score && !is_mixed && score < own.tested();
         earlier += earlier == bowl_score ? 3 : 1) {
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

/// The objects of one row of the design have the same prediction, so sums go by rows first. A one-sided feature needs
/// only the sums of its score's first three powers there, which are exact in any order.
template <class Worker>
class ScoreFitter {
 public:
  KOKKOS_FUNCTION static std::int64_t scratch_doubles(std::int64_t rows, std::int64_t columns, std::int32_t stored) {
    return (rows + columns) * width_for(stored) + columns * stored;
  }

  KOKKOS_FUNCTION ScoreFitter(const Worker& worker, const Design& design, Scored& own, double* scratch)
      : worker_(worker),
        design_(design),
        own_(own),
        width_(width_for(own.stored)),
        columns_(design.columns()),
        coefficients_(scratch),
        sums_(scratch + columns_ * own.stored),
        by_row_(sums_ + columns_ * width_) {}

  /// Gaps get what the feature's own objects predict, so that they have no residual.
  KOKKOS_FUNCTION void fill_gaps(const Feature& feature, const Fitter& fitter) const {
    const auto each_gap = [&](const auto& word_at) {
      worker_.each(design_.rows[design_.row_count].first - feature.present, [&](std::int32_t i) {
        Scorer::store(own_, Scorer::find_place(own_, feature.missing_object(i)),
                      word_at(design_.row_of[feature.missing_object(i)]));
      });
    };
    each_gap([](std::int32_t) { return 0U; });
    add_up_rows();
    worker_.each(own_.stored, [&](std::int32_t k) {
      design_.add_up(by_row_ + k, width_, coefficients(k)), fitter.solve(coefficients(k));
    });
    each_gap([&](std::int32_t row) {
      std::uint32_t word = 0;
      for (std::int32_t k = 0; k < own_.stored; ++k) word |= as_byte(design_.predict(row, coefficients(k)), k);
      return word;
    });
  }

  KOKKOS_FUNCTION void find_fits() const {
    add_up_rows();
    worker_.each(own_.stored, [&](std::int32_t k) {
      store(k, coefficients(k), own_.fits[k], 1);
      design_.whitener.apply_transposed(coefficients(k));
    });
  }

  /// After find_fits and find_parts.
  KOKKOS_FUNCTION void find_moments() const {
    worker_.each(design_.row_count, [&](std::int32_t row) {
      double* sums = by_row_ + std::int64_t{row} * width_;
      double fitted[most_stored] = {};
      for (std::int32_t k = 0; k < own_.stored; ++k) fitted[k] = design_.predict(row, coefficients(k));
      if (own_.stored == 1) {
        const double part = own_.parts[line_score][0];
        const double all = design_.rows[row].objects * fitted[0];
        const double square = sums[1] - fitted[0] * (2 * sums[0] - all);
        const double cube = sums[2] - fitted[0] * (3 * sums[1] - fitted[0] * (3 * sums[0] - all));
        sums[0] = part * part * square, sums[1] = part * part * part * cube;
        return;
      }
      double powers[2 * score_count] = {};
      const auto add = [&](std::uint32_t word, double count) {
        double left[most_stored];
        for (std::int32_t k = 0; k < most_stored; ++k) left[k] = score_in(word, k) - fitted[k];
        for (std::int32_t score = 0; score < score_count; ++score) {
          const float* part = own_.parts[score];
          const double value = (part[0] * left[0] + part[1] * left[1]) + (part[2] * left[2] + part[3] * left[3]);
          powers[2 * score] += count * value * value, powers[2 * score + 1] += count * value * value * value;
        }
      };
      each_word(row, [&](std::uint32_t word) { add(word, 1); });
      if (design_.row_count == 1) add(0, design_.rows[0].objects - own_.size);  // objects that were left out score 0
      for (std::int32_t i = 0; i < 2 * own_.tested(); ++i) sums[i] = powers[i];
    });
    const double objects = design_.rows[design_.row_count].first;
    worker_.each(2 * own_.tested(), [&](std::int32_t i) {
      store(i, sums_ + i * columns_, own_.moments + i * columns_, i % 2 == 0 ? objects : objects * sqrt(objects));
      // The first row's sum gives way to that of all rows.
      for (std::int64_t row = 1; row < design_.row_count && i % 2 == 1; ++row) by_row_[i] += by_row_[row * width_ + i];
    });
    own_.unevenness = 0;
    for (std::int32_t score = 0; score < own_.tested(); ++score) {
      own_.skews[score] = static_cast<float>(by_row_[2 * score + 1] * sqrt(objects));
      const double* sums = sums_ + 2 * score * columns_;
      own_.unevenness =
          larger(own_.unevenness,
                 static_cast<float>(sqrt(larger(Whitener::dot(sums, sums, design_.columns()) * objects - 1, 0.0))));
    }
  }

 private:
  KOKKOS_FUNCTION static std::int32_t width_for(std::int32_t stored) { return stored == 1 ? 3 : 2 * (stored + 2); }
  [[nodiscard]] KOKKOS_FUNCTION double* coefficients(std::int32_t k) const { return coefficients_ + k * columns_; }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_word(std::int32_t row, const Visit& visit) const {
    if (design_.row_count > 1) return design_.each_object(row, [&](std::int32_t object) { visit(own_.words[object]); });
    for (std::int32_t i = 0, size = own_.size; i < size; ++i) visit(own_.words[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_up_rows() const {
    worker_.each(design_.row_count, [&](std::int32_t row) {
      std::int64_t sums[most_stored] = {};
      if (own_.words != nullptr) {
        each_word(row, [&](std::uint32_t word) {
          const std::int64_t score = score_in(word, 0);
          sums[0] += score, sums[1] += own_.stored == 1 ? score * score : score_in(word, 1);
          sums[2] += own_.stored == 1 ? score * score * score : score_in(word, 2), sums[3] += score_in(word, 3);
        });
      }
      for (std::int32_t k = 0; k < smaller(width_, std::int32_t{most_stored}); ++k)
        by_row_[std::int64_t{row} * width_ + k] = static_cast<double>(sums[k]);
    });
    worker_.each(own_.words == nullptr ? own_.size : 0, [&](std::int32_t i) {
      double* sums = by_row_ + (design_.row_count == 1 ? 0 : std::int64_t{design_.row_of[own_.objects[i]]} * width_);
      const double score = own_.entries[i];
      Worker::add(sums, score), Worker::add(sums + 1, score * score), Worker::add(sums + 2, score * score * score);
    });
  }

  KOKKOS_FUNCTION void store(std::int32_t which, double* sums, float* to, double factor) const {
    design_.add_up(by_row_ + which, width_, sums);
    design_.whitener.apply(sums);
    for (std::int32_t column = 0; column < columns_; ++column) to[column] = static_cast<float>(factor * sums[column]);
  }

  const Worker& worker_;
  const Design& design_;
  Scored& own_;
  std::int32_t width_;
  std::int64_t columns_;
  double* coefficients_;
  double* sums_;
  double* by_row_;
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
