// The columns that describe a study's objects.
#pragma once

#include "join.hpp"
#include "study.hpp"

namespace engine {

/// The one with this name, or those of a matrix, which are named as in `X_pca (1)`. `X_pca:5` takes the first five.
Places columns_named(const Table& table, const std::string& name);

/// The features with each of these names. A word that is no name may be several, with commas between them.
Places find_columns(const Table& table, const Names& words, const std::string& option, const Front& front);

/// A feature of the second table for each of the first's objects, or NaN where it has no match.
Covariate matched_column(const Table& source, std::int64_t feature, const Matches& matches, std::int64_t objects);

/// Keeps the objects that have one of these values.
void keep_where(Places& kept, const Covariate& column, const Names& values, const Front& front);

}  // namespace engine
