// What kind of numbers a table holds. A few of its objects tell, so they are looked at on the host.
#pragma once

#include <ccc/features/depth/sums.hpp>
#include <ccc/types/depth.hpp>

#include <numbers>

namespace ccc::detail {

struct GatherSample {
  FeatureTable table;
  const double* values;
  const Summand* features;
  std::int64_t objects;
  float* out;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const KeptValues own(table, values, features[row].feature);
    for (std::int64_t i = first; i < last; ++i) {
      const auto object = static_cast<std::uint32_t>(i * table.objects / objects);
      const std::int32_t place = own.feature.place_of(object);
      out[row * objects + i] =
          place < own.size && own.object(place) == object ? static_cast<float>(own.values[place]) : 0;
    }
  }
};

/// 0 if there are no values.
inline double quantile_of(std::vector<double> values, double share = 0.5) {
  if (values.empty()) return 0;
  const auto place = values.begin() + static_cast<std::int64_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// Some features on evenly spread objects.
class Sample {
 public:
  static constexpr std::int64_t most_objects = 64;

  template <class Exec, class Memory>
  Sample(const Exec& exec, const FeatureSet<Memory>& set, const std::vector<Summand>& features)
      : objects_(std::min<std::int64_t>(set.objects, most_objects)), positive_(objects_) {
    const Buffer<float, Memory> stored("ccc::depth::sample", std::ssize(features) * objects_);
    const auto listed = upload(exec, "ccc::depth::features", features);
    launch_rows("ccc::depth::sample", exec, listed.size(), objects_,
                GatherSample{set.table(), set.values.data(), listed.data(), objects_, stored.data()});
    exec.fence();
    const auto values = mirror(exec, stored);
    for (std::int64_t i = 0; i < listed.size(); ++i) add_feature({values.data() + i * objects_, std::size_t(objects_)});
  }

  bool has_negatives = false;
  bool are_whole = true;

  [[nodiscard]] double usual_spread() const { return quantile_of(spreads_); }

  /// They have a long upper tail. Where that hardly shows, they differ more widely in size than other features do.
  [[nodiscard]] bool are_amounts() const {
    return is_skewed() || (objects_ < 50 ? differ_by(5) : are_whole && differ_by(15));
  }

  [[nodiscard]] bool is_linear() const {
    return is_skewed() || (!has_negatives && quantile_of(means_, 1) > 50 * quantile_of(means_));
  }

  /// Sparse counts less what is expected of them, as in Pearson's residuals: their mean is near 0, yet most are under
  /// it.
  [[nodiscard]] bool are_residuals() const { return negatives_ > 0.75 * present_ && std::fabs(sum_) < 0.3 * sizes_; }

  /// Such as yes and no, or answers from 1 to 5.
  [[nodiscard]] bool is_one_scale() const {
    const double top = quantile_of(highest_, 1);
    return top <= 10 && 2 * std::count(highest_.begin(), highest_.end(), top) > std::ssize(highest_);
  }

  struct Counted {
    double log_of_base;
    bool has_own_units;
  };

  /// How the values were made from counts, unless they are raw ones or no counts at all.
  [[nodiscard]] CCC_RARE std::optional<Counted> counted() const {
    if (has_negatives) return std::nullopt;
    std::vector<double> least;
    for (const auto& own : positive_) least.push_back(own.empty() ? 0 : *std::min_element(own.begin(), own.end()));
    // Where most objects have the same least value, that is a count of 1 or the precision of the numbers.
    const bool have_units = 2 * std::count(least.begin(), least.end(), quantile_of(least)) <= objects_;
    std::optional<Counted> best;
    double best_fit = 0.8;
    for (const bool has_own_units : {false, true}) {
      if (has_own_units ? !have_units || best : are_whole) continue;
      for (const double log_of_base : {0.0, 1.0, std::numbers::ln2, std::numbers::ln10, fitted_base(least)}) {
        const double own =
            (log_of_base > 0 ? !are_whole : has_own_units) ? fit({log_of_base, has_own_units}, least) : 0;
        if (own > best_fit) best = {log_of_base, has_own_units}, best_fit = own + 1e-4;
      }
    }
    return best;
  }

 private:
  [[nodiscard]] bool differ_by(double factor) const {
    return !has_negatives && quantile_of(means_, 0.9) > factor * quantile_of(means_, 0.1);
  }

  [[nodiscard]] bool is_skewed() const {
    return !has_negatives && quantile_of(skews_) > (objects_ < 50 && differ_by(5) ? 0 : 0.5);
  }

  void add_feature(std::span<const float> values) {
    double count = 0;
    double mean = 0;
    double highest = -HUGE_VAL;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) continue;
      ++count, mean += values[i], highest = std::max<double>(highest, values[i]);
      has_negatives |= values[i] < 0;
      ++present_, negatives_ += values[i] < 0 ? 1 : 0, sum_ += values[i], sizes_ += std::fabs(values[i]);
      if (values[i] > 0) positive_[i].push_back(values[i]), are_whole &= values[i] == std::floor(values[i]);
    }
    mean /= count;
    double squares = 0;
    double cubes = 0;
    for (const float value : values) {
      const double off = std::isfinite(value) ? value - mean : 0;
      squares += off * off / count, cubes += off * off * off / count;
    }
    if (!(squares > 0)) return;
    means_.push_back(mean), highest_.push_back(highest);
    spreads_.push_back(std::sqrt(squares)), skews_.push_back(cubes / squares / std::sqrt(squares));
  }

  /// The cosine of 2 pi times the small counts, in the median object: 1 if they are whole, and about 0 by chance.
  [[nodiscard]] double fit(const Counted& way, const std::vector<double>& least) const {
    const Recovery recovery{.log_of_base = way.log_of_base};
    std::vector<double> fits;
    double all = 0;
    double threes_over_fours = 0;  // the powers of 2 that evenly spaced values would give are no counts
    for (std::int64_t i = 0; i < objects_; ++i) {
      const double unit = way.has_own_units ? recovery.linear(least[i]) : 1;
      const auto value_of = [&](double count) {
        return way.log_of_base > 0 ? std::log1p(count * unit) / way.log_of_base : count * unit;
      };
      const double low = value_of(way.has_own_units ? 1.2 : 0.2);
      const double high = value_of(way.has_own_units ? 6.5 : 50);
      double sum = 0;
      double count = 0;
      for (const float value : positive_[i]) {
        if (!(value > low && value < high)) continue;
        const double own = recovery.linear(value) / unit;
        ++count, sum += std::cos(2 * std::numbers::pi * own);
        threes_over_fours += std::rint(own) == 3 ? 4 : std::rint(own) == 4 ? -1 : 0;
      }
      if (count > 0) all += count, fits.push_back(sum / count);
    }
    // An object's equal values are one piece of evidence, so a few objects could fit by chance.
    return all >= 20 && 2 * std::ssize(fits) >= objects_ && threes_over_fours > (way.has_own_units ? 0 : -10)
               ? quantile_of(fits)
               : 0;
  }

  /// The base at which the median object's two least values are the counts 1 and 2.
  [[nodiscard]] double fitted_base(const std::vector<double>& least) const {
    std::vector<double> bases;
    for (std::int64_t i = 0; i < objects_; ++i) {
      double second = HUGE_VAL;
      for (const float value : positive_[i]) second = value > least[i] ? std::min<double>(second, value) : second;
      const auto is_enough = [&](std::int64_t steps) {
        const Recovery recovery{.log_of_base = static_cast<double>(steps) * 0x1p-24};
        return !(recovery.linear(second) < 2 * recovery.linear(least[i]));
      };
      bases.push_back(static_cast<double>(first_where<std::int64_t>(0, 1 << 28, is_enough)) * 0x1p-24);
    }
    return quantile_of(bases);
  }

  std::int64_t objects_;
  double present_ = 0;
  double negatives_ = 0;
  double sum_ = 0;
  double sizes_ = 0;
  std::vector<std::vector<float>> positive_;  ///< By object.
  std::vector<double> means_;                 ///< These are by feature, of those that vary.
  std::vector<double> highest_;
  std::vector<double> spreads_;
  std::vector<double> skews_;
};

}  // namespace ccc::detail
