// How each covariate enters a job: in an adjustment, or by making groups.
#pragma once

#include "settings.hpp"

#include <set>

namespace engine {

enum class Role { category, number, groups, bins };

/// No value is missing: objects that lack one are left out.
struct Covariate {
  std::string name;
  std::vector<double> values;
  Names categories{};  ///< If the values are codes.
  Role role = Role::number;
  int bins = 0;

  bool is_depth = false;

  [[nodiscard]] bool makes_groups() const { return role == Role::groups || role == Role::bins; }
};

/// Such as donors numbered 1 to 40.
bool are_run_of_codes(const std::set<double>& distinct);

void assign_roles(std::vector<Covariate>& covariates, const Settings& settings);

/// Into how many bins a depth is cut beside these, or 0 if it is adjusted for.
int bins_of_depth(const std::vector<Covariate>& covariates, const Settings& settings);

}  // namespace engine
