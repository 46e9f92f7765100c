// The chance that any of some overlapping events happens, from the chance of each and their correlations.
#pragma once

#include <ccc/significance/closed_form/tails.hpp>

namespace ccc::detail {

/// The less likely of two events adds the part of itself that the other does not cover. That part is small for events
/// that are much alike, and grows as they become rare, as it does for two Gaussians. The result rises with either
/// chance.
KOKKOS_INLINE_FUNCTION double log_either(double a, double b, double distance) {
  constexpr double negligible = 16;
  const double likelier = larger(a, b);
  const double rarer = smaller(a, b);
  if (!(likelier - rarer < negligible)) return likelier;
  const double ratio = exp(rarer - likelier);
  const double freedom = 0.22 * distance * (1 - rarer);  // Gaussians have 1 / π, and overlap less than these
  const double uncovered = sqrt(freedom / (1 + freedom));
  const double room = likelier < -negligible ? 1 : 1 - exp(likelier);
  return likelier + log(1 + ratio * room * uncovered * (uncovered + (1 - uncovered) * ratio));
}

/// Of two statistics with this covariance and these variances: 0 if they are one, and large if they are independent.
KOKKOS_INLINE_FUNCTION double distance_between(double covariance, double variances) {
  const double shared = larger(covariance, 0.0) * covariance;
  return variances > shared ? (variances - shared) / (0.9 * shared + 0.1 * variances) : 0;
}

/// Takes events in Prim's order, and joins the closest first. Which are joined depends on the distances alone, so the
/// result never rises unless some event's chance does.
class Union {
 public:
  /// `distance` is to the closest earlier event.
  KOKKOS_FUNCTION void add(double log_chance, double distance) {
    while (size_ > 1 && (distances_[size_ - 1] <= distance || size_ == depth)) join_last();
    chances_[size_] = log_chance;
    distances_[size_++] = distance;
  }

  [[nodiscard]] KOKKOS_FUNCTION double finish() {
    while (size_ > 1) join_last();
    return chances_[0];
  }

 private:
  KOKKOS_FUNCTION void join_last() {
    --size_;
    chances_[size_ - 1] = log_either(chances_[size_ - 1], chances_[size_], distances_[size_]);
  }

  static constexpr std::int32_t depth = 8;
  double chances_[depth] = {log_of_zero};
  double distances_[depth] = {};
  std::int32_t size_ = 0;
};

}  // namespace ccc::detail
