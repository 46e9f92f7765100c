#include "variability.hpp"

#include <algorithm>
#include <numeric>

namespace engine {
namespace {

/// Of each feature's finite values, or -1 without two of them.
std::vector<double> variances(const Values& values) {
  struct Sums {
    double seen = 0;
    double finite = 0;
    double sum = 0;
    double squares = 0;
  };
  std::vector<Sums> sums(values.features());
  values.each([&](std::int64_t feature, std::int64_t, double value) {
    ++sums[feature].seen;
    if (std::isfinite(value)) ++sums[feature].finite, sums[feature].sum += value;
  });
  const auto zeros = [&](const Sums& own) { return static_cast<double>(values.objects()) - own.seen; };
  const auto mean = [&](const Sums& own) { return own.sum / (own.finite + zeros(own)); };
  values.each([&](std::int64_t feature, std::int64_t, double value) {
    if (std::isfinite(value)) sums[feature].squares += std::pow(value - mean(sums[feature]), 2);
  });
  std::vector<double> found;
  found.reserve(sums.size());
  for (const Sums& own : sums) {
    const double count = own.finite + zeros(own);
    found.push_back(count < 2 ? -1
                              : std::fmin((own.squares + zeros(own) * mean(own) * mean(own)) / (count - 1), HUGE_VAL));
  }
  return found;
}

double median_of(std::vector<double>& values) {
  std::nth_element(values.begin(), values.begin() + std::ssize(values) / 2, values.end());
  return values[values.size() / 2];
}

/// How far the logarithm of each feature's mean squared Pearson residual lies above those of features with like means.
std::vector<double> excess_dispersions(const Values& values, const ccc::Depth& depth) {
  const auto objects = static_cast<double>(values.objects());
  const double all = std::accumulate(depth.totals.begin(), depth.totals.end(), 0.0);
  std::vector<double> sums(values.features());
  values.each([&](std::int64_t feature, std::int64_t object, double value) {
    sums[feature] += value > 0 ? depth.count(value, object) : 0;
  });
  std::vector<double> squares = sums;  // as if all were 0
  values.each([&](std::int64_t feature, std::int64_t object, double value) {
    if (value == 0 || depth.totals[object] == 0 || sums[feature] == 0) return;
    const double mean = sums[feature] * depth.totals[object] / all;
    const double own = value > 0 ? std::pow(depth.count(value, object) - mean, 2) / mean : 1;
    // One object alone does not make a feature variable.
    squares[feature] += std::min(own, std::sqrt(objects) * (1 + sums[feature] / objects) * 4) - mean;
  });
  Places order = all_places(values.features());
  std::erase_if(order, [&](std::int64_t i) { return sums[i] == 0; });
  std::sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
    return std::pair(sums[a], squares[a]) < std::pair(sums[b], squares[b]);
  });
  for (double& own : squares) own = std::log(std::max(own, 1e-9));
  constexpr std::int64_t reach = 50;
  constexpr double least_spread = 0.1;
  std::vector<double> excess(values.features(), -HUGE_VAL);
  for (std::int64_t i = 0; i < std::ssize(order); ++i) {
    // Ties stand by their dispersion, so they share their neighbours.
    const auto [from, to] = std::equal_range(order.begin(), order.end(), order[i],
                                             [&](std::int64_t a, std::int64_t b) { return sums[a] < sums[b]; });
    const std::int64_t side = std::min(reach, 5 + (order.end() - to));
    const std::int64_t last = std::min(to - order.begin() + side, std::ssize(order));
    const std::int64_t first = std::max<std::int64_t>(from - order.begin() - side, 0);
    std::vector<double> near;
    for (std::int64_t j = first; j < last; j += 1 + (last - first) / (3 * reach)) near.push_back(squares[order[j]]);
    const double usual = median_of(near);
    for (double& own : near) own = std::fabs(own - usual);
    excess[order[i]] = (squares[order[i]] - usual) / (median_of(near) + least_spread);
  }
  return excess;
}

}  // namespace

void keep_most_variable(Places& features, const Values& values, const ccc::Depth& depth, std::int64_t count) {
  const std::vector<double> spread = depth.totals.empty() ? variances(values) : excess_dispersions(values, depth);
  const std::vector<bool> is_categorical = values.are_categorical();
  const auto numeric =
      std::stable_partition(features.begin(), features.end(), [&](std::int64_t i) { return is_categorical[i]; });
  std::stable_sort(numeric, features.end(), [&](std::int64_t a, std::int64_t b) { return spread[a] > spread[b]; });
  features.erase(numeric + std::min<std::int64_t>(count, features.end() - numeric), features.end());
  std::sort(features.begin(), features.end());
}

}  // namespace engine
