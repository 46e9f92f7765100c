// What a user should know about a list of pairs.
#pragma once

#include "job.hpp"

namespace engine {

/// Says whether the permutations left pairs undecided at the FDR level, and what would settle them.
void advise_on_draws(const ccc::PValueCounts& tests, const ccc::PermutationOptions& options, double level,
                     const Front& front);

/// Counts of the pairs that are printed with a coefficient.
struct Printed {
  std::int64_t pairs = 0;
  std::int64_t at_floor = 0;
  std::int64_t upper_bounds = 0;
  std::int64_t with_few_objects = 0;
  std::int64_t with_few_nonzeros = 0;
};

inline constexpr std::int64_t few_objects = 10;

void advise_on_printed(const Printed& printed, const Job& job, const Front& front);

}  // namespace engine
