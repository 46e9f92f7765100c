#include "advice.hpp"

#include "text.hpp"

#include <cmath>

namespace engine {
namespace {

std::string rounded(double count) { return count < 10 ? text(std::round(10 * count) / 10) : text(std::llround(count)); }

/// Under this cap even a lone open pair passes, so none stays undecided. Drawing ends long before it as a rule.
std::string settling_options(double tests, const ccc::PermutationOptions& options, double level, const Front& front) {
  const double needed = std::ceil(static_cast<double>(options.exceedances) * tests / level) + 1;
  const auto cap = std::llround(std::min(needed, static_cast<double>(ccc::max_permutations)));
  const std::string raised = front.spell("max_permutations", text(cap));
  if (options.is_sequential()) return cap > options.max_permutations ? raised : front.spell("exceedances", "1");
  return front.spell("permutations", "auto") + (cap > options.max_permutations ? " with " + raised : "");
}

}  // namespace

void advise_on_draws(const ccc::PValueCounts& tests, const ccc::PermutationOptions& options, double level,
                     const Front& front) {
  const auto draws = static_cast<double>(options.most_draws());
  const auto closing = static_cast<double>(options.is_sequential() ? options.exceedances : 1);
  const double passing = tests.threshold(level).value_or(0);
  double open = 0;
  std::int64_t undecided = 0;
  for (const auto& [p_value, count] : tests.levels()) {
    if (p_value > closing / (draws + 1)) break;
    open += static_cast<double>(count);
    undecided += p_value > passing ? count : 0;
  }
  const bool none_can_pass = 1 / (draws + 1) > level && tests.tests() > 0;
  if (undecided == 0 && !none_can_pass) return;

  const auto all = static_cast<double>(tests.tests());
  const double chance = all * std::min(1.0, closing / (draws + 1));
  // Pairs share their shuffles, so the count varies as one null's tail does.
  const double excess = (open - chance) / std::sqrt(chance + chance * chance / closing);
  const std::string facts =
      text("after ", options.most_draws(), " permutations, ", undecided, " of ", tests.tests(),
           " pairs are undecided at FDR ", level, ", and chance alone would leave about ", rounded(chance), ". ");
  const std::string way_out = "To settle them, give " + settling_options(all, options, level, front);
  if (passing > 0) return front.warn(facts + "Other pairs pass, and these still might. " + way_out);
  if (excess > 4) return front.warn(facts + "That is a sign of dependence. " + way_out);
  if (none_can_pass || excess > 1.5) return front.warn(facts + "These are too few permutations to tell. " + way_out);
  front.warn(facts + "That is no sign of dependence, though it cannot rule out a few true pairs.");
}

void advise_on_printed(const Printed& printed, const Job& job, const Front& front) {
  const auto of_all = [&](std::int64_t count) { return text(count, " of the ", printed.pairs); };
  if (const auto options = job.p_values(); options && printed.at_floor > 0) {
    front.note(text(of_all(printed.at_floor), " p-values are at their floor of 1/", options->most_draws() + 1,
                    ", and the true ones may be far lower"));
  }
  if (printed.upper_bounds > 0)
    front.note(of_all(printed.upper_bounds) + " p-values are upper bounds, since drawing stopped once they passed");
  const auto is_many = [&](std::int64_t count) { return 10 * count > printed.pairs; };
  if (!job.min_objects && is_many(printed.with_few_objects)) {
    front.warn(text(of_all(printed.with_few_objects), " pairs rest on fewer than ", few_objects,
                    " complete objects, where high coefficients come by chance. Leave such pairs out, as with ",
                    front.spell("min_objects", "30")));
  }
  if (!job.min_nonzero && is_many(printed.with_few_nonzeros)) {
    front.warn(text(of_all(printed.with_few_nonzeros), " pairs have a feature with fewer than ", few_objects,
                    " nonzero values, where high coefficients come by chance. Leave such features out, as with ",
                    front.spell("min_nonzero", "10%")));
  }
}

}  // namespace engine
