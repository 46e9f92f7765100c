// A block: the results of some consecutive pairs.
#pragma once

#include <ccc/counting/pair_batch.hpp>

#include <functional>

namespace ccc::detail {

/// What is wanted of each pair.
struct Wanted {
  bool is_float = false;  ///< Without p-values only: they compare doubles.
  bool with_p_values = false;
  bool with_details = false;

  [[nodiscard]] std::size_t value_bytes() const { return is_float ? sizeof(float) : sizeof(double); }
  [[nodiscard]] std::size_t bytes() const {
    return value_bytes() + (with_p_values ? sizeof(double) : 0) + (with_details ? sizeof(PairDetails) : 0);
  }
};

/// Where a run of results lies.
struct Results {
  void* values = nullptr;  ///< Floats or doubles, as wanted.
  double* p_values = nullptr;
  PairDetails* details = nullptr;

  [[nodiscard]] double* doubles() const { return static_cast<double*>(values); }

  /// The three arrays, one after another.
  static Results packed(char* bytes, std::int64_t pairs, const Wanted& wanted) {
    char* values = bytes + (wanted.with_p_values ? pairs * sizeof(double) : 0);
    return {.values = values,
            .p_values = wanted.with_p_values ? reinterpret_cast<double*>(bytes) : nullptr,
            .details =
                wanted.with_details ? reinterpret_cast<PairDetails*>(values + pairs * wanted.value_bytes()) : nullptr};
  }

  [[nodiscard]] Results after(std::int64_t pairs, const Wanted& wanted) const {
    return {.values = static_cast<char*>(values) + pairs * wanted.value_bytes(),
            .p_values = p_values == nullptr ? nullptr : p_values + pairs,
            .details = details == nullptr ? nullptr : details + pairs};
  }
};

struct Block {
  std::int64_t first;  ///< Counted from the start of the call's range.
  std::int64_t size;
  Results results;
  PairCursor cursor;  ///< Valid in the execution space.
};

using Consumer = std::function<void(const Block&)>;

}  // namespace ccc::detail
