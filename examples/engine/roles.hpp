// How each covariate enters a job: in an adjustment, or by making groups.
#pragma once

#include "settings.hpp"

namespace engine {

enum class Role { category, number, groups, bins };

/// No value is missing: objects that lack one are left out.
struct Covariate {
  std::string name;
  std::vector<double> values;
  Names categories{};  ///< If the values are codes.
  Role role = Role::number;
  int bins = 0;
  int pieces_for_tables = 0;  ///< Where that is more than usual.
  bool is_depth = false;

  [[nodiscard]] bool makes_groups() const { return role == Role::groups || role == Role::bins; }
};

void assign_roles(std::vector<Covariate>& covariates, const Settings& settings);

/// Depth as a covariate beside these, without its values. Nothing if it is unasked and the groups are too small for it.
std::optional<Covariate> role_of_depth(const std::vector<Covariate>& covariates, std::int64_t objects,
                                       const Settings& settings);

}  // namespace engine
