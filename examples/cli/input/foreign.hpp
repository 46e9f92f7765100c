// Formats that the command does not read.
#pragma once

#include <string>
#include <string_view>

namespace cli {

/// Throws, with the way to a table, if a file begins as one of them does.
void refuse_foreign_formats(std::string_view start, const std::string& file);

}  // namespace cli
