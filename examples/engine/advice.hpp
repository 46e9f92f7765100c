// What a user should know about a list of pairs.
#pragma once

#include "study.hpp"

namespace engine {

/// Says how much of a selection is more than chance, and where permutations have limited it.
void advise(const ccc::Selected& selected, const ccc::Selection& selection, bool is_grouped, const Front& front);

/// Says so if the units are too few for the level.
void advise_on_units(const ccc::Selected& selected, const Study& study, const Front& front);

/// Counts the drawn p-values that say less than they seem to.
class DrawnLimits {
 public:
  explicit DrawnLimits(const ccc::PermutationOptions& options) : options_(options) {}

  void add(std::span<const ccc::SelectedPair> pairs);
  void tell(const Front& front) const;

 private:
  ccc::PermutationOptions options_;
  std::int64_t tests_ = 0;
  std::int64_t at_floor_ = 0;
  std::int64_t upper_bounds_ = 0;
};

}  // namespace engine
