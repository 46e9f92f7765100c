// The classes of categorical features, and the units that hold them.
#pragma once

#include "roles.hpp"

namespace engine {

/// Of the values that a feature has, in their order.
Names class_names(const Table& table, std::int64_t feature);

/// The table with a feature of two classes for each class of its categoricals, such as `celltype=NK`.
Table with_each_class(const Table& table, const Front& front);

/// Whether a column is named for donors, patients or the like.
bool names_units(std::string_view title);

/// The coarsest of some columns whose values repeat among the kept objects, and within which a tested one is constant.
std::optional<Covariate> find_units(std::vector<Covariate> candidates, const std::vector<Covariate>& tested,
                                    const Places& kept);

}  // namespace engine
