// Tables that are no matrix of features and objects, and would give nonsense if they were read as one.
#pragma once

#include "input/reading.hpp"

namespace cli {

inline constexpr std::string_view joining_advice =
    "Take the same column from each sample's file, and join them on the ids: as with tximport in R, or pandas.concat.";

/// Throws for a table with a row for each sample and feature.
void refuse_long_table(const Sheet& sheet);

/// Throws if the columns are several measures of one sample, or the results of a test.
void refuse_single_sample(const Sheet& sheet, const Reading& reading);

}  // namespace cli
