#include "input/cells.hpp"

#include "messages.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cli {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Such as #DIV/0!, #NAME? or Err:502, in any language.
bool is_spreadsheet_error(std::string_view cell) {
  if (cell.starts_with("Err:")) return cell.size() == 7 && std::all_of(cell.begin() + 4, cell.end(), is_digit);
  return cell.size() > 3 && cell.size() < 20 && cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::none_of(cell.begin(), cell.end(),
                      [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 12> marks{"",     "na",  "nan",  "null", "n/a", "#n/a",
                                                   "#n/d", "#nv", "<na>", "--",   "'--", "---"};
  return (cell.size() <= 4 && std::find(marks.begin(), marks.end(), lower_case(cell)) != marks.end()) ||
         is_spreadsheet_error(cell);
}

Cell number_in(std::string_view cell, double value, char decimal_mark) {
  if (std::isnan(value)) return {not_a_number, CellKind::missing};
  if (std::find(cell.begin(), cell.end(), decimal_mark) != cell.end()) return {value, CellKind::decimal};
  const bool is_huge = std::abs(value) >= 0x1p53 && std::all_of(cell.begin() + 1, cell.end(), is_digit);
  return {value, is_huge ? CellKind::huge_integer : CellKind::integer};
}

}  // namespace

Cell parse_cell(std::string_view cell, char decimal_mark) {
  std::string respelt;
  if (cell.starts_with("\xe2\x88\x92")) cell = respelt.append(1, '-').append(cell.substr(3));  // the typographic minus
  const std::string_view digits = cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell;
  const char* const last = digits.data() + digits.size();
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(
      digits.data(), last, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  // Out of range, the value is 0 or infinite.
  if (error != std::errc::invalid_argument && end == last) return number_in(digits, value, decimal_mark);
  return {not_a_number, is_missing(cell) ? CellKind::missing : CellKind::word};
}

bool is_number(std::string_view cell) { return parse_cell(cell, '.').is_number() || parse_cell(cell, ',').is_number(); }

bool has_leading_zero(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && std::all_of(cell.begin(), cell.end(), is_digit);
}

bool may_group_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         std::count_if(cell.begin(), cell.end(), is_digit) + 1 == std::ssize(cell);
}

std::string loose_spelling(std::string_view word) {
  std::string loose;
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(word[i]); };
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (byte(i) == 0xef && i + 2 < word.size() && (byte(i + 1) & 0xfe) == 0xbc) {  // full-width ASCII
      loose += static_cast<char>(' ' + (byte(i + 1) & 1) * 64 + (byte(i + 2) & 63));
      i += 2;
    } else if ((byte(i) >= 0xc3 && byte(i) <= 0xc5) || byte(i) == 0xcc) {  // an accented letter, or a combining accent
      if (byte(i++) == 0xcc && !loose.empty()) loose.pop_back();
      loose += '?';
    } else {
      loose += word[i];
    }
  }
  if (loose.ends_with('.')) loose.pop_back();
  return lower_case(loose);
}

bool is_number_otherwise(std::string_view cell) {
  if (is_number(cell)) return true;
  std::string bare;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const bool begins_group = std::string_view(",.' ").find(cell[i]) != std::string_view::npos && i > 0 &&
                              is_digit(cell[i - 1]) &&
                              std::min(cell.find_first_not_of("0123456789", i + 1), cell.size()) == i + 4;
    if (!begins_group) bare += cell[i];
  }
  return cell.find_first_not_of("+-0123456789") <= 4 && !cell.starts_with('0') && is_number(bare);
}

std::string guarded(std::string name) {
  const CellKind kind = parse_cell(name, '.').kind;
  const std::size_t mark = name.find_first_of("=+-@\t\r");
  if (mark != std::string::npos && mark == name.find_first_not_of(" \n") && kind != CellKind::integer &&
      kind != CellKind::decimal)
    name.insert(0, 1, '\'');
  return name;
}

bool has_huge_integers(std::span<const double> values) {
  return std::any_of(values.begin(), values.end(), [](double value) { return std::abs(value) >= 0x1p53; });
}

bool is_dressed_number(std::string_view cell) {
  const std::string_view before_unit = cell.substr(0, cell.find_last_of("0123456789") + 1);
  if (is_number(before_unit)) return true;
  std::string bare;
  for (const char letter : cell) {
    const bool is_dress =
        static_cast<signed char>(letter) < 0 || std::string_view("%$,.' ()").find(letter) != std::string_view::npos;
    if (!is_dress) bare += letter;
  }
  return parse_cell(bare, '.').is_number();
}

}  // namespace cli
