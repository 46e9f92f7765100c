// From a test's draws to its p-value, and back.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/options.hpp>

#include <cmath>

namespace ccc::detail {

/// How a test stands: its exceedances while it is open, or the negated draw at which it closed.
using TestState = std::int32_t;
inline constexpr TestState no_test = std::numeric_limits<TestState>::min();

/// A p-value's bin is its test's state without the sign. None closes before it has all its exceedances, so no two share
/// one.
struct PValueRule {
  std::int64_t draws = 0;    ///< That open tests have had.
  std::int64_t closing = 0;  ///< The exceedances at which a test closes, or 0 if none does.
  bool is_early = false;     ///< Drawing stopped before the cap, so open tests get an upper bound.

  static PValueRule after(const PermutationOptions& options, std::int64_t draws) {
    return {.draws = draws,
            .closing = options.is_sequential() ? options.exceedances : 0,
            .is_early = draws < options.most_draws()};
  }
  static PValueRule of(const PermutationOptions& options) { return after(options, options.most_draws()); }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t bins() const { return larger(draws, closing) + 1; }
  [[nodiscard]] KOKKOS_FUNCTION bool is_closed(std::int64_t bin) const { return closing != 0 && bin >= closing; }

  [[nodiscard]] KOKKOS_FUNCTION double p_value(std::int64_t bin) const {
    if (is_closed(bin)) return static_cast<double>(closing) / static_cast<double>(bin);
    if (is_early) return static_cast<double>(closing) / static_cast<double>(draws + closing - bin);
    return static_cast<double>(1 + bin) / static_cast<double>(draws + 1);
  }

  /// -1 for NaN, and bins() for a value that this rule cannot give.
  template <class T>
  KOKKOS_FUNCTION std::int64_t operator()(T p) const {
    if (is_nan(p)) return -1;
    if (p < 1e-10 || p > 1) return bins();
    const auto gives_p = [&](std::int64_t bin) {
      return bin >= 0 && bin < bins() && static_cast<T>(p_value(bin)) == p;
    };
    const auto if_closed = static_cast<std::int64_t>(rint(static_cast<double>(closing) / p));
    if (is_closed(if_closed) && (is_early || if_closed <= draws) && gives_p(if_closed)) return if_closed;
    const std::int64_t if_open = is_early ? draws + closing - if_closed
                                          : static_cast<std::int64_t>(rint(p * static_cast<double>(draws + 1))) - 1;
    return gives_p(if_open) ? if_open : bins();
  }
};

struct WritePValues {
  const TestState* states;
  PValueRule rule;
  double* p_values;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i)
      p_values[i] = states[i] == no_test ? not_a_number : rule.p_value(states[i] < 0 ? -states[i] : states[i]);
  }
};

}  // namespace ccc::detail
