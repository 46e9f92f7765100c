#include "sets.hpp"

#include <ccc/shapes.hpp>

namespace engine {

ccc::Options options_for(const Settings& settings, bool keeps_values) {
  return {.k = settings.k,
          .min_objects = settings.min_objects,
          .min_nonzero = settings.is_min_nonzero_a_share ? 0 : std::llround(settings.min_nonzero),
          .keeps_values = keeps_values,
          .min_nonzero_share = settings.is_min_nonzero_a_share ? settings.min_nonzero / 100 : 0};
}

ccc::Policy policy_for(Task task, const Settings& settings, const Front& front, std::size_t held) {
  ccc::Policy policy = front.policy(task);
  policy.memory_budget = settings.memory.value_or(0);
  // Ranks that start together would each find all of the machine free.
  const std::size_t host =
      settings.memory.value_or(front.ranks.here > 1 ? ccc::host_memory_limit() / 5 * 4 / front.ranks.here : 0);
  if (host != 0) policy.host_memory_budget = host - std::min(host - 1, held);
  return policy;
}

Sets::Sets(const Study& study, const Front& front)
    : study_(study), settings_(study.settings), front_(front), held_bytes_(study.bytes()) {
  for (std::size_t side = 0; side < (study.against ? 2 : 1); ++side) {
    const ccc::Depth& depth = study.depths[side];
    const bool keeps_values = settings_.needs_values() || depth.changes_values() || !depth.totals.empty();
    const std::any ready = std::exchange(study.partitioned[side], {});
    features_.push_back(ready.has_value()
                            ? std::any_cast<ccc::Features<>>(ready)
                            : partition((side == 0 ? study.x : study.y()).values, options_for(settings_, keeps_values),
                                        policy(Task::partitioning)));
  }
  prepare();
  tell_adjustment();
  if (is_grouped()) check_groups();
}

ccc::Pairs<> Sets::pairs() const { return null_ ? ccc::differences(pairs_of(x(), y()), *null_) : pairs_of(x(), y()); }

ccc::Pairs<> Sets::tested_pairs() const {
  if (!has_shapes()) return pairs();
  return ccc::with_shapes(pairs(), {settings_.selection.test,
                                    study_.units ? find_groups({&*study_.units}).labels : std::vector<std::int32_t>()});
}

ccc::Pairs<> Sets::taken(const ccc::Pairs<>& pairs) const {
  return settings_.is_like_reference ? pairs : pairs.informative();
}

ccc::Pairs<> Sets::pairs_of(const ccc::Features<>& x, const ccc::Features<>& y) const {
  if (!study_.listed.empty()) return taken(ccc::listed_pairs(x, study_.against ? y : x, study_.listed));
  if (!study_.against) return taken(ccc::all_pairs(x));
  return taken(study_.skipped.empty() ? ccc::cross_pairs(x, y) : ccc::cross_pairs(x, y).skipping(study_.skipped));
}

std::optional<ccc::PermutationOptions> Sets::p_values() const {
  if (!settings_.has_p_values()) return std::nullopt;
  if (settings_.compares_groups()) return ccc::PermutationOptions{};  // its permutations are the shuffles
  ccc::PermutationOptions options = settings_.permutations;
  if (is_grouped() && !options.is_drawn()) options.permutations = ccc::auto_permutations;  // groups have no closed form
  return options;
}

ccc::Selection Sets::selection() const {
  ccc::Selection selection = settings_.selection;
  selection.p_values = p_values();
  if (!has_shapes()) selection.test = ccc::Test::coefficient;
  return selection;
}

}  // namespace engine
