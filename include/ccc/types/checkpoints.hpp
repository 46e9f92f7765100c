// When sequential drawing may stop for an FDR level.
#pragma once

#include <ccc/types/options.hpp>
#include <ccc/types/p_value_counts.hpp>

#include <bit>

namespace ccc::detail {

/// 16, 32, 48, 64, and then four in each doubling: 80, 96, 112, 128, 160, ...
inline std::int64_t next_checkpoint(std::int64_t draws) {
  const auto step =
      static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(draws, 64))) / 4);
  return (draws / step + 1) * step;
}

inline double closing_p_value(const PermutationOptions& options, std::int64_t draws) {
  return static_cast<double>(options.exceedances) / static_cast<double>(draws);
}

/// The last checkpoint at which no pair can yet pass the level, or the cap. It may be 0.
inline std::int64_t last_idle_checkpoint(const PermutationOptions& options, double level) {
  std::int64_t draws = 0;
  while (draws < options.max_permutations && closing_p_value(options, next_checkpoint(draws)) > level)
    draws = next_checkpoint(draws);
  return std::min(draws, options.max_permutations);
}

/// The pairs that are open after so many draws, from the counts of at least as many.
inline std::int64_t open_after(const PValueCounts& tests, const PermutationOptions& options, std::int64_t draws) {
  std::int64_t open = 0;
  for (const auto& level : tests.levels()) {
    if (level.p_value >= closing_p_value(options, draws)) break;
    open += level.count;
  }
  return open;
}

inline bool all_open_pass(const PValueCounts& tests, const PermutationOptions& options, double level,
                          std::int64_t draws) {
  return closing_p_value(options, draws) <=
         level * static_cast<double>(open_after(tests, options, draws)) / static_cast<double>(tests.tests());
}

/// Where drawing stops, from the counts of at least as many draws.
inline std::int64_t last_draw(const PValueCounts& tests, const PermutationOptions& options,
                              std::optional<double> level) {
  if (!options.is_sequential() || !level) return options.most_draws();
  std::int64_t draws = next_checkpoint(0);
  while (draws < options.max_permutations && !all_open_pass(tests, options, *level, draws))
    draws = next_checkpoint(draws);
  return std::min(draws, options.max_permutations);
}

/// The counts as they stood after fewer draws, but with one p-value for all open pairs: the greatest that any had.
inline PValueCounts counts_after(const PValueCounts& tests, const PermutationOptions& options, std::int64_t draws) {
  std::vector<PValueCounts::Level> levels = tests.levels();
  for (auto& level : levels) {
    if (level.p_value < closing_p_value(options, draws))
      level.p_value = std::min(1.0, closing_p_value(options, draws + 1));
  }
  return PValueCounts(std::move(levels));
}

}  // namespace ccc::detail
