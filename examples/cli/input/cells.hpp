// What one cell holds: a number, nothing, or a word.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cli {

enum class CellKind : std::uint8_t {
  integer,  ///< A number without a decimal mark.
  decimal,
  huge_integer,  ///< Past 2^53, where doubles skip integers.
  missing,
  word,
};

struct Cell {
  double value;  ///< Correctly rounded, or NaN if it is no number.
  CellKind kind;

  [[nodiscard]] bool is_number() const { return kind < CellKind::missing; }
};

Cell parse_cell(std::string_view cell, char decimal_mark);

/// With either decimal mark.
bool is_number(std::string_view cell);

/// Like 007, which is an id and no measurement.
bool has_leading_zero(std::string_view cell);

/// Like 1,234, whose mark may group thousands or begin decimals.
bool may_group_thousands(std::string_view cell, char mark);

/// A word that would be a number without its unit or grouping, as 12%, 3.5 mm, $5 or 1,234.5 would.
bool is_dressed_number(std::string_view cell);

/// A word that is a number with the other decimal mark, or with its digits in groups, as 39,1 and 3,750.5 are.
bool is_number_otherwise(std::string_view cell);

/// With an apostrophe in front if a spreadsheet would see a formula.
std::string guarded(std::string name);

/// The same for words that differ only in case, accents, letter width or a final full stop.
std::string loose_spelling(std::string_view word);

/// Past 2^53, where ids that differ may be one double.
bool has_huge_integers(std::span<const double> values);

}  // namespace cli
