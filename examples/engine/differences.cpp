#include "sets.hpp"
#include "text.hpp"

#include <algorithm>
#include <set>

namespace engine {
namespace {

/// A group that no chain of units links to the first, or else the number of groups.
std::size_t first_unlinked(const Groups& groups, const std::vector<std::int32_t>& units) {
  std::set<std::pair<std::int32_t, std::int32_t>> links;
  for (std::size_t i = 0; i < units.size(); ++i) links.emplace(units[i], groups.labels[i]);
  std::vector<bool> has_group(groups.names.size());
  std::vector<bool> has_unit(units.size());
  has_group[0] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const auto& [unit, group] : links) {
      if (has_unit[unit] != has_group[group]) has_unit[unit] = has_group[group] = has_grown = true;
    }
  }
  return std::find(has_group.begin(), has_group.end(), false) - has_group.begin();
}

}  // namespace

void Sets::shuffle_groups() {
  if (!settings_.compares_groups() || null_) return;
  const Ranks& ranks = front_.ranks;
  const std::int64_t given = settings_.permutations.permutations;
  ccc::ShuffleOptions options{.shuffles = given == ccc::auto_permutations ? 0 : given,
                              .level = settings_.selection.fdr.value_or(0.05),
                              .seed = settings_.permutations.seed};
  if (study_.units) options.units = find_groups({&*study_.units}).labels;
  ccc::ShuffledScores null;
  ranks.together([&] {
    null = ccc::shuffle_groups(Exec{}, pairs().part(ranks.rank, ranks.size), options, policy(Task::shuffling));
  });
  ranks.add_up(null.pooled.counts);

  const std::string moved = !study_.units            ? "objects"
                            : null.moves_whole_units ? "whole units"
                                                     : "objects within their units";
  front_.detail(text("differences are tested against ", null.shuffles, " shuffles of ", moved, " between the groups"));
  if (study_.units && !null.moves_whole_units) {
    if (const std::size_t apart = first_unlinked(groups_, options.units); apart < groups_.names.size()) {
      front_.warn(text("labels are shuffled within units, and no unit links the groups ", shown(groups_.names.front()),
                       " and ", shown(groups_.names[apart]),
                       ", so a difference between those is not tested. Compare the groups that lie in different units "
                       "in a job of their own, as with ",
                       front_.spell("where", "")));
    }
  }
  const double needed = std::ceil(1 / options.level - 1e-9);
  if (null.is_exhaustive && static_cast<double>(null.shuffles) < needed) {
    front_.warn(text("there are too few ", study_.units ? "units" : "objects",
                     " for any pair to reach a false discovery rate of ", options.level,
                     ": they can be split into such groups in only ", null.shuffles,
                     null.shuffles == 1 ? " way" : " ways", ", and it takes ", needed));
  } else if (static_cast<double>(null.shuffles) < needed) {
    front_.warn(text("with ", null.shuffles, " shuffles, one pair alone cannot reach a false discovery rate of ",
                     options.level, ". It takes ", front_.spell("permutations", text(needed))));
  }
  null_ = std::move(null);
}

}  // namespace engine
