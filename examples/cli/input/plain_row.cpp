#include "input/plain_row.hpp"

#include "input/cells.hpp"
#include "input/source.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace cli {
namespace {

/// Bytes searched at once. So many may be read past the end of a line.
constexpr std::size_t block_bytes = 64;
constexpr std::uint64_t each_byte = 0x0101010101010101;

std::uint64_t word_at(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// A bit for each byte of a block that is `letter`. Found apart from the parsing, cells can be parsed side by side.
std::uint64_t places_of(char letter, const char* block) {
  std::uint64_t places = 0;
  for (std::size_t i = 0; i < block_bytes; i += 8) {
    const std::uint64_t other = word_at(block + i) ^ each_byte * letter;
    const std::uint64_t equal = ~(((other & each_byte * 0x7f) + each_byte * 0x7f) | other) & each_byte * 0x80;
    places |= equal * 0x0002040810204081 >> 56 << i;
  }
  return places;
}

/// From one to eight letters: digits, and at most one decimal mark.
struct ShortNumber {
  std::int64_t digits;
  int decimals;
  bool has_mark;
  bool is_valid;
};

/// Handles all the letters at once, in one word.
ShortNumber read_short(const char* start, std::ptrdiff_t size, char decimal_mark) {
  std::uint64_t word = (word_at(start) ^ each_byte * '0') << 8 * (8 - size);
  const std::uint64_t others = (((word + each_byte * 0x76) | word) & each_byte * 0x80) >> 7;
  ShortNumber number{0, 0, others != 0, true};
  if (number.has_mark) {
    const int mark = std::countr_zero(others);
    const std::uint64_t before = others - 1;
    word ^= others * (decimal_mark ^ '0');
    number.is_valid = (others & before) == 0 && (word & others * 0xff) == 0 && size > 1;
    number.decimals = 7 - mark / 8;
    word = (word & ~before) | (word & before) << 8;
  }
  word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
  word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
  number.digits = static_cast<std::int64_t>(word * (1 + (std::uint64_t{10'000} << 32)) >> 32);
  return number;
}

/// As parse_cell, but it reads past `end`.
Cell read_cell(const char* start, const char* end, char decimal_mark) {
  static constexpr std::array<double, 8> powers{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  const int is_negative = *start == '-' ? 1 : 0;
  const std::ptrdiff_t size = end - start - is_negative;
  if (size >= 1 && size <= 8) {
    // The digits and their power of ten are exact doubles, so one division rounds correctly.
    if (const ShortNumber number = read_short(start + is_negative, size, decimal_mark); number.is_valid) {
      return {static_cast<double>(number.digits) / powers[number.decimals] * (1 - 2 * is_negative),
              number.has_mark ? CellKind::decimal : CellKind::integer};
    }
  }
  return parse_cell({start, end}, decimal_mark);
}

/// Takes a cell off the front of `line`, unless it is the last or its quotes are not simple.
std::optional<std::string_view> take_text(std::string_view& line, char delimiter) {
  const std::size_t end = line.find(delimiter);
  if (end > max_cell_bytes) return std::nullopt;
  std::string_view cell = line.substr(0, end);
  line.remove_prefix(end + 1);
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
  if (cell.find('"') != std::string_view::npos) return std::nullopt;
  return cell;
}

bool is_simple_name(std::string_view name) {
  const auto is_visible = [](char letter) { return static_cast<signed char>(letter) > ' '; };
  return !name.empty() && is_visible(name.front()) && is_visible(name.back()) && name.front() != '#' &&
         name.front() != '!' && name.find(',') == std::string_view::npos;
}

}  // namespace

std::optional<PlainRow> read_plain_row(const Sheet& sheet, std::size_t offset, std::span<double> values) {
  const char delimiter = sheet.layout.delimiter;
  const char decimal_mark = sheet.decimal_mark;
  if (std::endian::native != std::endian::little || sheet.layout.margin > 0 || values.empty() || delimiter == ' ' ||
      delimiter == decimal_mark) {
    return std::nullopt;
  }
  const std::string_view content = sheet.content.view();
  const std::size_t newline = content.find('\n', offset);
  if (newline == std::string_view::npos || content.size() - newline <= block_bytes) return std::nullopt;
  std::string_view line = content.substr(offset, newline - offset);
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto name = take_text(line, delimiter);
  if (!name || !is_simple_name(*name)) return std::nullopt;
  for (std::size_t i = 0; i < sheet.layout.annotations; ++i) {
    if (!take_text(line, delimiter)) return std::nullopt;
  }

  PlainRow row{*name, newline + 1};
  std::size_t column = 0;
  std::size_t start = 0;
  for (std::size_t block = 0; block <= line.size(); block += block_bytes) {
    std::uint64_t ends = places_of(delimiter, line.data() + block);
    if (const std::size_t left = line.size() - block; left < block_bytes) {
      const std::uint64_t last = std::uint64_t{1} << left;
      ends = (ends & (last - 1)) | last;
    }
    for (; ends != 0; ends &= ends - 1) {
      const std::size_t end = block + std::countr_zero(ends);
      if (column == values.size() || end - start > max_cell_bytes) return std::nullopt;
      const Cell cell = read_cell(line.data() + start, line.data() + end, decimal_mark);
      if (cell.kind == CellKind::word || cell.kind == CellKind::huge_integer) return std::nullopt;
      values[column++] = cell.value;
      row.has_decimals |= cell.kind == CellKind::decimal;
      start = end + 1;
    }
  }
  return column == values.size() ? std::optional(row) : std::nullopt;
}

}  // namespace cli
