// A block: the results of some consecutive pairs.
#pragma once

#include <ccc/counting/pair_batch.hpp>

#include <functional>
#include <utility>

namespace ccc::detail {

/// What is wanted of each pair.
struct Wanted {
  bool is_float = false;  ///< Without tests only: they compare doubles.
  bool with_evidence = false;
  bool with_p_values = false;
  bool with_shapes = false;
  bool with_details = false;
  bool with_draws = false;

  [[nodiscard]] std::size_t value_bytes() const { return is_float ? sizeof(float) : sizeof(double); }
  [[nodiscard]] std::size_t bytes() const {
    return value_bytes() + (with_evidence ? sizeof(double) : 0) + (with_p_values ? sizeof(double) : 0) +
           (with_shapes ? sizeof(PairShape) : 0) + (with_details ? sizeof(PairDetails) : 0) +
           (with_draws ? sizeof(Draws) : 0);
  }
};

/// Where a run of results lies. What is not wanted is null.
struct Results {
  void* values = nullptr;  ///< Coefficients: floats or doubles, as wanted.
  double* evidence = nullptr;
  double* p_values = nullptr;
  PairShape* shapes = nullptr;
  PairDetails* details = nullptr;
  Draws* draws = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION double* doubles() const { return static_cast<double*>(values); }

  /// The arrays one after another, the values first.
  static Results packed(char* bytes, std::int64_t pairs, const Wanted& wanted) {
    const auto take = [&](bool is_wanted, std::size_t each) -> void* {
      return is_wanted ? std::exchange(bytes, bytes + pairs * each) : nullptr;
    };
    return {.values = take(true, wanted.value_bytes()),
            .evidence = static_cast<double*>(take(wanted.with_evidence, sizeof(double))),
            .p_values = static_cast<double*>(take(wanted.with_p_values, sizeof(double))),
            .shapes = static_cast<PairShape*>(take(wanted.with_shapes, sizeof(PairShape))),
            .details = static_cast<PairDetails*>(take(wanted.with_details, sizeof(PairDetails))),
            .draws = static_cast<Draws*>(take(wanted.with_draws, sizeof(Draws)))};
  }

  /// Of a caller's Views, which have no draws.
  [[nodiscard]] Results after(std::int64_t pairs, const Wanted& wanted) const {
    const auto later = [=](auto* array) { return array == nullptr ? nullptr : array + pairs; };
    return {.values = static_cast<char*>(values) + pairs * wanted.value_bytes(),
            .evidence = later(evidence),
            .p_values = later(p_values),
            .shapes = later(shapes),
            .details = later(details)};
  }
};

struct Block {
  std::int64_t first;  ///< Counted from the start of the call's range.
  std::int64_t size;
  Results results;
  PairCursor cursor;                      ///< Valid in the execution space.
  const double* by_group = nullptr;       ///< Where groups are compared: their coefficients, by group and pair.
  const std::uint32_t* places = nullptr;  ///< If it is a short list from another block: where its pairs stand there.

  /// Counting is done with its workspace by now, and lends up to so many bytes of it.
  const std::function<char*(std::int64_t)>* workspace = nullptr;
  std::int64_t most_workspace = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t place(std::int64_t i) const { return places == nullptr ? i : places[i]; }
};

using Consumer = std::function<void(const Block&)>;

}  // namespace ccc::detail
