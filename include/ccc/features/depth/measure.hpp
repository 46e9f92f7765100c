// Whether a table has a depth, and its measure. The reasons are in docs/adjustment.md.
#pragma once

#include <ccc/features/depth/sample.hpp>
#include <ccc/runtime/compiled.hpp>

namespace ccc::detail {

/// The bits of a positive double sort as it does.
struct FindLeastValues {
  static constexpr std::int32_t parts = 256;  ///< Threads take every so many of a feature's values.

  FeatureTable table;
  const double* values;
  const Summand* features;
  std::uint64_t* least;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    const KeptValues own(table, values, features[row].feature);
    for (std::int64_t start = 0; start < own.size; start += parts) {
      for (auto i = static_cast<std::int32_t>(start + first); i < smaller<std::int64_t>(start + last, own.size); ++i) {
        std::uint64_t* to = least + own.object(i);
        if (own.values[i] > 0 && bits_of(own.values[i]) < peek(to))
          Kokkos::atomic_fetch_min(to, bits_of(own.values[i]));
      }
    }
  }
};

/// Takes the mean off, and returns the variance.
inline double centre_on_mean(std::vector<double>& values) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  for (double& value : values) value -= mean;
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / size;
}

/// From how well two halves of the features agree, by the formula of Spearman and Brown.
inline double error_of(std::array<std::vector<double>, 2> halves) {
  constexpr std::size_t enough = 1 << 14;
  for (std::vector<double>& own : halves) {
    const std::size_t size = std::min(own.size(), enough);
    for (std::size_t i = 0; i < size; ++i) own[i] = own[i * own.size() / size];
    own.resize(size);
    own = normal_scores(own);
  }
  const double spreads = std::sqrt(centre_on_mean(halves[0]) * centre_on_mean(halves[1]));
  const double sum = std::inner_product(halves[0].begin(), halves[0].end(), halves[1].begin(), 0.0);
  const double agreement =
      spreads > 0 ? std::clamp(sum / static_cast<double>(halves[0].size()) / spreads, 0.0, 1.0) : 0;
  return (1 - agreement) / (1 + agreement);
}

template <class Exec>
class DepthMeter {
  using Memory = typename Exec::memory_space;
  using Halves = typename Sums<Exec>::Halves;

 public:
  DepthMeter(const Exec& exec, const FeatureSet<Memory>& set, const Policy& policy)
      : exec_(exec), set_(set), sums_(exec, set, policy) {
    for (std::int32_t i = 0; i < set.size(); ++i) {
      const FeatureInfo& info = set.host_infos[i];
      if (!info.is_categorical && info.tie_sizes.lowest < info.present) varying_.push_back({i});
    }
  }

  Depth measure(bool is_asked) {
    if (std::ssize(varying_) < (is_asked ? 1 : least_tested)) return {};
    const Sample sample(exec_, set_, varying_);
    const bool is_short = set_.size() < least_for_any_values;
    const auto counted = set_.size() >= least_for_amounts ? sample.counted() : std::nullopt;
    const bool are_counts = counted || (sample.are_whole && !sample.has_negatives);
    const std::vector<Summand> dense = those([&](const FeatureInfo& info) {
      const std::int32_t lowest = are_counts ? info.present - info.nonzero : info.tie_sizes.lowest - 1;
      return 10 * lowest < info.present && 2 * info.present > set_.objects;
    });
    const bool is_sparse = 8 * dense.size() < varying_.size();
    const bool has_steady = dense.size() >= least_steady && !(is_sparse && (are_counts || sample.has_negatives));
    const bool is_dense = has_steady || 4 * dense.size() >= varying_.size();
    Depth depth{.values = are_counts             ? Depth::Values::counts
                          : is_dense             ? Depth::Values::dense
                          : sample.has_negatives ? Depth::Values::scaled
                                                 : Depth::Values::sparse};
    const bool are_residuals = is_dense && varying_.size() >= least_steady && sample.are_residuals();
    // A normalised value falls with depth where its count is 1, so such a table depends on depth in any case.
    if (!is_asked && !(counted && counted->has_own_units)) {
      if (!rise_together()) return {};
      const bool are_amounts =
          counted || depth.values == Depth::Values::scaled || (sample.are_amounts() && !sample.is_one_scale());
      if (is_short && !are_residuals && (set_.size() < least_for_amounts || !are_amounts)) return {.is_doubtful = true};
    }
    require(
        !are_residuals,
        "the values look like Pearson's residuals of sparse counts. Those still follow depth, in a way that cannot be "
        "adjusted for: give the counts");
    if (counted) find_units(*counted, depth);
    if (are_counts) depth.totals = whole({Term::count, 0, recovery_});

    Halves halves;
    if (is_dense) {
      const Sample own(exec_, set_, dense);
      const Term term = counted || own.is_linear() ? Term{Term::log_amount, are_counts ? 1.0 : 0, recovery_}
                                                   : Term{Term::level, 1 / std::max(own.usual_spread(), 1e-30)};
      depth.by_object = mean_of_steadiest(term, dense, halves);
    } else if (depth.values == Depth::Values::sparse) {
      depth.by_object = mean_of({Term::score}, standardised(1.0 / 200), true, halves);
    } else {
      const Term term{are_counts ? Term::log_count : Term::is_detected, 0, recovery_};
      sums_.find_moments(term, varying_);
      depth.by_object = mean_of(term, varying_, set_.has_gaps(), halves);
    }
    depth.error = error_of(std::move(halves));
    return depth;
  }

 private:
  static constexpr std::int32_t least_tested = 10;
  static constexpr std::int32_t least_for_amounts = 30;
  static constexpr std::int32_t least_for_any_values = 1000;
  static constexpr std::size_t least_steady = 200;

  template <class Holds>
  [[nodiscard]] std::vector<Summand> those(const Holds& holds) const {
    std::vector<Summand> some;
    for (const Summand& own : varying_) {
      if (holds(set_.host_infos[own.feature])) some.push_back({own.feature});
    }
    return some;
  }

  std::vector<double> whole(const Term& term) { return Sums<Exec>::whole(sums_.by_object(term, varying_)); }

  /// The features that have more than a share of their objects above their lowest, for scores of the variance 1.
  std::vector<Summand> standardised(double share) {
    auto some =
        those([&](const FeatureInfo& info) { return info.present - info.tie_sizes.lowest > share * info.present; });
    sums_.find_moments({Term::score}, some);
    std::erase_if(some, [](const Summand& own) { return own.variance == 0; });
    for (Summand& own : some) own.factor = 1 / std::sqrt(own.variance);
    return some;
  }

  /// Whether nearly all features rise with the mean score of the others.
  bool rise_together() {
    std::vector<Summand> features = standardised(0.01);
    if (std::ssize(features) < least_tested) return false;
    std::vector<double> all = Sums<Exec>::whole(sums_.by_object({Term::score}, features, true));
    const double variance = centre_on_mean(all);
    sums_.find_covariances({Term::score}, features, all);
    double rising = 0;
    double clearly_rising = 0;
    double clearly_falling = 0;
    for (const Summand& own : features) {
      const double others = std::max(variance - 2 * own.covariance + 1, 1e-9);
      const double z = (own.covariance - 1) * std::sqrt(set_.host_infos[own.feature].present / others);
      rising += z > 0 ? 1 : 0, clearly_rising += z > 2 ? 1 : 0, clearly_falling += z < -2 ? 1 : 0;
    }
    rising /= static_cast<double>(features.size());
    return rising > 0.85 || (rising > 0.7 && clearly_rising > 15 * std::max(clearly_falling, 1.0));
  }

  /// Each object's mean over the values that it has. Features take turns in the halves, by their size.
  std::vector<double> mean_of(const Term& term, std::vector<Summand> features, bool is_centred, Halves& halves) {
    const auto size_of = [](const Summand& own) {
      return std::tuple(own.mean, own.variance, own.covariance, own.pattern);
    };
    std::sort(features.begin(), features.end(),
              [&](const Summand& a, const Summand& b) { return size_of(a) < size_of(b); });
    for (std::size_t i = 0; i < features.size(); ++i) features[i].half = static_cast<std::int32_t>(i % 2);
    halves = sums_.by_object(term, features, is_centred);
    std::vector<double> means = Sums<Exec>::whole(halves);
    for (Summand& own : features) own.factor = 1;
    const auto counts =
        set_.has_gaps() ? Sums<Exec>::whole(sums_.by_object({Term::one}, features)) : std::vector<double>();
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] /= std::max(counts.empty() ? static_cast<double>(features.size()) : counts[i], 1.0);
    return means;
  }

  /// Of the third of the features that stray least from that mean, and so that no programme moves.
  std::vector<double> mean_of_steadiest(const Term& term, std::vector<Summand> features, Halves& halves) {
    sums_.find_moments(term, features);
    std::vector<double> depth = mean_of(term, features, true, halves);
    const auto stray = [](const Summand& own) { return std::pair(own.variance - 2 * own.covariance, own.mean); };
    for (int round = 0; round < 3 && features.size() > least_steady; ++round) {
      centre_on_mean(depth);
      sums_.find_covariances(term, features, depth);
      std::sort(features.begin(), features.end(),
                [&](const Summand& a, const Summand& b) { return stray(a) < stray(b); });
      const auto steady = static_cast<std::int64_t>(std::max(features.size() / 3, least_steady));
      depth = mean_of(term, {features.begin(), features.begin() + steady}, true, halves);
    }
    return depth;
  }

  /// An object's least value is most often a count of 1. Its other small counts tell if not, and undo its rounding.
  void find_units(const Sample::Counted& counted, Depth& depth) {
    depth.log_of_base = recovery_.log_of_base = counted.log_of_base;
    std::vector<double>& units = depth.units;
    const auto store = [&] { recovery_.units = (units_ = upload(exec_, "ccc::depth::units", units)).data(); };
    units.assign(set_.objects, counted.has_own_units ? HUGE_VAL : 1);
    store();
    if (!counted.has_own_units) return;
    const auto listed = upload(exec_, "ccc::depth::features", varying_);
    launch_rows("ccc::depth::least", exec_, listed.size(), FindLeastValues::parts,
                FindLeastValues{set_.table(), set_.values.data(), listed.data(),
                                reinterpret_cast<std::uint64_t*>(units_.data())});
    units = download(exec_, units_);
    for (double& unit : units) unit = unit < HUGE_VAL ? recovery_.linear(unit) : 1;
    store();
    std::vector<double> misfits = whole({Term::misfit, 1, recovery_});
    for (double count = 2; count <= 4 && *std::max_element(misfits.begin(), misfits.end()) > 0; ++count) {
      const std::vector<double> own = whole({Term::misfit, count, recovery_});
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (misfits[i] > 0 && own[i] < 0) units[i] /= count, misfits[i] = 0;
      }
    }
    for (const double most : {4.0, 16.0}) {
      store();
      const std::vector<double> excess = whole({Term::small_excess, most, recovery_});
      if (std::all_of(excess.begin(), excess.end(), [](double own) { return std::fabs(own) < 0.05; })) return;
      const std::vector<double> counts = whole({Term::small_count, most, recovery_});
      for (std::size_t i = 0; i < units.size(); ++i) units[i] *= 1 + excess[i] / std::max(counts[i], 1.0);
    }
    store();
  }

  Exec exec_;
  const FeatureSet<Memory>& set_;
  Sums<Exec> sums_;
  std::vector<Summand> varying_;
  Buffer<double, Memory> units_;
  Recovery recovery_;
};

template <class Exec>
Depth depth_of(const Exec& exec, const FeatureSet<typename Exec::memory_space>& set, bool is_asked,
               const Policy& policy) {
  const Region region("ccc::measure_depth");
  if (set.grid->host.k().empty()) return {};
  require(
      set.has_values && set.groups.empty() && !set.adjusted,
      "depth is measured on features that were partitioned with keeps_values, and are neither grouped nor adjusted");
  const Footprint sample = Footprint{sizeof(float), 3 * sizeof(float)} *
                           (std::min<std::int64_t>(set.objects, Sample::most_objects) * set.size());
  spare_after<Exec>(policy, Footprint{set.bytes(), 0} + sample, {set.bytes(), 0});
  return DepthMeter<Exec>(exec, set, policy).measure(is_asked);
}
CCC_COMPILED(depth_of);

}  // namespace ccc::detail
