// A file's cells as a grid of numbers, before anything says which way its features run.
#pragma once

#include "input/bytes.hpp"
#include "input/layout.hpp"

#include <cstdint>
#include <functional>

namespace cli {

/// What one row or column holds.
struct Census {
  std::size_t numbers = 0;
  std::size_t words = 0;

  [[nodiscard]] bool is_text() const { return words > numbers; }
};

struct Sheet {
  std::string file;
  Bytes content;  ///< Kept so that words can be read again. Empty for .npy.
  Layout layout;
  char decimal_mark = '.';
  bool has_fixed_format = false;  ///< GCT or .npy, which have their features in rows.
  bool has_names = true;

  std::vector<Position> positions;
  std::vector<std::string> first_cells;  ///< Of each row. They may be ids, or one more column.
  std::vector<double> values;            ///< The other columns, row-major. NaN unless the cell is a number.
  std::vector<Census> by_row;
  std::vector<Census> by_column;

  [[nodiscard]] std::size_t rows() const { return first_cells.size(); }
  [[nodiscard]] std::size_t columns() const { return by_column.size(); }
  /// A value column's place in the header.
  [[nodiscard]] std::size_t header_index(std::size_t column) const { return 1 + layout.annotations + column; }
  [[nodiscard]] std::string place_of(std::size_t row, std::size_t header_index) const {
    return place(file, positions[row].line, layout.margin + header_index + 1);
  }
  /// The row's cells again, by their place in the header.
  [[nodiscard]] std::vector<std::string> cells_of(std::size_t row) const;
};

Sheet parse_sheet(Bytes bytes, const std::string& file, std::size_t memory, Messages& messages);
Sheet read_sheet(const std::string& path, std::size_t memory, Messages& messages);

}  // namespace cli
