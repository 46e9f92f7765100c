// The kernels that narrow a block down: first to a short list, by a few comparisons, and then to the pairs that stay.
#pragma once

#include <ccc/selection/cutoffs.hpp>
#include <ccc/significance/closed_form/profiles.hpp>

namespace ccc::detail {

/// Takes the place of the coefficient of a listed pair that has failed a bound.
inline constexpr double out_of_bounds = -1;

/// Pairs that could still be selected, as a block of listed pairs.
struct Survivors {
  static constexpr Wanted all{.with_p_values = true, .with_details = true, .with_draws = true};
  static std::size_t bytes() { return sizeof(std::int64_t) + 2 * sizeof(double) + sizeof(ListedPair) + all.bytes(); }

  std::int64_t* indices;
  double* wanted;  ///< The evidence that each needs.
  double* evidence;
  ListedPair* pairs;
  Results results;

  static Survivors packed(char* bytes, std::int64_t capacity) {
    auto* indices = reinterpret_cast<std::int64_t*>(bytes);
    auto* wanted = reinterpret_cast<double*>(indices + capacity);
    auto* pairs = reinterpret_cast<ListedPair*>(wanted + 2 * capacity);
    return {.indices = indices,
            .wanted = wanted,
            .evidence = wanted + capacity,
            .pairs = pairs,
            .results = Results::packed(reinterpret_cast<char*>(pairs + capacity), capacity, all)};
  }

  [[nodiscard]] Block block(std::int64_t size) const {
    return {.first = 0, .size = size, .results = results, .cursor = {.listed = pairs}};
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
  PairProfiles profiles;
  Survivors survivors;
  std::int64_t capacity;
  std::uint64_t* found;  ///< May pass the capacity, and then the caller tries fewer pairs.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const double least = cutoffs.order.by_evidence ? cutoffs.least : larger(cutoffs.least, cutoffs.top.coefficient);
    const double* values = block.results.doubles();
    for (std::int64_t count = 0; first < last; first += count) {
      count = comb.stride == 1 ? last - first : smaller(last - first, Comb::run - first % Comb::run);
      std::int64_t start = comb.place(first);
      const std::int64_t end = smaller(start + count, block.size);
      while (start < end && !(values[start] >= least)) ++start;  // finding a pair's features costs more
      block.cursor.each(start, end, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
        if (values[i] >= least && values[i] <= cutoffs.greatest) offer(i, x, y);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void offer(std::int64_t i, std::int32_t x, std::int32_t y) const {
    const double value = block.results.doubles()[i];
    const Standing bar = cutoffs.bar(x, y);
    const double wanted = larger(cutoffs.least_evidence, bar.evidence);
    const PairDetails* details = block.results.details;
    const double* given = block.results.p_values;  // as evidence, where groups are compared
    const bool is_evidence_known = given != nullptr || value == 0;
    const double evidence = given != nullptr ? given[i] : 0;
    if (wanted > 0 &&
        (is_evidence_known ? evidence < wanted
                           : !profiles.may_have(x, y, profiles.has_gaps ? details[i].objects : 0, value, wanted)))
      return;
    const Standing own{
        .evidence = cutoffs.order.by_evidence ? evidence : 0, .coefficient = value, .index = block.cursor.offset + i};
    if ((!cutoffs.order.by_evidence || is_evidence_known) && !own.beats(bar)) return;
    const std::int64_t place = claim(found, 1);
    if (place >= capacity) return;
    survivors.indices[place] = block.cursor.offset + i;
    survivors.wanted[place] = wanted;
    survivors.evidence[place] = evidence;
    survivors.pairs[place] = {x, y};
    survivors.results.doubles()[place] = value;
    survivors.results.details[place] = details == nullptr ? PairDetails{} : details[i];
  }
};

struct MarkUnlikely {
  Results results;
  double largest;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      if (results.p_values[i] > largest) results.doubles()[i] = out_of_bounds;
    }
  }
};

struct GatherPairs {
  Survivors survivors;
  Cutoffs cutoffs;
  bool has_evidence;
  bool has_draws;
  SelectedPair* pairs;
  std::uint64_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    const Results& results = survivors.results;
    for (std::int64_t i = first; i < last; ++i) {
      const SelectedPair pair{.index = survivors.indices[i],
                              .x = survivors.pairs[i].x,
                              .y = survivors.pairs[i].y,
                              .coefficient = results.doubles()[i],
                              .p_value = not_a_number,
                              .q_value = not_a_number,
                              .details = results.details[i],
                              .draws = has_draws ? results.draws[i] : Draws{},
                              .evidence = has_evidence ? survivors.evidence[i] : not_a_number};
      if (pair.coefficient == out_of_bounds || pair.evidence < cutoffs.least_evidence) continue;
      if (cutoffs.order.standing(pair).beats(cutoffs.bar(pair.x, pair.y))) pairs[claim(found, 1)] = pair;
    }
  }
};

}  // namespace ccc::detail
