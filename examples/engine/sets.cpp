#include "sets.hpp"

namespace engine {

Sets::Sets(const Study& study, const Front& front)
    : study_(study), settings_(study.settings), front_(front), held_bytes_(study.bytes()) {
  const ccc::Options options{.k = settings_.k,
                             .min_objects = settings_.min_objects,
                             .min_nonzero = settings_.is_min_nonzero_a_share ? 0 : std::llround(settings_.min_nonzero),
                             .keeps_values = settings_.needs_values(),
                             .min_nonzero_share = settings_.is_min_nonzero_a_share ? settings_.min_nonzero / 100 : 0};
  features_.push_back(partition(study.x.values, options, policy(Task::partitioning)));
  if (study.against) features_.push_back(partition(study.against->values, options, policy(Task::partitioning)));
  if (study.covariates.empty()) return;
  group();
  adjust();
  tell_adjustment();
  if (is_grouped()) check_groups();
}

ccc::Pairs<> Sets::pairs() const { return null_ ? ccc::differences(pairs_of(x(), y()), *null_) : pairs_of(x(), y()); }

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
  return selection;
}

ccc::Policy Sets::policy(Task task) const {
  ccc::Policy policy = front_.policy(task);
  policy.memory_budget = settings_.memory.value_or(0);
  // Ranks that start together would each find all of the machine free.
  const std::size_t host =
      settings_.memory.value_or(front_.ranks.here > 1 ? ccc::host_memory_limit() / 5 * 4 / front_.ranks.here : 0);
  if (host != 0) policy.host_memory_budget = host - std::min(host - 1, held_bytes_);
  return policy;
}

}  // namespace engine
