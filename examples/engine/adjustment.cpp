#include "sets.hpp"
#include "text.hpp"

#include <set>

namespace engine {
namespace {

/// Numbers such as a dose, or donors coded 1 to 40.
bool stands_for_categories(const std::set<double>& distinct, std::size_t objects) {
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const double first = *distinct.begin();
  const bool is_run = (first == 0 || first == 1) && std::all_of(distinct.begin(), distinct.end(), is_whole) &&
                      *distinct.rbegin() - first + 1 == static_cast<double>(distinct.size());
  return distinct.size() <= objects / 10 || (is_run && distinct.size() < objects);
}

}  // namespace

void Sets::adjust() {
  ccc::Adjustment adjustment{.covariates = {}, .seed = settings_.permutations.seed};
  Names taken_as;
  for (const Covariate& column : study_.covariates) {
    const std::set<double> distinct(column.values.begin(), column.values.end());
    const bool is_categorical = !column.categories.empty() || stands_for_categories(distinct, column.values.size());
    adjustment.covariates.push_back({.name = column.name, .values = column.values, .is_categorical = is_categorical});
    taken_as.push_back(
        text(shown(column.name), is_categorical ? text(" (", distinct.size(), " categories)") : " (a number)"));
  }
  for (const Depth& depth : study_.depths) {
    taken_as.emplace_back(&depth == study_.depths.data() ? "depth" : "the second table's depth");
    adjustment.covariates.push_back({.name = taken_as.back(), .values = depth.by_object});
    adjustment.slack = std::max(adjustment.slack, depth.slack);
  }
  if (std::all_of(features_.begin(), features_.end(), [](const auto& set) { return ccc::suits_tables(set); })) {
    const double low =
        count_low_values(study_.x.values) + (study_.against ? count_low_values(study_.against->values) : 0);
    const std::int64_t values = (x().size() + (study_.against ? y().size() : 0)) * x().objects();
    if (low >= 0.9 * static_cast<double>(values)) adjustment.method = ccc::AdjustBy::tables;
  }
  plain_ = features_;
  for (ccc::Features<>& set : features_) {
    set = ccc::adjusted(Exec{}, set, adjustment, policy(Task::partitioning));
    adjustment.first_place += set.size();
  }
  const std::string method = adjustment.method == ccc::AdjustBy::tables ? "tables" : "ranks";
  if (method == "ranks") {
    for (const ccc::Features<>& set : plain_) held_bytes_ += set.bytes();
  }
  adjustment_ = {{"method", method},
                 {"covariates", taken_as},
                 {"slack", adjustment.slack},
                 {"recovered_counts", study_.has_recovered_counts}};

  const bool is_unasked = !study_.depths.empty() && !settings_.by_total;
  std::string line = study_.has_recovered_counts
                         ? "the values were normalised from counts, which are used in their place: "
                     : is_unasked ? "the values look like counts: "
                                  : "";
  for (const std::string& own : taken_as) line += (&own == taken_as.data() ? "adjusted for " : ", ") + own;
  line += text(", by ", method, is_unasked ? ". To leave depth in, give " + front_.spell("by_total", "false") : "");
  (is_unasked ? front_.note : front_.detail)(line);
  if (adjustment.slack > 1.1) {
    front_.note(text("so few features measure depth poorly for so many objects. The null is widened ",
                     std::round(10 * adjustment.slack) / 10,
                     " times, which makes p-values cautious: give all features, and pick some with ",
                     front_.spell("only_features", "")));
  }
}

}  // namespace engine
