#include "depth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <numeric>

namespace engine {
namespace {

constexpr std::int64_t least_features = 100;
constexpr double low_count = 20;

template <class Visit>
void each_number(const Values& values, const Visit& visit, Share share = {}) {
  const std::vector<bool> kinds = values.are_categorical();
  const std::vector<char> is_categorical(kinds.begin(), kinds.end());
  values.each(
      [&](std::int64_t feature, std::int64_t object, double value) {
        if (value != 0 && !std::isnan(value) && !is_categorical[feature]) visit(feature, object, value);
      },
      share);
}

/// What `pass` gives for each share of the values. They run side by side.
template <class Pass>
auto in_shares(const Values& given, int threads, const Pass& pass) {
  constexpr std::int64_t least_share = 1 << 20;
  constexpr std::int64_t most_shares = 16;  // memory is the limit by then
  const Values values = given.on_host();
  const std::int64_t count =
      std::min({std::int64_t{threads}, most_shares, 1 + values.features() * values.objects() / least_share});
  std::vector<std::future<decltype(pass(values, Share{}))>> running;
  for (std::int64_t i = 1; i < count; ++i)
    running.push_back(std::async(std::launch::async, pass, std::cref(values), Share{i, count}));
  std::vector results{pass(values, Share{0, count})};
  for (auto& result : running) results.push_back(result.get());
  return results;
}

/// Some objects of all features. A matrix that is compressed by feature must be read whole for that.
Values take_objects(const Values& values, const Places& objects, int threads) {
  const auto* sparse = std::get_if<Compressed>(&values.matrices.front().storage);
  if (values.matrices.size() > 1 || sparse == nullptr || sparse->is_by_object)
    return values.take(all_places(values.features()), objects);
  const auto take_share = [&](const Values& all, Share share) {
    const Places features = all_places(all.features());
    const auto bound = [&](std::int64_t index) { return features.begin() + all.features() * index / share.count; };
    return all.take(Places(bound(share.index), bound(share.index + 1)), objects);
  };
  Values taken;
  for (const Values& part : in_shares(values, threads, take_share)) {
    for (const std::int64_t place : part.places) taken.places.push_back(taken.features() + place);
    taken.matrices.push_back(part.matrices.at(0));
  }
  return taken;
}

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

double count_high_values(const Values& values, Share share) {
  double high = 0;
  each_number(
      values,
      [&](std::int64_t, std::int64_t, double value) {
        high += value > 0 && value < low_count && value == static_cast<int>(value) ? 0 : 1;
      },
      share);
  return high;
}

double unlogged(double value, CountsAre kind) {
  return kind == CountsAre::scaled_and_logged ? std::expm1(value) : value;
}

/// What a count of 1 has become in each object.
std::vector<double> units_of(const Values& values, CountsAre kind) {
  std::vector<double> units(values.objects(), HUGE_VAL);
  each_number(values,
              [&](std::int64_t, std::int64_t object, double value) { units[object] = std::min(units[object], value); });
  for (double& unit : units) unit = unlogged(unit, kind);
  return units;
}

/// Whether each object's small values are whole multiples of its smallest, as far as four digits tell.
bool are_multiples(const Values& values, CountsAre kind) {
  const std::vector<double> units = units_of(values, kind);
  double multiples = 0;
  double others = 0;
  each_number(values, [&](std::int64_t, std::int64_t object, double value) {
    const double count = unlogged(value, kind) / units[object];
    if (count > 1.01 && count < low_count)
      ++(std::fabs(count - std::round(count)) < 0.003 * count ? multiples : others);
  });
  return multiples >= low_count && others <= multiples / 1000;
}

}  // namespace

std::optional<CountsAre> recognise_counts(const Values& values, int threads) {
  const std::vector<bool> is_categorical = values.are_categorical();
  const std::int64_t numeric = std::count(is_categorical.begin(), is_categorical.end(), false);
  if (numeric < least_features) return std::nullopt;
  // Some of the objects, spread evenly, tell as much as all of them.
  constexpr std::int64_t most_objects = 64;
  Places objects = all_places(std::min(values.objects(), most_objects));
  for (std::int64_t& object : objects) object = object * values.objects() / std::ssize(objects);
  const Values sample = take_objects(values, objects, threads);
  std::int64_t nonzero = 0;
  double least = 0;
  double greatest = 0;
  bool are_whole = true;
  sample.each([&](std::int64_t feature, std::int64_t, double value) {
    if (is_categorical[feature] || value == 0) return;
    ++nonzero;
    if (std::isnan(value)) return;
    least = std::min(least, value), greatest = std::max(greatest, value);
    are_whole &= value == std::floor(value);
  });
  if (least < 0 || std::isinf(greatest)) return std::nullopt;
  for (const CountsAre kind : {CountsAre::scaled, CountsAre::scaled_and_logged}) {
    if (!are_whole && are_multiples(sample, kind)) return kind;
  }
  const bool is_mostly_zero = 2 * nonzero < numeric * std::ssize(objects);
  return is_mostly_zero || (are_whole && greatest >= 50) ? std::optional(CountsAre::raw) : std::nullopt;
}

Values recover_counts(const Values& values, CountsAre kind) {
  struct Arrays {
    std::vector<float> counts;
    Places offsets;
    std::vector<std::int32_t> objects;
  };
  const auto arrays = std::make_shared<Arrays>();
  const std::vector<double> units = units_of(values, kind);
  const std::vector<bool> is_categorical = values.are_categorical();
  const auto count_of = [&](std::int64_t feature, std::int64_t object, double value) {
    return static_cast<float>(is_categorical[feature] || value == 0 ? value
                                                                    : std::rint(unlogged(value, kind) / units[object]));
  };
  Matrix matrix{.storage = Dense{}, .features = values.features(), .objects = values.objects(), .owner = arrays};
  for (std::int64_t i = 0; i < matrix.features; ++i) {
    if (is_categorical[i]) matrix.categorical.push_back(i);
  }
  if (std::holds_alternative<Dense>(values.matrices.front().storage)) {
    arrays->counts.resize(matrix.features * matrix.objects);
    values.each([&](std::int64_t feature, std::int64_t object, double value) {
      arrays->counts[feature * matrix.objects + object] = count_of(feature, object, value);
    });
    matrix.storage = Dense{.values = arrays->counts.data(), .feature_stride = matrix.objects};
  } else {
    arrays->offsets.resize(matrix.features + 1);
    values.each([&](std::int64_t feature, std::int64_t, double) { ++arrays->offsets[feature + 1]; });
    std::partial_sum(arrays->offsets.begin(), arrays->offsets.end(), arrays->offsets.begin());
    Places next = arrays->offsets;
    arrays->counts.resize(next.back()), arrays->objects.resize(next.back());
    values.each([&](std::int64_t feature, std::int64_t object, double value) {
      arrays->counts[next[feature]] = count_of(feature, object, value);
      arrays->objects[next[feature]++] = static_cast<std::int32_t>(object);
    });
    matrix.storage = Compressed{.values = arrays->counts.data(),
                                .offsets = arrays->offsets.data(),
                                .indices = arrays->objects.data(),
                                .entries = std::ssize(arrays->counts)};
  }
  matrix.owned_bytes = sizeof(float) * (arrays->counts.size() + arrays->objects.size());
  return {.matrices = {std::move(matrix)}};
}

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

bool are_mostly_low(const std::vector<const Values*>& tables, int threads) {
  double all = 0;
  double stored = 0;
  for (const Values* values : tables) {
    for (const Matrix& matrix : values->matrices) {
      const auto* sparse = std::get_if<Compressed>(&matrix.storage);
      all += static_cast<double>(matrix.features * matrix.objects);
      stored += static_cast<double>(sparse != nullptr ? sparse->entries : matrix.features * matrix.objects);
    }
  }
  if (10 * stored <= all) return true;
  double high = 0;
  for (const Values* values : tables) {
    for (const double count : in_shares(*values, threads, count_high_values)) high += count;
  }
  return 10 * high <= all;
}

}  // namespace engine
