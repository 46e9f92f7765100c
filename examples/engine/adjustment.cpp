#include "sets.hpp"
#include "text.hpp"

#include <ccc/prepare.hpp>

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

std::string joined(const Names& words) {
  std::string all;
  for (const std::string& word : words) all += (all.empty() ? "" : ", ") + word;
  return all;
}

std::string finding_in_words(const ccc::Depth& depth) {
  using Values = ccc::Depth::Values;
  if (depth.values == Values::scaled)
    return "the values look scaled, so only whether each is above its feature's lowest is used. Counts would find more";
  if (!depth.units.empty()) return "the values were normalised from counts, which are used in their place";
  return depth.values == Values::counts ? "the values look like counts" : "nearly all features rise together";
}

}  // namespace

void Sets::prepare() {
  ccc::Preparation how{.adjustment = {.seed = settings_.permutations.seed},
                       .depths = std::vector(study_.depths.begin(), study_.depths.begin() + std::ssize(features_)),
                       .combine = settings_.combine,
                       .keeps_values = settings_.needs_values()};
  std::vector<const Covariate*> grouping;
  for (const Covariate& column : study_.covariates) {
    if (column.makes_groups()) {
      grouping.push_back(&column);
    } else if (!column.is_depth) {
      how.adjustment.covariates.push_back({column.name, column.values, column.role == Role::category});
    }
    for (ccc::Depth& depth : *how.depths) {
      if (column.is_depth && column.makes_groups()) depth.by_object.clear();
    }
  }
  if (!grouping.empty()) groups_ = find_groups(grouping);
  how.groups = groups_.labels;
  if (is_permuted()) how.adjustment.method = ccc::AdjustBy::ranks;
  ccc::Prepared<> prepared = ccc::prepare(Exec{}, std::move(features_), how, policy(Task::partitioning));
  features_ = std::move(prepared.sets);
  plain_ = std::move(prepared.plain);
  for (std::size_t i = 0; method() == "ranks" && i < plain_.size(); ++i) held_bytes_ += plain_[i].bytes();
}

Names Sets::roles(bool of_groups) const {
  Names all;
  for (const Covariate& column : study_.covariates) {
    if (column.makes_groups() == of_groups) all.push_back(role_in_words(column));
  }
  return all;
}

std::string Sets::method() const {
  if (roles(false).empty()) return is_grouped() ? "groups" : "none";
  if (is_permuted()) return "ranks";
  std::array<std::int64_t, 2> smooth{};
  bool has_ties = false;
  for (std::size_t side = 0; side < features_.size(); ++side) {
    const ccc::Features<>& set = plain_.empty() ? features_[side] : plain_[side];
    for (std::int64_t i = 0; i < set.size(); ++i) {
      smooth[side] += set.is_smooth(i) ? 1 : 0;
      has_ties |= !set.is_smooth(i) && !set.is_constant(i);
    }
  }
  if (!has_ties) return "ranks";
  return (study_.against ? smooth[0] * smooth[1] > 0 : smooth[0] > 1) ? "ranks and tables" : "tables";
}

Facts Sets::adjustment() const {
  Facts facts{{"method", method()}};
  if (study_.units) facts.emplace_back("units", study_.units->name);
  if (study_.covariates.empty()) return facts;
  if (!roles(false).empty()) facts.emplace_back("covariates", roles(false));
  if (!study_.depths[0].by_object.empty()) facts.emplace_back("depth_error", study_.depths[0].error);
  facts.emplace_back("recovered_counts", !study_.depths[0].units.empty() || !study_.depths[1].units.empty());
  if (is_grouped()) facts.insert(facts.end(), {{"groups", std::ssize(groups_.names)}, {"grouped_by", roles(true)}});
  if (null_) facts.emplace_back("shuffles", null_->shuffles);
  return facts;
}

void Sets::tell_adjustment() const {
  if (study_.covariates.empty()) return;
  const ccc::Depth& depth = study_.depths[study_.depths[0].by_object.empty() ? 1 : 0];
  const bool is_unasked = !depth.by_object.empty() && !settings_.by_total;
  std::string line = is_unasked || depth.changes_values() ? finding_in_words(depth) + ": " : "";
  if (is_grouped()) line += "grouped by " + joined(roles(true));
  if (settings_.combine == ccc::Combine::range && !depth.totals.empty() && !roles(false).empty())
    line += ", thinned to one depth";
  if (!roles(false).empty())
    line +=
        text(is_grouped() ? ", and within each group " : "", "adjusted for ", joined(roles(false)), ", by ", method());
  if (is_unasked) line += ". To leave depth in, give " + front_.spell("by_total", "false");
  (is_unasked ? front_.note : front_.detail)(line);
}

}  // namespace engine
