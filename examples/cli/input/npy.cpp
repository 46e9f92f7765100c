#include "input/npy.hpp"

#include "input/source.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cli {
namespace {

std::uint64_t read_bits(std::string_view bytes, bool is_big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

double half_to_double(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double finite = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  const double special = fraction == 0 ? HUGE_VAL : std::nan("");
  return std::copysign(exponent == 31 ? special : finite, bits >> 15 == 0 ? 1 : -1);
}

struct Array {
  char kind = 0;
  std::size_t item_bytes = 0;
  bool is_big_endian = false;
  bool is_column_major = false;
  std::size_t rows = 1;
  std::size_t columns = 0;
  std::string_view data;

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    const std::size_t index = is_column_major ? column * rows + row : row * columns + column;
    const std::uint64_t bits = read_bits(data.substr(index * item_bytes, item_bytes), is_big_endian);
    const std::size_t unused = 64 - 8 * item_bytes;
    if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    if (kind != 'f') return static_cast<double>(bits);
    if (item_bytes == 2) return half_to_double(bits);
    return item_bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }
};

/// The header's text after a key's colon, without spaces.
std::string entry(std::string_view header, const std::string& key) {
  const std::size_t colon = header.find(':', header.find("'" + key + "'"));
  std::string rest(colon == std::string_view::npos ? "" : header.substr(colon + 1, 200));
  std::erase(rest, ' ');
  return rest;
}

Array parse_header(std::string_view bytes, const std::string& file) {
  const auto fail = [&](const std::string& fault) { return DataError(file + ": " + fault); };
  const std::size_t start = bytes.size() > 6 && bytes[6] == 1 ? 10 : 12;
  const std::size_t length = bytes.size() < start ? 0 : read_bits(bytes.substr(8, start - 8), false);
  if (bytes.size() < start + length) throw fail("the .npy header is truncated. Copy the file again.");
  const std::string_view header = bytes.substr(start, length);

  Array array;
  array.data = bytes.substr(start + length);
  array.is_column_major = entry(header, "fortran_order").starts_with("True");
  const std::string type = entry(header, "descr");
  const std::string_view known = "f2'f4'f8'i1'i2'i4'i8'u1'u2'u4'u8'b1'";
  if (type.size() < 5 || type[0] != '\'' || type[4] != '\'' ||
      known.find(type.substr(2, 3)) == std::string_view::npos) {
    throw fail("the array does not hold plain numbers. Save it with .astype(float).");
  }
  array.is_big_endian = type[1] == '>';
  array.kind = type[2];
  array.item_bytes = type[3] - '0';

  std::string shape = entry(header, "shape");
  shape = shape.substr(0, shape.find(')'));
  std::replace_if(
      shape.begin(), shape.end(), [](char letter) { return letter == '(' || letter == ',' || letter == 'L'; }, ' ');
  std::istringstream numbers(shape);
  std::vector<std::size_t> extents;
  for (std::size_t extent = 0; numbers >> extent;) extents.push_back(extent);
  if (extents.empty() || extents.size() > 2)
    throw fail(text("the array has ", extents.size(), " dimensions. Save one with 2."));
  array.rows = extents.size() == 2 ? extents[0] : 1;
  array.columns = extents.back();
  if (array.rows == 0 || array.columns == 0) throw fail("the array is empty.");
  if (array.data.size() / array.item_bytes / array.rows < array.columns ||
      array.data.size() != array.item_bytes * array.rows * array.columns) {
    throw fail(text("the array's ", array.data.size(), " bytes do not match its shape, ", array.rows, " x ",
                    array.columns, ". Copy the file again."));
  }
  return array;
}

}  // namespace

Sheet parse_npy(std::string_view bytes, const std::string& file, const MissingMarks& missing, std::size_t memory,
                Messages& messages) {
  const Array array = parse_header(bytes, file);
  check_memory(file, bytes.size() + array.rows * array.columns * sizeof(double) + (array.rows + array.columns) * 160,
               memory);
  Sheet sheet;
  sheet.file = file;
  sheet.has_fixed_format = true;
  sheet.has_names = false;
  sheet.positions.resize(array.rows);
  sheet.by_row.assign(array.rows, {.numbers = array.columns});
  sheet.by_column.assign(array.columns, {.numbers = array.rows});
  sheet.layout.header.emplace_back();
  for (std::size_t column = 0; column < array.columns; ++column) sheet.layout.header.push_back(std::to_string(column));
  sheet.values.reserve(array.rows * array.columns);
  for (std::size_t row = 0; row < array.rows; ++row) {
    sheet.first_cells.push_back(std::to_string(row));
    for (std::size_t column = 0; column < array.columns; ++column) sheet.values.push_back(array.at(row, column));
  }
  if (array.kind != 'f' &&
      std::any_of(sheet.values.begin(), sheet.values.end(), [](double value) { return std::abs(value) >= 0x1p53; })) {
    messages.warnings.push_back(file + ": integers past 2^53 are rounded, and may tie. Subtract an offset from them.");
  }
  sheet.file = file;
  sheet.missing = missing;
  return sheet;
}

}  // namespace cli
