// A file's cells as a grid of numbers, before anything says which way its features run.
#pragma once

#include "input/bytes.hpp"
#include "input/cells.hpp"
#include "input/layout.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

namespace cli {

/// What one row or column holds.
struct Census {
  std::size_t numbers = 0;
  std::size_t words = 0;

  [[nodiscard]] bool is_text() const { return words > numbers; }
};

/// Further spellings of a missing value.
struct MissingMarks {
  MissingMarks() = default;
  explicit MissingMarks(const std::vector<std::string>& spellings);

  /// Makes those numbers NaN. Where they are of a sparse file, 0 is refused.
  void mark(std::span<double> values, const std::string& sparse_file) const;

  std::vector<std::string> words;
  std::vector<double> numbers;  ///< However a cell spells them. A sheet's values still have them.
};

struct Sheet {
  std::string file;
  Bytes content;  ///< Kept so that words can be read again. Empty for .npy.
  Layout layout;
  char decimal_mark = '.';
  MissingMarks missing;
  bool has_fixed_format = false;  ///< GCT or .npy, which have their features in rows.
  bool has_names = true;
  unsigned threads = 1;  ///< That may read it.

  std::vector<Position> positions;
  std::vector<std::string> first_cells;  ///< Of each row. They may be ids, or one more column.
  std::vector<double> values;            ///< The other columns, row-major. NaN unless the cell is a number.
  std::vector<Census> by_row;
  std::vector<Census> by_column;
  std::vector<std::size_t> row_numbers;  ///< Places in the header of the columns that only hold those.

  [[nodiscard]] std::size_t rows() const { return first_cells.size(); }
  [[nodiscard]] std::size_t columns() const { return by_column.size(); }
  [[nodiscard]] bool has_row_numbers(std::size_t index) const {
    return std::count(row_numbers.begin(), row_numbers.end(), index) > 0;
  }
  [[nodiscard]] bool lacks_first_title() const { return layout.header[0].empty() || has_row_numbers(0); }
  /// A value column's place in the header.
  [[nodiscard]] std::size_t header_index(std::size_t column) const { return 1 + layout.annotations + column; }
  [[nodiscard]] std::string place_of(std::size_t row, std::size_t header_index) const {
    return place(file, positions[row].line, layout.margin + header_index + 1);
  }
  [[nodiscard]] Cell parse(std::string_view cell) const;
  /// What it takes, and the table's names after it.
  [[nodiscard]] std::size_t bytes() const;

  void drop_last_row();

  /// The row's cells again. These and the following go by places in the header.
  [[nodiscard]] std::vector<std::string> cells_of(std::size_t row) const;
  [[nodiscard]] std::vector<std::string> column(std::size_t index) const;
  [[nodiscard]] double value_at(std::size_t row, std::size_t index) const {
    return index == 0 ? parse(first_cells[row]).value : values[row * columns() + index - header_index(0)];
  }
  [[nodiscard]] Census census_of(std::size_t index) const;
  /// Mostly words, and not such as are numbers but for their notation.
  [[nodiscard]] bool holds_text(std::size_t index) const;
  /// All that may hold values. A first column without a name only numbers or names the rows.
  [[nodiscard]] std::vector<std::size_t> columns_beside(std::optional<std::size_t> ids) const;
};

/// Of TSV, CSV or GCT.
Sheet parse_sheet(Bytes bytes, const std::string& file, const MissingMarks& missing, std::size_t memory,
                  Messages& messages, unsigned threads = 1);

}  // namespace cli
