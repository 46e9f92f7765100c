#include "input/plain_row.hpp"

#include "input/cells.hpp"
#include "input/source.hpp"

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
      const Cell cell = parse_cell(line.substr(start, end - start), decimal_mark);
      if (cell.kind == CellKind::word || cell.kind == CellKind::huge_integer) return std::nullopt;
      values[column++] = cell.value;
      row.has_decimals |= cell.kind == CellKind::decimal;
      start = end + 1;
    }
  }
  return column == values.size() ? std::optional(row) : std::nullopt;
}

}  // namespace cli
