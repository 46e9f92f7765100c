// Counts p-values on the execution space.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/runtime/tally.hpp>
#include <ccc/significance/p_value.hpp>
#include <ccc/types/p_value_counts.hpp>

#include <optional>

namespace ccc::detail {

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

  void add(const Block& block) { add(one_row<const double>(block.results.p_values, block.size), 0, block.size); }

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

}  // namespace ccc::detail
