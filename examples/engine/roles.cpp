#include "roles.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace engine {
namespace {

/// A min or a range needs groups, which numbers make if nothing else does.
bool are_numbers_binned(const std::vector<Covariate>& covariates, const Settings& settings) {
  const bool has_groups = std::any_of(covariates.begin(), covariates.end(), std::mem_fn(&Covariate::makes_groups));
  return settings.given.contains("bins") || (settings.combine != ccc::Combine::mean && !has_groups);
}

}  // namespace

bool are_run_of_codes(const std::set<double>& distinct) {
  const auto is_whole = [](double value) { return value == std::floor(value); };
  return !distinct.empty() && (*distinct.begin() == 0 || *distinct.begin() == 1) &&
         std::all_of(distinct.begin(), distinct.end(), is_whole) &&
         *distinct.rbegin() - *distinct.begin() + 1 == static_cast<double>(distinct.size());
}

void assign_roles(std::vector<Covariate>& covariates, const Settings& settings) {
  std::vector<bool> have_few_values;
  std::vector<Covariate*> repeated_measures;
  for (Covariate& column : covariates) {
    const std::set<double> distinct(column.values.begin(), column.values.end());
    const std::size_t objects = column.values.size();
    const bool may_be_category = !settings.given.contains("bins");
    have_few_values.push_back(std::ssize(distinct) <= settings.bins);
    const bool is_coded =
        !column.categories.empty() || (may_be_category && are_run_of_codes(distinct) && distinct.size() < objects);
    if (!is_coded && !(may_be_category && distinct.size() <= objects / 10)) continue;
    column.role = settings.makes_groups() ? Role::groups : Role::category;
    if (!is_coded && !have_few_values.back()) repeated_measures.push_back(&column);
  }
  // Beside a condition, the donors' ages are something to allow for, and no groups to compare.
  const auto grouping = std::count_if(covariates.begin(), covariates.end(), std::mem_fn(&Covariate::makes_groups));
  if (!settings.given.contains("bins") && grouping > std::ssize(repeated_measures)) {
    for (Covariate* column : repeated_measures) column->role = Role::number;
  }
  if (!are_numbers_binned(covariates, settings)) return;
  for (std::size_t i = 0; i < covariates.size(); ++i) {
    if (covariates[i].role != Role::number) continue;
    covariates[i].role = have_few_values[i] ? Role::groups : Role::bins;
    covariates[i].bins = settings.bins;
  }
}

int bins_of_depth(const std::vector<Covariate>& covariates, const Settings& settings) {
  return are_numbers_binned(covariates, settings) ? settings.bins : 0;
}

}  // namespace engine
