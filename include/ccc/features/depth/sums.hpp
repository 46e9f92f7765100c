// Sums over a set's kept values, by feature and by object. They are taken in whole multiples of a small step, so that
// neither the order of the features nor their storage changes a bit.
#pragma once

#include <ccc/features/cells.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/math/normal.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

/// A feature's stored values: one for each object, or for each entry.
struct KeptValues {
  Feature feature;
  const double* values;
  std::int32_t size;

  KOKKOS_FUNCTION KeptValues(const FeatureTable& table, const double* all, std::int32_t index)
      : feature(table[index]),
        values(all + table.infos[index].first_index),
        size(feature.cell_of == nullptr ? feature.sparse.size : table.objects) {}

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t object(std::int32_t i) const {
    return feature.cell_of == nullptr ? feature.sparse.objects[i] : i;
  }
  [[nodiscard]] KOKKOS_FUNCTION double in_order(std::int32_t index) const {
    return values[feature.place_of(feature.object_at(index))];
  }
  [[nodiscard]] KOKKOS_FUNCTION double lowest() const {
    return feature.sparse.zeros > 0 && feature.sparse.first_zero == 0 ? 0 : in_order(0);
  }
};

/// From a value to the count that it stands for. See Depth.
struct Recovery {
  const double* units = nullptr;
  double log_of_base = 0;

  [[nodiscard]] KOKKOS_FUNCTION double linear(double value) const {
    return log_of_base > 0 && value != 0 ? expm1(value * log_of_base) : value;
  }
  [[nodiscard]] KOKKOS_FUNCTION double unrounded(double value, std::uint32_t object) const {
    return units == nullptr ? value : linear(value) / units[object];
  }
};

/// What is summed for each value.
struct Term {
  enum Sort {
    one,
    score,  ///< The normal score of its cell.
    count,
    log_count,     ///< log(1 + count)
    is_detected,   ///< Whether it is above its feature's lowest.
    log_amount,    ///< A zero counts as half the parameter, or else half the feature's least amount.
    level,         ///< Itself, times the parameter.
    misfit,        ///< How far a small count times the parameter is from a whole number, less a tenth.
    small_count,   ///< The count, if it is under the parameter,
    small_excess,  ///< and what rounding took from it.
  };
  Sort sort;
  double parameter = 0;
  Recovery recovery{};
};

/// One term of one feature's values.
class FeatureTerms : public KeptValues {
 public:
  static constexpr double step = 0x1p-16;

  KOKKOS_FUNCTION static std::int64_t in_steps(double value) {
    return static_cast<std::int64_t>(smaller(larger(value, -0x1p31), 0x1p31) / step);
  }

  template <class Worker>
  KOKKOS_FUNCTION FeatureTerms(const Worker& worker, const FeatureTable& table, const double* all, std::int32_t index,
                               const Term& term, std::int32_t* local)
      : KeptValues(table, all, index), term_(term), scores_(reinterpret_cast<float*>(local)), lowest_(lowest()) {
    const std::int32_t cells = term.sort == Term::score ? smaller(feature.cells, max_byte_cells + 1) : 0;
    worker.each(cells, [&](std::int32_t cell) {
      const std::int32_t first = feature.starts[cell];
      const std::int32_t last = cell + 1 < cells ? feature.starts[cell + 1] : feature.present;
      scores_[cell] = first < last ? static_cast<float>(mean_normal_score(first, last, feature.present)) : 0;
    });

    if (term.sort == Term::log_amount)
      lowest_ = term.parameter > 0 ? term.parameter : in_order(table.infos[index].listed_zeros());
    const FeatureInfo& info = table.infos[index];
    const auto has_zeros = [&](std::int32_t cell) { return feature.starts[cell + 1] > info.first_zero; };
    if (info.nonzero < info.present) of_zero = of(0, 0, cell_byte(first_where(0, feature.cells - 1, has_zeros)));
  }

  /// NaN if the value is missing.
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int32_t i) const {
    const std::uint8_t cell = feature.cell_of == nullptr ? feature.sparse.cells[i] : feature.cell_of[i];
    return cell == missing_cell ? not_a_number : cell == idle_cell ? of_zero : of(values[i], object(i), cell);
  }

  double of_zero = 0;  ///< Of its zeros, if it has any.

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double of(double value, std::uint32_t object, std::uint8_t cell) const {
    if (term_.sort == Term::score) return scores_[cell];
    constexpr double most_level = 1024;
    constexpr double most_told_count = 6.5;
    const double exact = term_.recovery.unrounded(value, object);
    const double count = term_.recovery.units == nullptr ? value : rint(exact);
    switch (term_.sort) {
      case Term::count: return count;
      case Term::log_count: return count == 0 ? 0 : logf(static_cast<float>(1 + larger(count, 0.0)));
      case Term::is_detected: return value > lowest_ ? 1 : 0;
      case Term::log_amount: return smaller(log(larger(count, lowest_ / 2)), most_level);
      case Term::level: return smaller(value > lowest_ ? (value - lowest_) * term_.parameter : 0, most_level);
      case Term::misfit:
        return exact > 1.1 && exact < most_told_count ? fabs(remainder(exact * term_.parameter, 1.0)) - 0.1 : 0;
      case Term::small_count: return count < term_.parameter ? count : 0;
      case Term::small_excess: return count < term_.parameter ? exact - count : 0;
      default: return 1;
    }
  }

  Term term_;
  float* scores_;
  double lowest_;
};

/// A feature that takes part in a sum, with what is known of its terms.
struct Summand {
  std::int32_t feature;
  std::int32_t half = 0;  ///< Sums by object are taken apart for two halves of the features.
  double mean = 0;
  double variance = 0;
  double covariance = 0;  ///< With the objects' weights.
  double factor = 1;
  std::int64_t pattern = 0;  ///< A hash of where its zeros are, to order features with equal moments.
};

struct SumTerms {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = max_byte_cells + 1;
  enum class Into { moments, covariance, objects, centred_objects };

  FeatureTable table;
  const double* values;
  Term term;
  Into into;
  Summand* summands;
  const double* weights;  ///< By object, with the mean 0.
  /// By thread of a CPU, half and object. After each half's objects comes what all of them get.
  std::int64_t* sums;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    Summand own = summands[item];
    const FeatureTerms terms(worker, table, values, own.feature, term, local);
    // A gap counts as the mean.
    const auto summand = [&](double value) {
      return is_nan(value) ? 0 : own.factor * (value - (into == Into::objects ? 0 : own.mean));
    };
    const auto in_steps = [](double value) { return FeatureTerms::in_steps(value); };
    const auto average = [&](const auto& of) {
      const std::int64_t sum = worker.sum(terms.size, [&](std::int32_t i) { return in_steps(of(terms(i))); });
      const std::int64_t zeros = (table.objects - terms.size) * in_steps(of(terms.of_zero));
      return static_cast<double>(sum + zeros) * FeatureTerms::step / terms.feature.present;
    };
    if (into == Into::moments) {
      own.mean = average([](double value) { return is_nan(value) ? 0 : value; });
      own.variance = average([&](double value) { return summand(value) * summand(value); });
      own.pattern = worker.sum(terms.size, [&](std::int32_t i) {
        return terms.values[i] == 0 ? 0 : static_cast<std::int64_t>(mix(terms.object(i) + 1) >> 32);
      });
    } else if (into == Into::covariance) {
      // The weights add up to 0, so the zeros' term may be taken off all. Then only the entries count.
      const double base = summand(terms.of_zero);
      const std::int64_t sum = worker.sum(
          terms.size, [&](std::int32_t i) { return in_steps((summand(terms(i)) - base) * weights[terms.object(i)]); });
      own.covariance = static_cast<double>(sum) * FeatureTerms::step / terms.feature.present;
    } else {
      std::int64_t* to = sums + ((Worker::is_solo ? 2 * worker.id : 0) + own.half) * (table.objects + 1);
      const std::int64_t base = in_steps(summand(terms.of_zero));
      worker.each(terms.size,
                  [&](std::int32_t i) { Worker::add(to + terms.object(i), in_steps(summand(terms(i))) - base); });
      return worker.once([&] { Worker::add(to + table.objects, base); });
    }
    worker.once([&] { summands[item] = own; });
  }
};

/// Takes such sums for some features of a set.
template <class Exec>
class Sums {
  using Memory = typename Exec::memory_space;
  using Into = SumTerms::Into;

 public:
  using Halves = std::array<std::vector<double>, 2>;

  Sums(const Exec& exec, const FeatureSet<Memory>& set, const Policy& policy)
      : exec_(exec), set_(set), workers_(workers_for(exec, set.objects)), progress_(policy) {
    const Footprint slice = Footprint{16, 16} * (set.objects + 1);
    const Footprint lists = Footprint{sizeof(Summand), 3 * sizeof(Summand)} * set.size();
    const Footprint spare = spare_after<Exec>(policy, Footprint{set.bytes(), 0} + slice * 4 + lists, {set.bytes(), 0});
    workers_.local_words = SumTerms::max_local_words;
    if (on_host<Exec>) workers_.count = 1 + units_within<Exec>(spare, slice, workers_.count - 1);
  }

  void find_moments(const Term& term, std::vector<Summand>& summands) { run(term, Into::moments, summands); }

  void find_covariances(const Term& term, std::vector<Summand>& summands, const std::vector<double>& weights) {
    run(term, Into::covariance, summands, upload(exec_, "ccc::depth::weights", weights).data());
  }

  Halves by_object(const Term& term, std::vector<Summand>& summands, bool is_centred = false) {
    const std::int64_t stride = set_.objects + 1;
    const Buffer<std::int64_t, Memory> stored("ccc::depth::sums", 2 * stride * (on_host<Exec> ? workers_.count : 1));
    fill(exec_, stored.data(), stored.size(), std::int64_t{0});
    run(term, is_centred ? Into::centred_objects : Into::objects, summands, nullptr, stored.data());
    const auto sums = mirror(exec_, stored);
    for (std::int64_t i = sums.size() - 1; i >= 2 * stride; --i) sums.data()[i - 2 * stride] += sums.data()[i];
    Halves halves{std::vector<double>(set_.objects), std::vector<double>(set_.objects)};
    for (int half = 0; half < 2; ++half) {
      const std::int64_t* own = sums.data() + half * stride;
      for (std::int32_t i = 0; i < set_.objects; ++i)
        halves[half][i] = static_cast<double>(own[i] + own[set_.objects]) * FeatureTerms::step;
    }
    return halves;
  }

  static std::vector<double> whole(Halves halves) {
    std::transform(halves[0].begin(), halves[0].end(), halves[1].begin(), halves[0].begin(), std::plus());
    return std::move(halves[0]);
  }

 private:
  void run(const Term& term, Into into, std::vector<Summand>& summands, const double* weights = nullptr,
           std::int64_t* sums = nullptr) {
    progress_.poll(0, 1);
    const auto stored = upload(exec_, "ccc::depth::features", summands);
    launch_workers("ccc::depth::sums", exec_, workers_, 0, stored.size(),
                   SumTerms{set_.table(), set_.values.data(), term, into, stored.data(), weights, sums});
    summands = download(exec_, stored);
  }

  Exec exec_;
  const FeatureSet<Memory>& set_;
  Workers workers_;
  Progress progress_;
};

}  // namespace ccc::detail
