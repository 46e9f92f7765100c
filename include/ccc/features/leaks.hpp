// What an adjustment leaves of its covariates in a feature.
//
// A depth has an error, and a broken line misses sharp bends. If a share a of one feature's residuals is left of the
// covariates, and b of another's, the two correlate by up to sqrt(a b). That shifts their z by sqrt(n a b), so their
// null is widened by 1 + n a b. A feature's leak is its sqrt(n) a.
#pragma once

#include <ccc/math/design.hpp>

namespace ccc::detail {

struct LeakModel {
  Design finer;          ///< With more pieces. It has no columns if there is no broken line.
  const double* errors;  ///< See HostDesign.

  /// From a score's sums over the basis, and its sum of squares.
  [[nodiscard]] KOKKOS_FUNCTION float of_error(const double* sums, std::int32_t columns, double squares,
                                               std::int32_t present, std::int32_t rank) const {
    const double left = squares - Whitener::dot(sums, sums, columns);
    if (errors == nullptr || !(left > 1e-9 * squares) || present <= rank) return 0;
    double leaked = 0;
    for (std::int32_t column = 0; column < columns; ++column)
      leaked += sums[column] == 0 ? 0 : errors[column] * (sums[column] * sums[column] - left / (present - rank));
    return static_cast<float>(sqrt(1.0 * present) *
                              (larger(leaked, 0.0) / left + of_grain(left / squares, present, rank)));
  }

  /// Where a number all but orders the objects, a rank moves by a few places, and only where others lie close. That is
  /// the same for all features. Its share is about one over those places, and the factor is from null counts.
  [[nodiscard]] KOKKOS_FUNCTION static double of_grain(double share_left, std::int32_t present, std::int32_t rank) {
    const double noise = smaller(share_left * (present - 1) / (present - rank), 1.0);
    return smaller(1.5 * (1 - noise) * (1 - noise) / (present * sqrt(noise)), 2.0);
  }

  /// From residuals' sums by row, and their sum of squares: by what the finer columns explain of them beyond chance.
  [[nodiscard]] KOKKOS_FUNCTION float missed(const double* by_row, std::int64_t stride, double squares,
                                             std::int32_t present, std::int32_t rank, double* finer_sums) const {
    finer.add_up(by_row, stride, finer_sums);
    return missed(finer_sums, squares, present, rank);
  }

  [[nodiscard]] KOKKOS_FUNCTION float missed(double* finer_sums, double squares, std::int32_t present,
                                             std::int32_t rank) const {
    finer.whitener.apply(finer_sums);
    const double more = larger(finer.rank - rank, 0);
    const double by_chance = (more + 2 * sqrt(2 * more)) / larger(present - rank, 1);
    const double share = Whitener::dot(finer_sums, finer_sums, finer.columns()) / larger(squares, 1e-6);
    return static_cast<float>(sqrt(1.0 * present) * larger(share - by_chance, 0.0));
  }

  /// Where the covariates explain so much of a score, its cuts are steep steps, and the shape of its residuals varies.
  [[nodiscard]] KOKKOS_FUNCTION bool follows(double explained, double squares) const {
    return errors != nullptr && explained > 0.3 * squares;
  }
};

/// What sets the null of an adjusted pair apart.
struct NullWidth {
  const float* x_leaks = nullptr;  ///< By feature.
  const float* y_leaks = nullptr;
  double slack = 1;
  std::int32_t rank = 0;

  /// In steps, so that most pairs have one value and can share their evidence.
  [[nodiscard]] KOKKOS_FUNCTION double operator()(std::int32_t x, std::int32_t y) const {
    return x_leaks == nullptr ? 1
                              : slack + static_cast<std::int32_t>(smaller(64.0 * x_leaks[x] * y_leaks[y], 2e9)) / 64.0;
  }

  /// By ranks, the tie-free null holds at the coefficient times this. Residuals have fewer degrees of freedom than
  /// objects. A group has its `share` of a mean.
  [[nodiscard]] KOKKOS_FUNCTION double scale(std::int32_t x, std::int32_t y, std::int32_t objects,
                                             double share = 1) const {
    return rank == 0 ? 1 : (1 - share * smaller(1.0, (rank - 1.0) / larger(objects - 1, 1))) / (*this)(x, y);
  }
};

}  // namespace ccc::detail
