// TSV, CSV and GCT.
#pragma once

#include "input/sheet.hpp"

namespace cli {

/// Fills in a sheet from its content.
void parse_delimited(Sheet& sheet, std::size_t memory, Messages& messages);

}  // namespace cli
