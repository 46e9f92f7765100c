#include "output/correlations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

using Values = std::span<const double>;

bool is_complete(Values values) {
  return std::none_of(values.begin(), values.end(), [](double value) { return std::isnan(value); });
}

std::vector<double> where_both(Values values, Values partner) {
  std::vector<double> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i]) && !std::isnan(partner[i])) kept.push_back(values[i]);
  }
  return kept;
}

std::vector<double> average_ranks(Values values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<double> ranks;
  ranks.reserve(values.size());
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) / 2);
  }
  return ranks;
}

/// Shifts and scales into [0, 1], so that squares neither overflow nor vanish. A constant gives NaN.
class UnitScale {
 public:
  explicit UnitScale(Values values) : values_(values) {
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    low_ = *low;
    range_ = *high - *low;
    for (const double value : values) mean_ += (value - low_) / range_;
    mean_ /= static_cast<double>(values.size());
  }

  [[nodiscard]] double centred(std::size_t i) const { return (values_[i] - low_) / range_ - mean_; }

 private:
  Values values_;
  double low_ = 0;
  double range_ = 0;
  double mean_ = 0;
};

double correlation(Values x, Values y) {
  if (x.size() < 3) return std::nan("");
  const UnitScale xs(x);
  const UnitScale ys(y);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xx += xs.centred(i) * xs.centred(i);
    xy += xs.centred(i) * ys.centred(i);
    yy += ys.centred(i) * ys.centred(i);
  }
  return std::clamp(xy / std::sqrt(xx * yy), -1.0, 1.0);
}

}  // namespace

double Correlations::pearson(std::size_t x, std::size_t y) const {
  if (x_.is_categorical[x] || y_.is_categorical[y]) return std::nan("");
  if (is_complete(x_[x]) && is_complete(y_[y])) return correlation(x_[x], y_[y]);
  return correlation(where_both(x_[x], y_[y]), where_both(y_[y], x_[x]));
}

double Correlations::spearman(std::size_t x, std::size_t y) {
  if (x_.is_categorical[x] || y_.is_categorical[y]) return std::nan("");
  if (!is_complete(x_[x]) || !is_complete(y_[y])) {
    return correlation(average_ranks(where_both(x_[x], y_[y])), average_ranks(where_both(y_[y], x_[x])));
  }
  std::vector<double> x_spare;
  std::vector<double> y_spare;
  return correlation(ranks_of(x_[x], x_spare), ranks_of(y_[y], y_spare));
}

Values Correlations::ranks_of(Values feature, std::vector<double>& spare) {
  if (const auto kept = cache_.find(feature.data()); kept != cache_.end()) return kept->second;
  if (feature.size_bytes() > cache_left_) return spare = average_ranks(feature);
  cache_left_ -= feature.size_bytes();
  return cache_[feature.data()] = average_ranks(feature);
}

}  // namespace cli
