// The draws behind sequential p-values.
#pragma once

#include <ccc/options.hpp>
#include <ccc/significance/p_value.hpp>
#include <ccc/types/checkpoints.hpp>

namespace ccc {

struct Draws {
  std::int64_t draws = 0;
  std::int64_t exceedances = 0;

  bool operator==(const Draws&) const = default;
};

/// Reads from a p-value how many draws it rests on, and how many of them reached the coefficient.
class DrawsReader {
 public:
  /// For p-values that no FDR level has stopped.
  explicit DrawsReader(const PermutationOptions& options) : rule_(detail::PValueRule::of(options)) {}

  /// For those of a selection with this level, whose `Selected::tested` these are.
  DrawsReader(const PermutationOptions& options, const PValueCounts& tested, std::optional<double> fdr)
      : rule_(detail::PValueRule::after(options, detail::last_draw(tested, options, fdr))) {}

  /// Both are 0 beside NaN.
  Draws operator()(double p_value) const {
    const std::int64_t bin = rule_(p_value);
    detail::require(bin < rule_.bins(), p_value, " is not a p-value of these options");
    if (bin < 0) return {};
    return rule_.is_closed(bin) ? Draws{.draws = bin, .exceedances = rule_.closing}
                                : Draws{.draws = rule_.draws, .exceedances = bin};
  }

  /// Whether drawing stopped with the pair still open, so that its p-value is an upper bound.
  [[nodiscard]] bool is_upper_bound(double p_value) const {
    return rule_.is_early && rule_(p_value) >= 0 && !rule_.is_closed(rule_(p_value));
  }

 private:
  detail::PValueRule rule_;
};

}  // namespace ccc
