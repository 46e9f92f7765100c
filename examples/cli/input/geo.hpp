// What a series matrix of GEO says of its samples, in the lines above its table.
#pragma once

#include "input/sheet.hpp"

namespace cli {

/// A row for each sample, with its title, its source and each characteristic. Nothing for any other sheet.
std::optional<Sheet> geo_samples(const Sheet& series, std::size_t memory, Messages& messages);

}  // namespace cli
