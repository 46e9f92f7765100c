#include "sets.hpp"
#include "text.hpp"

namespace engine {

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
