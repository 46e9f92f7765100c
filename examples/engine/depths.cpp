#include "space.hpp"
#include "text.hpp"

#include <ccc/prepare.hpp>

namespace engine {

void measure_depth(Study& study, bool of_y, const Front& front) {
  const Settings& settings = study.settings;
  const Table& table = of_y ? study.y() : study.x;
  const bool is_asked = settings.by_total && !of_y;
  constexpr std::int64_t least_objects = 5;  // with fewer, no p-value is under 0.05 in any case
  constexpr std::int64_t least_features = 10;
  const bool may_have = table.values.objects() >= least_objects && table.values.features() >= least_features;
  const bool is_used = settings.by_total || settings.minds_depth();
  if (table.has_ranks || !(is_asked || (may_have && (is_used || (settings.most_variable && !of_y))))) return;
  // With the default k list, so that depth is the same in every job.
  ccc::Options options = options_for(settings, true);
  options.k = {};
  const ccc::Policy policy = policy_for(Task::partitioning, settings, front, study.bytes());
  const ccc::Features<> features = partition(table.values, options, policy);
  ccc::Depth& depth = study.depths[of_y] = ccc::measure_depth(Exec{}, features, is_asked, policy);
  if (settings.k.is_default() && !study.partitioned[0].has_value()) study.partitioned[of_y] = features;
  if (depth.is_doubtful && is_used)
    front.warn(text("nearly all features of ", table.title,
                    " rise together, as a questionnaire's do. If that is no finding, "
                    "but how deeply each object was measured, give ",
                    front.spell("by_total", "true")));
}

}  // namespace engine
