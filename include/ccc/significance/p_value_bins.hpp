// Numbers the values that a method's p-values can take, so that they can be counted and need no sort.
#pragma once

#include <ccc/significance/draws/state.hpp>
#include <ccc/significance/evidence.hpp>

namespace ccc::detail {

/// A closed-form p-value's bin is its step of evidence. A drawn one's is its exceedances if it is open, and otherwise
/// the draw at which it closed, which is never as low.
class PValueBins {
 public:
  explicit PValueBins(const PermutationOptions& options) : drawn_(options) {}

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t bins() const {
    return 1 + (drawn_.cap == 0 ? evidence_step(evidence_of_zero) : larger(drawn_.cap, drawn_.closing));
  }

  [[nodiscard]] KOKKOS_FUNCTION double p_value(std::int64_t bin) const {
    if (drawn_.cap == 0) return p_value_of(evidence_at(bin));
    const auto state = static_cast<TestState>(bin);
    return drawn_(drawn_.draws_of(drawn_.is_closed({.exceedances = state}) ? -state : state));
  }

  /// -1 for NaN, and bins() for a value that the method cannot give.
  template <class T>
  KOKKOS_FUNCTION std::int64_t operator()(T p) const {
    if (is_nan(p)) return -1;
    if (p < 0 || p > 1) return bins();
    if (drawn_.cap == 0) return evidence_step(p == 0 ? evidence_of_zero : -log(double{p}) / log_of_ten);
    if (p < 1e-10) return bins();
    const auto gives_p = [&](std::int64_t bin) {
      return bin >= 0 && bin < bins() && static_cast<T>(p_value(bin)) == p;
    };
    const auto if_closed = static_cast<std::int64_t>(rint(static_cast<double>(drawn_.closing) / p));
    if (drawn_.closing != 0 && if_closed <= drawn_.cap && gives_p(if_closed)) return if_closed;
    const std::int64_t if_open = static_cast<std::int64_t>(rint(p * (drawn_.cap + 1.0))) - 1;
    return gives_p(if_open) ? if_open : bins();
  }

  [[nodiscard]] std::string source() const {
    return drawn_.cap == 0 ? "the closed form" : std::to_string(drawn_.cap) + " permutations";
  }

 private:
  DrawnPValue drawn_;
};

}  // namespace ccc::detail
