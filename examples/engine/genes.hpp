// Which matrix and which features of a single-cell data set are read.
#pragma once

#include "settings.hpp"

namespace engine {

/// The layer to read in place of an X that has these first values, or nothing.
std::string better_layer(const Settings& settings, const Names& layers, const std::vector<float>& first_values,
                         const Front& front);

bool holds_feature_types(std::string_view title);

/// The features that have a type that is `asked` for, or by default the genes.
Places of_wanted_types(const std::vector<Alias>& columns, std::int64_t features, const Names& asked,
                       const std::string& title, const Front& front);

}  // namespace engine
