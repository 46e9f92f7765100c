// Counts of p-values. Permutation p-values take few distinct values, so counts replace Benjamini-Hochberg's sort.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/runtime/tally.hpp>

#include <optional>
#include <vector>

namespace ccc {

/// How often each p-value occurred among a set of tests. NaN is no test.
class PValueCounts {
 public:
  struct Level {
    double p_value;
    std::int64_t count;

    bool operator==(const Level&) const = default;
  };

  PValueCounts() = default;

  /// Levels may come in any order, and repeat.
  explicit PValueCounts(std::vector<Level> levels) {
    std::erase_if(levels, [](const Level& level) { return detail::is_nan(level.p_value) || level.count == 0; });
    const auto by_p = [](const Level& a, const Level& b) { return a.p_value < b.p_value; };
    if (!std::is_sorted(levels.begin(), levels.end(), by_p)) std::sort(levels.begin(), levels.end(), by_p);
    for (const Level& level : levels) {
      detail::require(level.p_value >= 0 && level.p_value <= 1 && level.count > 0, "a p-value of ", level.p_value,
                      " with a count of ", level.count, " is impossible");
      if (levels_.empty() || levels_.back().p_value != level.p_value) levels_.push_back({level.p_value, 0});
      levels_.back().count += level.count;
      tests_ += level.count;
    }
    q_values_.resize(levels_.size());
    double least = 1;
    std::int64_t rank = tests_;
    for (std::size_t i = levels_.size(); i-- > 0; rank -= levels_[i].count) {
      least = std::min(least, levels_[i].p_value * (static_cast<double>(tests_) / static_cast<double>(rank)));
      q_values_[i] = least;
    }
  }

  [[nodiscard]] std::int64_t tests() const { return tests_; }
  /// By ascending p-value.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

  /// Adds the tests of another range of pairs.
  void merge(const PValueCounts& other) {
    std::vector<Level> both = levels_;
    both.insert(both.end(), other.levels_.begin(), other.levels_.end());
    *this = PValueCounts(std::move(both));
  }

  /// The q-value of one of the counted p-values, or NaN for NaN.
  [[nodiscard]] double q_value(double p_value) const {
    if (detail::is_nan(p_value)) return p_value;
    const auto is_lower = [&](const Level& level) { return level.p_value < p_value; };
    const auto level = std::partition_point(levels_.begin(), levels_.end(), is_lower);
    detail::require(level != levels_.end() && level->p_value == p_value, "the p-value ", p_value,
                    " was not among those counted");
    return q_values_[level - levels_.begin()];
  }

  /// The largest p-value whose q-value is at most `fdr`, if any is.
  [[nodiscard]] std::optional<double> threshold(double fdr) const {
    const auto passing = std::upper_bound(q_values_.begin(), q_values_.end(), fdr) - q_values_.begin();
    return passing == 0 ? std::nullopt : std::optional(levels_[passing - 1].p_value);
  }

 private:
  std::vector<Level> levels_;
  std::vector<double> q_values_;
  std::int64_t tests_ = 0;
};

namespace detail {

/// A p-value's count of permutations that reached the observed value, or permutations + 1 if it has none.
struct PValueBin {
  std::int64_t permutations;

  template <class T>
  KOKKOS_FUNCTION std::int64_t operator()(T p_value) const {
    if (is_nan(p_value)) return unwanted;
    if (p_value <= 0 || p_value > 1) return permutations + 1;
    const auto reaching = larger<std::int64_t>(0, reaching_of(p_value, permutations));
    return static_cast<T>(p_value_of(static_cast<double>(reaching), permutations)) == p_value ? reaching
                                                                                              : permutations + 1;
  }
};

template <class T>
struct ListBins {
  Strided<const T> p_values;
  PValueBin bin_of;
  std::int64_t* bins;
  std::int64_t offset;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    p_values.each(first, last, [&](std::int64_t index, std::int64_t row, std::int64_t column) {
      bins[index - offset] = bin_of(p_values(row, column));
    });
  }
};

/// A few tests at many permutations are listed, since a bin for each p-value would dwarf them.
inline bool lists_p_values(std::int64_t permutations, std::int64_t tests) { return 16 * tests < permutations; }

template <class Exec>
class PValueTally {
 public:
  PValueTally(const Exec& exec, std::int64_t permutations, std::int64_t pairs)
      : exec_(exec), permutations_(permutations) {
    if (!lists_p_values(permutations, pairs)) tally_.emplace(exec, permutations + 2, pairs);
  }

  static Footprint footprint(std::int64_t permutations, std::int64_t pairs) {
    constexpr std::size_t level_bytes = 80;  // with room for vectors that grow
    return {lists_p_values(permutations, pairs) ? sizeof(std::int64_t) * pairs : tally_bytes(permutations + 2, pairs),
            level_bytes * std::min(permutations + 1, pairs)};
  }

  /// Adds the row-major values [first, last).
  template <class T>
  void add(const Strided<const T>& p_values, std::int64_t first, std::int64_t last) {
    const PValueBin bin_of{permutations_};
    if (tally_) return tally_->add(p_values, first, last, bin_of);
    const Buffer<std::int64_t, typename Exec::memory_space> bins("ccc::fdr::bins", last - first);
    launch_runs("ccc::fdr::list", exec_, first, last, ListBins<T>{p_values, bin_of, bins.data(), first});
    for (const std::int64_t bin : download(exec_, bins)) record(bin, 1);
  }

  void add(const Block& block) { add(Strided<const double>{block.results.p_values, 1, block.size}, 0, block.size); }

  PValueCounts finish() {
    if (tally_) tally_->finish([&](std::int64_t bin, std::int64_t count) { record(bin, count); });
    require(strays_ == 0, strays_, " of the values are not p-values from ", permutations_, " permutations");
    return PValueCounts(std::move(levels_));
  }

 private:
  void record(std::int64_t bin, std::int64_t count) {
    if (bin > permutations_) {
      strays_ += count;
    } else if (bin != unwanted) {
      levels_.push_back({p_value_of(static_cast<double>(bin), permutations_), count});
    }
  }

  Exec exec_;
  std::int64_t permutations_;
  std::optional<Tally<Exec>> tally_;
  std::vector<PValueCounts::Level> levels_;
  std::int64_t strays_ = 0;
};

template <class Exec>
PValueCounts count_tests(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs,
                         const PermutationOptions& options, const Policy& policy, Progress& progress) {
  const Region region("ccc::count_p_values");
  check_permutations(options.permutations);
  const Request request{.permutations = options,
                        .state = PValueTally<Exec>::footprint(options.permutations, pairs.size())};
  BlockLoop<Exec> loop(exec, pairs, request, policy, progress);
  PValueTally<Exec> tally(exec, options.permutations, pairs.size());
  loop.run([&](const Block& block) { tally.add(block); });
  return tally.finish();
}

}  // namespace detail

/// Counts the pairs' p-values without keeping them.
template <detail::ExecutionSpace Exec>
PValueCounts count_p_values(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
                            const PermutationOptions& options, const Policy& policy = {}) {
  detail::Progress progress(policy);
  PValueCounts counts = detail::count_tests(exec, detail::Access::set(pairs), options, policy, progress);
  progress.finish();
  return counts;
}

}  // namespace ccc
