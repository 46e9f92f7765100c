// The shapes' scores and tails in plain doubles, from docs/shapes.md. The only covariate is a batch.
#pragma once

#include "support.hpp"

#include <map>
#include <numbers>
#include <set>

namespace shape_oracle {

inline double normal_tail(double z) { return std::erfc(z / std::sqrt(2.0)) / 2; }

inline double normal_quantile(double u) {
  double z = 0;
  for (int i = 0; i < 42; ++i) z += std::ldexp(normal_tail(z) > 1 - u ? 4 : -4, -i);
  return z;
}

/// By adding up its density.
inline double skewed_tail(double z, double skew) {
  if (skew < 0.01) return normal_tail(z);
  const double shape = 4 / (skew * skew);
  const double step = std::sqrt(shape + 1) / 2000;
  double sum = 0;
  for (int i = 0; i < 60'000; ++i) {
    const double x = shape + z * std::sqrt(shape) + (i + 0.5) * step;
    sum += std::exp((shape - 1) * std::log(x) - x - std::lgamma(shape)) * step;
  }
  return sum;
}

template <class Term>
double mean_of(std::size_t count, const Term& term) {
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += term(i);
  return sum / static_cast<double>(count);
}

inline Doubles batch_means(const Doubles& values, const Doubles& batch) {
  std::map<double, std::array<double, 2>> sums;
  for (std::size_t i = 0; i < values.size(); ++i) sums[batch[i]][0] += values[i], ++sums[batch[i]][1];
  return numeric(static_cast<int>(values.size()), [&](int i) { return sums[batch[i]][0] / sums[batch[i]][1]; }).values;
}

enum { line, bowl, wave_3, wave_4, high, low };

struct Scores {
  std::map<int, Doubles> of;
  bool is_smooth;
  double floor = 0;

  Scores(const Doubles& values, const Doubles& batch) {
    const auto n = static_cast<double>(values.size());
    std::map<double, std::array<double, 2>> ties;  // by value: the objects under it, and those that have it
    for (const double value : values) ++ties[value][1];
    double largest = 0;
    for (double under = 0; auto& [value, own] : ties)
      own[0] = std::exchange(under, under + own[1]), largest = std::max(largest, own[1]),
      floor += std::lgamma(own[1] + 1);
    floor = std::exp(floor - std::lgamma(n + 1));
    is_smooth = largest <= std::max(2.0, n / 10);
    const auto add = [&](int which, const auto& score) {
      std::map<double, double> means;
      for (const auto& [value, tie] : ties) {
        const double under = tie[0];
        means[value] =
            mean_of(static_cast<std::size_t>(tie[1]), [&](double i) { return score((under + i + 0.5) / n); });
      }
      Doubles own = numeric(static_cast<int>(n), [&](int i) { return means[values[i]]; }).values;
      const Doubles fitted = batch_means(own, batch);
      std::transform(own.begin(), own.end(), fitted.begin(), own.begin(), std::minus());
      for (int earlier = 0; earlier < which && which < high; ++earlier) {
        const double along = mean_of(own.size(), [&](auto i) { return own[i] * of[earlier][i]; });
        for (std::size_t i = 0; i < own.size(); ++i) own[i] -= along * of[earlier][i];
      }
      const double size = std::sqrt(mean_of(own.size(), [&](auto i) { return own[i] * own[i]; }));
      for (double& value : own) value /= size;
      of[which] = own;
    };
    if (2 * ties.begin()->second[1] >= n) {
      add(line, [](double u) { return -std::log(1 - u); });
    } else if (2 * ties.rbegin()->second[1] >= n) {
      add(line, [](double u) { return std::log(u); });
    } else {
      add(line, normal_quantile), add(bowl, [](double u) { return std::abs(normal_quantile(u)); });
      add(high, [](double u) { return std::max(normal_quantile(u), -0.15 * normal_quantile(u)); });
      add(low, [](double u) { return std::max(-normal_quantile(u), 0.15 * normal_quantile(u)); });
      for (int k = 3; k <= 4 && is_smooth; ++k)
        add(wave_3 + k - 3, [=](double u) { return std::cos(k * std::numbers::pi * u); });
    }
  }
};

struct Result {
  double evidence;
  ccc::Shape shape;
  double trend;
};

/// Of the shapes alone.
inline Result shapes(const Scores& x, const Scores& y, const Doubles& batch) {
  const std::size_t count = batch.size();
  const auto n = static_cast<double>(count);
  const double freedom = n - static_cast<double>(std::set(batch.begin(), batch.end()).size());
  const auto moment = [&](int a, int b, int power) {
    const auto fitted = [&](Doubles own) {
      for (double& value : own) value = std::pow(value, power);
      return power == 1 ? own : batch_means(own, batch);
    };
    const Doubles of_x = fitted(x.of.at(a));
    const Doubles of_y = fitted(y.of.at(b));
    return mean_of(count, [&](auto i) { return of_x[i] * of_y[i]; });
  };
  const auto wide = [&](int a, int b) { return std::max(0.5, moment(a, b, 2)); };
  const auto z_of = [&](int a, int b) { return moment(a, b, 1) * std::sqrt(freedom / wide(a, b)); };
  std::pair<double, ccc::Shape> best{HUGE_VAL, ccc::Shape::none};
  double total = 0;
  const auto offer = [&](ccc::Shape shape, double p, double weight) {
    best = std::min(best, {std::max({p, x.floor, y.floor}) / weight, shape}), total += weight;
  };
  using enum ccc::Shape;
  for (const auto& [shape, a, b, sign, weight] :
       std::vector<std::tuple<ccc::Shape, int, int, int, int>>{{rising, line, line, 1, 8},
                                                               {falling, line, line, -1, 8},
                                                               {both_high, high, high, 1, 5},
                                                               {both_low, low, low, 1, 1},
                                                               {high_x_low_y, high, low, 1, 1},
                                                               {low_x_high_y, low, high, 1, 1},
                                                               {y_dips, bowl, line, 1, 1},
                                                               {y_peaks, bowl, line, -1, 1},
                                                               {x_dips, line, bowl, 1, 1},
                                                               {x_peaks, line, bowl, -1, 1},
                                                               {cross, bowl, bowl, 1, 1},
                                                               {ring, bowl, bowl, -1, 1}}) {
    if (!x.of.contains(a) || !y.of.contains(b)) continue;
    double z = sign * z_of(a, b);
    if (a + b == 0 && (x.is_smooth || y.is_smooth))
      z = std::copysign(std::sqrt(-(freedom - 1.5) * std::log1p(-z * z / freedom * (1 - 1.5 / (freedom * freedom)))),
                        z);
    const auto skew = [&](const Doubles& own) { return mean_of(count, [&](auto i) { return std::pow(own[i], 3); }); };
    const double third = std::max(sign * moment(a, b, 3), sign * skew(x.of.at(a)) * skew(y.of.at(b)) * wide(a, b));
    offer(shape, z < 1 ? normal_tail(z) : skewed_tail(z, third / std::sqrt(n) / std::pow(wide(a, b), 1.5)), weight);
  }
  for (int side = 0; side < 2 && x.is_smooth && y.is_smooth; ++side) {
    const double half = 2 * mean_of(4, [&](int k) { return std::pow(side == 0 ? z_of(k, line) : z_of(line, k), 2); });
    offer(side == 0 ? y_waves : x_waves, (1 + half) * std::exp(-half), 2);
  }
  return {-std::log10(std::min(1.0, best.first * total)), best.second, moment(line, line, 1)};
}

}  // namespace shape_oracle
