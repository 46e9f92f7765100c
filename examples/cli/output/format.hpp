// Numbers, names and array headers as they are written.
#pragma once

#include <engine/rows.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

/// The shortest text that reads back as the same value, or NA.
void append_number(std::string& line, double value);
void append_number(std::string& line, float value);
/// `labels` are the column's own, as they are written.
void append_value(std::string& line, const engine::Column& column, const std::vector<std::string>& labels,
                  std::size_t row);

/// Names as cells: quoted where needed, and with an apostrophe where a spreadsheet would see a formula.
std::vector<std::string> as_cells(const std::vector<std::string>& names, char delimiter);

/// The start of a .npy file of this shape, in this machine's byte order.
std::string npy_header(const std::vector<std::int64_t>& shape, bool is_float32);

}  // namespace cli
