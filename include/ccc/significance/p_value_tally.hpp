// Counts p-values on the execution space.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/tally.hpp>
#include <ccc/significance/p_value_bins.hpp>
#include <ccc/types/p_value_counts.hpp>

#include <optional>

namespace ccc::detail {

template <class T>
struct ListBins {
  Strided<const T> p_values;
  PValueBins bin_of;
  std::int64_t* bins;
  std::int64_t offset;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    p_values.each(first, last, [&](std::int64_t index, std::int64_t row, std::int64_t column) {
      bins[index - offset] = bin_of(p_values(row, column));
    });
  }
};

/// A few tests are listed, since a bin for each p-value would dwarf them.
inline bool lists_p_values(const PValueBins& rule, std::int64_t tests) { return 16 * tests < rule.bins(); }

template <class Exec>
class PValueTally {
 public:
  PValueTally(const Exec& exec, const PValueBins& rule, std::int64_t pairs) : exec_(exec), rule_(rule) {
    if (!lists_p_values(rule, pairs)) tally_.emplace(exec, rule.bins() + 1, pairs);
  }

  static Footprint footprint(const PValueBins& rule, std::int64_t pairs) {
    constexpr std::size_t level_bytes = 80;  // with room for vectors that grow
    return {lists_p_values(rule, pairs) ? sizeof(std::int64_t) * pairs : tally_bytes(rule.bins() + 1, pairs),
            level_bytes * std::min(rule.bins(), pairs)};
  }

  /// Adds the row-major values [first, last).
  template <class T>
  void add(const Strided<const T>& p_values, std::int64_t first, std::int64_t last) {
    if (tally_) return tally_->add(p_values, first, last, rule_);
    const Buffer<std::int64_t, typename Exec::memory_space> bins("ccc::fdr::bins", last - first);
    launch_runs("ccc::fdr::list", exec_, first, last,
                ListBins<T>{.p_values = p_values, .bin_of = rule_, .bins = bins.data(), .offset = first});
    for (const std::int64_t bin : download(exec_, bins)) record(bin, 1);
  }

  void add(const Block& block) { add(one_row<const double>(block.results.p_values, block.size), 0, block.size); }

  PValueCounts finish() {
    if (tally_) tally_->finish([&](std::int64_t bin, std::int64_t count) { record(bin, count); });
    require(strays_ == 0, strays_, " of the values are not p-values from ", rule_.source());
    return PValueCounts(std::move(levels_));
  }

 private:
  void record(std::int64_t bin, std::int64_t count) {
    if (bin == rule_.bins()) {
      strays_ += count;
    } else if (bin != unwanted) {
      levels_.push_back({rule_.p_value(bin), count});
    }
  }

  Exec exec_;
  PValueBins rule_;
  std::optional<Tally<Exec>> tally_;
  std::vector<PValueCounts::Level> levels_;
  std::int64_t strays_ = 0;
};

}  // namespace ccc::detail
