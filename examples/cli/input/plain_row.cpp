#include "input/plain_row.hpp"

#include "input/cells.hpp"
#include "input/source.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

namespace cli {
namespace {

/// No number here is longer, and so much may be read past the start of any cell.
constexpr std::ptrdiff_t reach = 64;

struct Digits {
  std::int64_t value;
  int count;
};

/// Up to eight, without a branch on how many there are.
Digits leading_digits(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  word ^= 0x3030303030303030;
  const int count = std::countr_zero(((word + 0x7676767676767676) | word) & 0x8080808080808080) / 8;
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return {static_cast<std::uint32_t>(word * 10'000 + (word >> 32)), count};
}

/// Reads the cell that begins at `at`, and moves `at` to its end.
Cell read_cell(const char*& at, char delimiter, char decimal_mark) {
  static constexpr std::array<double, 9> powers{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
  const auto ends_cell = [=](const char* place) { return *place == delimiter || *place == '\n' || *place == '\r'; };
  const char* const start = at;
  const bool is_negative = *at == '-';
  const double sign = 1 - 2 * static_cast<int>(is_negative);
  const Digits whole = leading_digits(at += is_negative ? 1 : 0);
  at += whole.count;
  // Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly.
  if (whole.count > 0 && whole.count < 8) {
    if (ends_cell(at)) return {sign * static_cast<double>(whole.value), CellKind::integer};
    if (*at == decimal_mark) {
      const Digits part = leading_digits(at + 1);
      if (at += 1 + part.count; ends_cell(at)) {
        const double power = powers[part.count];
        const double digits = static_cast<double>(whole.value) * power + static_cast<double>(part.value);
        return {sign * digits / power, CellKind::decimal};
      }
      double value = 0;
      const auto [end, error] = std::from_chars(start, start + reach - 1, value);
      if (decimal_mark == '.' && error == std::errc() && ends_cell(end)) {
        at = end;
        return {value, CellKind::decimal};
      }
    }
  }
  for (at = start; at < start + reach && !ends_cell(at);) ++at;
  return parse_cell({start, at}, decimal_mark);
}

/// Takes a cell off the front of `line`, unless it is the last or its quotes are not simple.
std::optional<std::string_view> take_text(std::string_view& line, char delimiter) {
  const std::size_t end = line.find_first_of(std::string{delimiter, '\n'});
  if (end > max_cell_bytes || line[end] == '\n') return std::nullopt;
  std::string_view cell = line.substr(0, end);
  line.remove_prefix(end + 1);
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
  if (cell.find('"') != std::string_view::npos) return std::nullopt;
  return cell;
}

bool is_simple_name(std::string_view name) {
  const auto is_visible = [](char letter) { return static_cast<signed char>(letter) > ' '; };
  return !name.empty() && is_visible(name.front()) && is_visible(name.back()) && name.front() != '#' &&
         name.find(',') == std::string_view::npos;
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
  std::string_view rest = content.substr(offset);
  const auto name = take_text(rest, delimiter);
  if (!name || !is_simple_name(*name)) return std::nullopt;
  for (std::size_t i = 0; i < sheet.layout.annotations; ++i) {
    if (!take_text(rest, delimiter)) return std::nullopt;
  }

  const char* const end = content.data() + content.size();
  const char* at = rest.data() - 1;
  bool has_decimals = false;
  for (double& value : values) {
    if (*at++ != delimiter || end - at < reach + 2) return std::nullopt;
    const Cell cell = read_cell(at, delimiter, decimal_mark);
    if (cell.kind == CellKind::word || cell.kind == CellKind::huge_integer) return std::nullopt;
    value = cell.value;
    has_decimals |= cell.kind == CellKind::decimal;
  }
  if (*at == '\r') ++at;
  if (*at != '\n') return std::nullopt;
  return PlainRow{*name, static_cast<std::size_t>(at + 1 - content.data()), has_decimals};
}

}  // namespace cli
