#include "job.hpp"

#include "text.hpp"

#include <cmath>

namespace engine {

void check(const Job& job, const Front& front) {
  const Grouping& grouping = job.grouping;
  const auto refuse = [](const auto&... parts) { throw std::invalid_argument(text(parts...)); };
  if (job.with_ranks && !job.selection.neighbors)
    refuse("ranks are among a feature's neighbours, so they need ", front.spell("neighbors", "K"));
  if (grouping.bins < 2) refuse("there must be at least 2 bins, not ", grouping.bins);
  if (grouping.combine != ccc::Combine::mean && !grouping.is_used())
    refuse("there are no groups to combine: give ", front.spell("by", "NAME"));
  if (grouping.combine != ccc::Combine::mean && job.p_values())
    refuse("p-values by groups are for their mean alone, not for their min or range");
  least_nonzero(job, 0, front);
}

std::int64_t least_nonzero(const Job& job, std::int64_t objects, const Front& front) {
  if (!job.min_nonzero) return 0;
  const bool is_share = job.min_nonzero->ends_with('%');
  std::istringstream digits(job.min_nonzero->substr(0, job.min_nonzero->size() - (is_share ? 1 : 0)));
  double least = 0;
  if (!(digits >> least) || !digits.eof() || least < 0 || least > (is_share ? 100 : 1e18) ||
      (!is_share && least != std::floor(least))) {
    throw std::invalid_argument(
        text(front.spell("min_nonzero", *job.min_nonzero), " is neither a count nor a share such as 10%"));
  }
  constexpr double rounding = 1e-14;  // or 1.1% of 1,000 would be 12
  return std::llround(is_share ? std::ceil(least * static_cast<double>(objects) / 100 * (1 - rounding)) : least);
}

ccc::Combine combine_named(const std::string& name) {
  if (name == "mean") return ccc::Combine::mean;
  if (name == "min") return ccc::Combine::min;
  if (name == "range") return ccc::Combine::range;
  throw std::invalid_argument("combine must be mean, min or range, not '" + name + "'");
}

}  // namespace engine
