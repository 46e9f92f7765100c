// The kernels that narrow a block down: first to a short list, by a few comparisons, and then to the pairs that stay.
#pragma once

#include <ccc/selection/cutoffs.hpp>
#include <ccc/significance/evidence.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

/// Pairs that could still be selected, as a block of listed pairs.
struct Survivors {
  static constexpr Wanted all{
      .with_evidence = true, .with_p_values = true, .with_shapes = true, .with_details = true, .with_draws = true};
  static std::size_t bytes() { return sizeof(double) + sizeof(ListedPair) + all.bytes() + sizeof(std::uint32_t); }

  double* wanted;  ///< The evidence that each needs.
  ListedPair* pairs;
  Results results;
  std::uint32_t* places;  ///< In their block.

  static Survivors packed(char* bytes, std::int64_t capacity) {
    auto* wanted = reinterpret_cast<double*>(bytes);
    auto* pairs = reinterpret_cast<ListedPair*>(wanted + capacity);
    auto* results = reinterpret_cast<char*>(pairs + capacity);
    return {.wanted = wanted,
            .pairs = pairs,
            .results = Results::packed(results, capacity, all),
            .places = reinterpret_cast<std::uint32_t*>(results + capacity * all.bytes())};
  }

  [[nodiscard]] Block block(std::int64_t size) const {
    return {.first = 0, .size = size, .results = results, .cursor = {.listed = pairs}, .places = places};
  }
};

/// Every `stride`-th run of a block's pairs, from the run `phase` on. Its pairs are numbered in turn.
struct Comb {
  static constexpr std::int64_t run = 32;
  std::int64_t stride = 1;
  std::int64_t phase = 0;

  [[nodiscard]] std::int64_t size(std::int64_t pairs) const {
    return divide_up(divide_up(pairs, run) - phase, stride) * run;
  }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t place(std::int64_t i) const {
    return (phase + i / run * stride) * run + i % run;
  }
};

struct CountUndefined {
  Block block;
  bool skips_self;
  std::uint64_t* count;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    double* values = block.results.doubles();
    if (skips_self) {
      block.cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
        if (x == y) values[i] = not_a_number;
      });
    }
    std::int64_t undefined = 0;
    for (std::int64_t i = first; i < last; ++i) undefined += is_nan(values[i]) ? 1 : 0;
    if (undefined > 0) claim(count, undefined);
  }
};

struct FilterPairs {
  Block block;
  Comb comb;
  Cutoffs cutoffs;
  const float* ceilings;  ///< Negative for a pair that fails a bound. Null where they would rule nothing out.
  Survivors survivors;
  std::int64_t capacity;
  std::uint64_t* found;  ///< May pass the capacity, and then the caller tries fewer pairs.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const double least = cutoffs.order.by_evidence ? cutoffs.least : larger(cutoffs.least, cutoffs.top.coefficient);
    const double least_evidence = larger(cutoffs.least_evidence, cutoffs.top.evidence);
    const double* values = block.results.doubles();
    for (std::int64_t count = 0; first < last; first += count) {
      count = comb.stride == 1 ? last - first : smaller(last - first, Comb::run - first % Comb::run);
      std::int64_t start = comb.place(first);
      const std::int64_t end = smaller(start + count, block.size);
      const auto is_open = [&](std::int64_t i) {
        return values[i] >= least && values[i] <= cutoffs.greatest && ceiling(i) >= least_evidence;
      };
      while (start < end && !is_open(start)) ++start;  // finding a pair's features costs more
      block.cursor.each(start, end, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
        if (is_open(i)) offer(i, x, y);
      });
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION double ceiling(std::int64_t i) const { return ceilings == nullptr ? 0 : ceilings[i]; }

  KOKKOS_FORCEINLINE_FUNCTION void offer(std::int64_t i, std::int32_t x, std::int32_t y) const {
    const double value = block.results.doubles()[i];
    const Standing bar = cutoffs.bar(x, y);
    if (!cutoffs.order.standing(ceiling(i), value, block.cursor.offset + i).beats(bar)) return;
    const std::int64_t place = claim(found, 1);
    if (place >= capacity) return;
    survivors.places[place] = static_cast<std::uint32_t>(i);
    survivors.wanted[place] = larger(cutoffs.least_evidence, bar.evidence);
    survivors.pairs[place] = {x, y};
    survivors.results.doubles()[place] = value;
    survivors.results.details[place] = block.results.details == nullptr ? PairDetails{} : block.results.details[i];
  }
};

struct MarkUnlikely {
  Survivors survivors;
  double largest;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      if (survivors.results.p_values[i] > largest) survivors.wanted[i] = out_of_reach;
    }
  }
};

struct GatherPairs {
  Survivors survivors;
  Cutoffs cutoffs;
  std::int64_t offset;  ///< The index of their block's first pair.
  bool has_evidence;
  bool has_draws;
  std::uint32_t shapes;  ///< Those that may stay, or 0 if pairs have none.
  SelectedPair* pairs;
  std::uint64_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const Results& results = survivors.results;
    for (std::int64_t i = first; i < last; ++i) {
      const PairShape own = shapes == 0 ? PairShape{} : results.shapes[i];
      if (shapes != 0 && (shapes >> static_cast<int>(own.shape) & 1) == 0) continue;
      const SelectedPair pair{.index = offset + survivors.places[i],
                              .x = survivors.pairs[i].x,
                              .y = survivors.pairs[i].y,
                              .coefficient = results.doubles()[i],
                              .p_value = not_a_number,
                              .q_value = not_a_number,
                              .details = results.details[i],
                              .draws = has_draws ? results.draws[i] : Draws{},
                              .evidence = has_evidence ? results.evidence[i] : not_a_number,
                              .trend = own.trend,
                              .shape = own.shape,
                              .category = own.category};
      if (survivors.wanted[i] == out_of_reach || pair.evidence < cutoffs.least_evidence) continue;
      if (cutoffs.order.standing(pair).beats(cutoffs.bar(pair.x, pair.y))) pairs[claim(found, 1)] = pair;
    }
  }
};

}  // namespace ccc::detail
