// TSV, CSV and GCT.
#pragma once

#include "input/sheet.hpp"

namespace cli {

Sheet parse_delimited(Bytes content, const std::string& file, std::size_t memory, Messages& messages);

}  // namespace cli
