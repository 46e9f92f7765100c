// The short cut for most rows of a large table: a simple name, then only numbers and missing values.
#pragma once

#include "input/sheet.hpp"

#include <span>

namespace cli {

struct PlainRow {
  std::string_view name;
  std::size_t next_offset = 0;
  bool has_decimals = false;
};

/// Splits and parses in one pass. Gives nothing for any row that needs a second look, and then spoils `values`.
std::optional<PlainRow> read_plain_row(const Sheet& sheet, std::size_t offset, std::span<double> values);

}  // namespace cli
