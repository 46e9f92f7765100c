#include "depth.hpp"

#include "passes.hpp"

#include <array>
#include <numeric>

namespace engine {
namespace {

/// In whole multiples of a small unit, so that the order in which they are added changes no bit.
struct DepthSums {
  static constexpr double unit = 0x1p-24;
  std::vector<std::int64_t> logs;
  std::vector<std::int64_t> by_feature;
  std::int64_t detected = 0;
  bool has_negative = false;
};

DepthSums sum_depths(const Values& values, Share share) {
  const auto log_of = [](double value) {
    return static_cast<std::int64_t>(std::log1p(std::clamp(value, 0.0, 1e100)) / DepthSums::unit);
  };
  std::array<std::int64_t, 1024> logs{};
  for (std::size_t count = 0; count < logs.size(); ++count) logs[count] = log_of(static_cast<double>(count));
  DepthSums sums{.logs = std::vector<std::int64_t>(values.objects()),
                 .by_feature = std::vector<std::int64_t>(values.features())};
  each_number(
      values,
      [&](std::int64_t feature, std::int64_t object, double value) {
        const auto count = static_cast<int>(std::clamp(value, 0.0, logs.size() - 1.0));
        const std::int64_t log = count == value ? logs[count] : log_of(value);
        sums.logs[object] += log;
        sums.by_feature[feature] += log;
        sums.has_negative |= value < 0;
        ++sums.detected;
      },
      share);
  return sums;
}

/// Ascending: the places of `count` values that are spread evenly over the greatest `among`.
template <class T>
Places spread_over_greatest(const std::vector<T>& values, std::int64_t count, std::int64_t among) {
  Places order = all_places(std::ssize(values));
  std::stable_sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) { return values[a] > values[b]; });
  among = std::min(among, std::ssize(values));
  Places places(std::min(count, among));
  for (std::int64_t i = 0; i < std::ssize(places); ++i)
    places[i] = order[(2 * i + 1) * among / (2 * std::ssize(places))];
  std::sort(places.begin(), places.end());
  return places;
}

double squared_correlation(std::span<const double> x, std::span<const double> y) {
  const auto covariance = [](std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) -
           std::reduce(a.begin(), a.end()) * std::reduce(b.begin(), b.end()) / static_cast<double>(a.size());
  };
  const double spreads = covariance(x, x) * covariance(y, y);
  return spreads > 0 ? std::pow(covariance(x, y), 2) / spreads : 0;
}

/// What a broken line misses of a steep step is shared by all such features, and looks like dependence. It falls as the
/// fourth power of the pieces, and a test sees it as the root of the objects. The factor is from simulated counts.
int pieces_for(const Values& values, const std::vector<double>& depths, const std::vector<std::int64_t>& abundances) {
  constexpr std::int64_t most_features = 64;
  constexpr std::int64_t most_objects = 512;
  const Places features = spread_over_greatest(abundances, most_features, most_features);
  const Places objects = spread_over_greatest(depths, most_objects, values.objects());
  std::vector logs(features.size(), std::vector<double>(objects.size()));
  each_number(values.take(features, objects), [&](std::int64_t feature, std::int64_t object, double value) {
    logs[feature][object] = std::log1p(value);
  });
  std::vector<double> log_depths;
  for (const std::int64_t object : objects) log_depths.push_back(std::log1p(depths[object]));
  std::vector<double> explained{0, 0};
  for (const std::vector<double>& own : logs) explained.push_back(squared_correlation(own, log_depths));
  std::sort(explained.rbegin(), explained.rend());
  const double share = std::min(explained[1], 0.999);  // it takes two features to make a pair
  const double steepness = std::sqrt(share / (1 - share));
  return static_cast<int>(std::min(2.2 * steepness * std::pow(values.objects(), 0.125), 32.0));
}

}  // namespace

Depth depth_of(const Values& values, int threads) {
  Depth depth{.by_object = std::vector<double>(values.objects())};
  std::vector<std::int64_t> abundances(values.features());
  double detected = 0;
  bool has_negative = false;
  for (const DepthSums& sums : in_shares(values, threads, sum_depths)) {
    for (std::size_t i = 0; i < sums.logs.size(); ++i)
      depth.by_object[i] += static_cast<double>(sums.logs[i]) * DepthSums::unit;
    std::transform(abundances.begin(), abundances.end(), sums.by_feature.begin(), abundances.begin(), std::plus());
    detected += static_cast<double>(sums.detected);
    has_negative |= sums.has_negative;
  }
  if (has_negative) {
    std::fill(depth.by_object.begin(), depth.by_object.end(), 0);
    each_number(values, [&](std::int64_t, std::int64_t object, double value) { depth.by_object[object] += value; });
  } else {
    depth.pieces = pieces_for(values, depth.by_object, abundances);
  }
  const auto objects = static_cast<double>(values.objects());
  if (detected > 0) depth.slack = 1 + objects / (10 * std::pow(detected / objects, 2));
  return depth;
}

}  // namespace engine
