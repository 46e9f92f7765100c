#include "counts.hpp"

#include "passes.hpp"

#include <numeric>

namespace engine {
namespace {

constexpr std::int64_t least_features = 100;
constexpr double low_count = 20;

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
