#include "sets.hpp"
#include "text.hpp"

namespace engine {
namespace {

std::string role_in_words(const Covariate& column) {
  if (column.is_depth) return column.name + (column.role == Role::bins ? text(" (", column.bins, " bins)") : "");
  if (column.role == Role::number) return shown(column.name) + " (a number)";
  if (column.role == Role::bins) return text(shown(column.name), " (", column.bins, " bins)");
  std::vector<double> values = column.values;
  std::sort(values.begin(), values.end());
  return text(shown(column.name), " (", std::unique(values.begin(), values.end()) - values.begin(), " categories)");
}

}  // namespace

ccc::AdjustBy Sets::method() const {
  const auto suits = [](const ccc::Features<>& set) { return ccc::suits_tables(set); };
  std::vector<const Values*> values{&study_.x.values};
  if (study_.against) values.push_back(&study_.against->values);
  return std::all_of(features_.begin(), features_.end(), suits) && are_mostly_low(values, front_.threads)
             ? ccc::AdjustBy::tables
             : ccc::AdjustBy::ranks;
}

void Sets::adjust() {
  if (std::all_of(study_.covariates.begin(), study_.covariates.end(), std::mem_fn(&Covariate::makes_groups))) return;
  ccc::Adjustment adjustment{
      .covariates = {}, .method = method(), .slack = study_.slack, .seed = settings_.permutations.seed};
  for (const Covariate& column : study_.covariates) {
    if (column.makes_groups()) continue;
    ccc::Covariate own{.name = column.name, .values = column.values, .is_categorical = column.role == Role::category};
    if (adjustment.method == ccc::AdjustBy::tables)
      own.most_pieces = std::max(own.most_pieces, column.pieces_for_tables);
    adjustment.covariates.push_back(std::move(own));
  }
  if (!is_grouped()) plain_ = features_;
  for (ccc::Features<>& set : features_) {
    set = ccc::adjusted(Exec{}, set, adjustment, policy(Task::partitioning));
    adjustment.first_place += set.size();
  }
  adjusted_by_ = adjustment.method;
  if (adjusted_by_ != ccc::AdjustBy::ranks) return;
  for (const ccc::Features<>& set : plain_) held_bytes_ += set.bytes();
}

Facts Sets::adjustment() const {
  if (study_.covariates.empty()) return {{"method", std::string("none")}};
  Names covariates;
  Names grouped_by;
  for (const Covariate& column : study_.covariates)
    (column.makes_groups() ? grouped_by : covariates).push_back(role_in_words(column));
  Facts facts{{"method", std::string(adjusted_by_ ? method_name() : "groups")}};
  if (adjusted_by_) facts.insert(facts.end(), {{"covariates", covariates}, {"slack", study_.slack}});
  facts.emplace_back("recovered_counts", study_.has_recovered_counts);
  if (is_grouped()) facts.insert(facts.end(), {{"groups", std::ssize(groups_.names)}, {"grouped_by", grouped_by}});
  if (null_) facts.emplace_back("shuffles", null_->shuffles);
  return facts;
}

void Sets::tell_adjustment() const {
  std::string adjusted;
  std::string grouped;
  bool is_unasked = false;
  for (const Covariate& column : study_.covariates) {
    std::string& list = column.makes_groups() ? grouped : adjusted;
    list += (list.empty() ? "" : ", ") + role_in_words(column);
    is_unasked |= column.is_depth && !settings_.by_total;
  }
  std::string line;
  if (is_unasked) line = "the values look like counts: ";
  if (study_.has_recovered_counts) line = "the values were normalised from counts, which are used in their place: ";
  if (!grouped.empty()) line += "grouped by " + grouped + (adjusted.empty() ? "" : ", and within each group ");
  if (!adjusted.empty()) line += text("adjusted for ", adjusted, ", by ", method_name());
  if (is_unasked) line += ". To leave depth in, give " + front_.spell("by_total", "false");
  (is_unasked ? front_.note : front_.detail)(line);
  if (study_.slack <= 1.1 || is_grouped()) return;
  front_.note(text("so few features measure depth poorly for so many objects. The null is widened ",
                   std::round(10 * study_.slack) / 10,
                   " times, which makes p-values cautious: give all features, and pick some with ",
                   front_.spell("only_features", "")));
}

}  // namespace engine
