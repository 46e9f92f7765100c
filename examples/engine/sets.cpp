#include "sets.hpp"

#include "text.hpp"

namespace engine {
namespace {

std::int64_t least_nonzero(const Settings& settings, std::int64_t objects) {
  constexpr double rounding = 1e-14;  // or 1.1% of 1,000 would be 12
  const double of_objects = std::ceil(settings.min_nonzero * static_cast<double>(objects) / 100 * (1 - rounding));
  return std::llround(settings.is_min_nonzero_a_share ? of_objects : settings.min_nonzero);
}

}  // namespace

Sets::Sets(const Study& study, const Front& front)
    : study_(study), settings_(study.settings), front_(front), held_bytes_(study.bytes()) {
  const ccc::Options options{.k = settings_.k,
                             .min_objects = settings_.min_objects,
                             .min_nonzero = least_nonzero(settings_, study.x.values.objects()),
                             .keeps_values = settings_.needs_values()};
  features_.push_back(partition(study.x.values, options, policy(Task::partitioning)));
  if (study.against) features_.push_back(partition(study.against->values, options, policy(Task::partitioning)));
  if (!settings_.by_total && study.covariates.empty() && study.depths.empty()) return;
  settings_.makes_groups() ? group() : adjust();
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

void Sets::group() {
  std::vector<Covariate> columns = study_.covariates;
  if (settings_.by_total) {
    const ccc::Features<> all =
        study_.all_x ? partition(*study_.all_x, {.k = 2, .keeps_values = true}, policy(Task::partitioning)) : x();
    columns.push_back({.name = "total", .values = ccc::object_totals(Exec{}, all)});
  }
  Groups groups = find_groups(columns, settings_.bins);
  for (ccc::Features<>& set : features_)
    set = ccc::grouped(Exec{}, set, groups.labels, settings_.combine, policy(Task::partitioning));
  group_names_ = std::move(groups.names);
  adjustment_ = {{"method", std::string("groups")}, {"groups", std::ssize(group_names_)}};

  std::vector<std::int64_t> sizes;
  Names skipped;
  for (std::int32_t label = 0; label < std::ssize(group_names_); ++label) {
    const auto part = ccc::in_group(x(), label);
    part ? sizes.push_back(part->objects()) : skipped.push_back(group_names_[label]);
  }
  if (!skipped.empty()) {
    front_.warn(text(skipped.size(), " of the ", group_names_.size(), " groups have too few objects to use, and are ",
                     "skipped. The first is '", skipped.front(), "'"));
  }
  if (settings_.combine != ccc::Combine::range) return;
  if (sizes.size() < 2) refuse("a range needs two groups that are large enough to use");
  if (const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end()); *most > 2 * *least) {
    front_.warn(text("the groups have from ", *least, " to ", *most, " objects. Independent features score higher in ",
                     "small groups, so part of each range comes from size alone"));
  }
}

}  // namespace engine
