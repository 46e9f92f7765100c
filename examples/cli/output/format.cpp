#include "output/format.hpp"

#include "input/cells.hpp"
#include "input/npy.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace cli {
namespace {

template <class Number>
void append(std::string& line, Number value) {
  if (std::isnan(value)) {
    line += "NA";
    return;
  }
  std::array<char, 32> digits{};
  line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

std::string as_cell(std::string name, char delimiter) {
  name = guarded(std::move(name));
  if (name.find_first_of(text("\t\r\n\"", delimiter)) == std::string::npos && !name.starts_with('#')) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

void append_number(std::string& line, double value) { append(line, value); }
void append_number(std::string& line, float value) { append(line, value); }

void append_value(std::string& line, const engine::Column& column, const std::vector<std::string>& labels,
                  std::size_t row) {
  const double value = column.values[row];
  if (!column.labels.empty() && !std::isnan(value)) return void(line += labels[static_cast<std::size_t>(value)]);
  column.is_whole && !std::isnan(value) ? append(line, static_cast<std::int32_t>(value)) : append(line, value);
}

std::vector<std::string> as_cells(const std::vector<std::string>& names, char delimiter) {
  std::vector<std::string> cells;
  cells.reserve(names.size());
  for (const std::string& name : names) cells.push_back(as_cell(name, delimiter));
  return cells;
}

std::string npy_header(const std::vector<std::int64_t>& shape, bool is_float32) {
  std::string header = text("{'descr': '", std::endian::native == std::endian::little ? '<' : '>',
                            is_float32 ? "f4" : "f8", "', 'fortran_order': False, 'shape': (");
  for (const std::int64_t extent : shape) header += text(extent, ", ");
  header += "), }";
  constexpr char length = 118;  // so that the data begins at byte 128
  header.resize(length - 1, ' ');
  return text(npy_magic, '\1', '\0', length, '\0', header, '\n');
}

}  // namespace cli
