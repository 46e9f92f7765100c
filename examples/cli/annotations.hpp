// The columns behind --by and --where.
#pragma once

#include "inputs.hpp"

namespace cli {

/// The names that the two flags use.
std::set<std::string> annotation_names(const Arguments& arguments);

/// The places of the features with these names. `flag` is for the error.
std::vector<std::size_t> find_features(const Table& table, const std::vector<std::string>& names, const char* flag);

/// Those columns of `source`, on the objects of `table`. They are missing for objects that the source lacks.
Table annotations_for(Table& table, Table source, Messages& messages);

/// The objects that meet --where, and have a group.
std::vector<std::size_t> annotated_objects(const Table& annotations, const Arguments& arguments, Messages& messages);

std::vector<engine::Annotation> grouping_columns(const Table& annotations, const Arguments& arguments);

}  // namespace cli
