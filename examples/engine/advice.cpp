#include "advice.hpp"

#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace engine {
namespace {

void count_passing(const std::vector<ccc::SelectedPair>& pairs, const Front& front) {
  if (pairs.empty() || std::isnan(pairs.front().q_value)) return;
  const auto passing = std::count_if(pairs.begin(), pairs.end(), [](const auto& pair) { return pair.q_value <= 0.05; });
  const std::string line = text(passing, " of the ", pairs.size(), " pairs would pass a false discovery rate of 5%");
  if (passing == std::ssize(pairs)) return front.detail(line);
  front.note(text(line, ". To keep only those, give ", front.spell("fdr", "0.05")));
}

}  // namespace

void advise(const ccc::Selected& selected, const ccc::Selection& selection, bool is_grouped, const Front& front) {
  if (!selection.fdr) return count_passing(selected.pairs, front);
  const ccc::PermutationOptions options = selection.p_values.value_or(ccc::PermutationOptions{});
  if (!options.is_drawn() || !selected.pairs.empty()) return;
  const std::int64_t draws = options.most_draws();
  const double together =
      std::ceil(static_cast<double>(selected.tests) / (*selection.fdr * static_cast<double>(draws + 1)));
  if (together <= 1) return;
  front.warn(text("no pair passes, but with ", draws, " permutations it takes ", std::llround(together), " of the ",
                  selected.tests, " pairs at once to reach the level. Give more",
                  is_grouped ? "" : ", or none for closed-form p-values, which have no floor"));
}

// All units agree on a direction with a chance of 2^(1 - units), so a lower p-value rests on Student's normal law
// alone.
void advise_on_units(const ccc::Selected& selected, const Study& study, const Front& front) {
  const std::size_t units = std::set(study.units->values.begin(), study.units->values.end()).size();
  const double level = study.settings.selection.fdr.value_or(0.05);
  const double needed = level * static_cast<double>(std::max<std::size_t>(selected.pairs.size(), 1)) /
                        static_cast<double>(selected.tests);
  if (std::ldexp(2, -static_cast<int>(std::min<std::size_t>(units, 1000))) > needed)
    front.warn(text(units, " units are too few for a false discovery rate of ", level, " among ", selected.tests,
                    " pairs, but for those on which the units agree very closely"));
}

void DrawnLimits::add(std::span<const ccc::SelectedPair> pairs) {
  if (!options_.is_drawn()) return;
  for (const ccc::SelectedPair& pair : pairs) {
    if (std::isnan(pair.p_value)) continue;
    ++tests_;
    const bool has_stopped = options_.is_sequential() && pair.draws.draws < options_.max_permutations;
    upper_bounds_ += has_stopped && pair.draws.exceedances < options_.exceedances ? 1 : 0;
    at_floor_ += !has_stopped && pair.p_value == 1 / static_cast<double>(options_.most_draws() + 1) ? 1 : 0;
  }
}

void DrawnLimits::tell(const Front& front) const {
  if (at_floor_ > 0) {
    front.note(text(at_floor_, " of the ", tests_, " p-values are at their floor of 1/", options_.most_draws() + 1,
                    ", and the true ones may be far lower"));
  }
  if (upper_bounds_ > 0)
    front.note(
        text(upper_bounds_, " of the ", tests_, " p-values are upper bounds, since drawing stopped once they passed"));
}

}  // namespace engine
