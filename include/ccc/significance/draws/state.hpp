// From a test's draws to its p-value.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/types/options.hpp>

namespace ccc::detail {

/// How a test stands: its exceedances while it is open, or the negated draw at which it closed.
using TestState = std::int32_t;
inline constexpr TestState no_test = std::numeric_limits<TestState>::min();

struct DrawnPValue {
  std::int32_t cap;      ///< The draws that a test gets unless it closes.
  std::int32_t closing;  ///< The exceedances at which it does, or 0 if none does.

  explicit DrawnPValue(const PermutationOptions& options)
      : cap(static_cast<std::int32_t>(options.most_draws())),
        closing(static_cast<std::int32_t>(options.is_sequential() ? options.exceedances : 0)) {}

  [[nodiscard]] KOKKOS_FUNCTION Draws draws_of(TestState state) const {
    if (state == no_test) return {};
    return state < 0 ? Draws{.draws = -state, .exceedances = closing} : Draws{.draws = cap, .exceedances = state};
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_closed(const Draws& drawn) const {
    return closing != 0 && drawn.exceedances >= closing;
  }

  KOKKOS_FUNCTION double operator()(const Draws& drawn) const {
    if (drawn.draws == 0) return not_a_number;
    if (is_closed(drawn)) return static_cast<double>(closing) / drawn.draws;
    // Drawing stopped early, so this is the most that it could have come to.
    if (drawn.draws < cap) return static_cast<double>(closing) / (drawn.draws + closing - drawn.exceedances);
    return (1.0 + drawn.exceedances) / (drawn.draws + 1.0);
  }
};

struct WritePValues {
  const TestState* states;
  DrawnPValue rule;
  Results out;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      out.p_values[i] = rule(rule.draws_of(states[i]));
      if (out.draws != nullptr) out.draws[i] = rule.draws_of(states[i]);
    }
  }
};

}  // namespace ccc::detail
