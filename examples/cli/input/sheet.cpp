#include "input/sheet.hpp"

#include "input/delimited.hpp"
#include "input/id_columns.hpp"
#include "input/source.hpp"

#include <algorithm>
#include <cmath>

namespace cli {

MissingMarks::MissingMarks(const std::vector<std::string>& spellings) {
  for (const std::string& spelling : spellings) {
    const Cell cell = parse_cell(spelling, '.');
    cell.is_number() ? numbers.push_back(cell.value) : words.push_back(spelling);
  }
}

void MissingMarks::mark(std::span<double> values, const std::string& sparse_file) const {
  for (const double number : numbers) {
    if (number == 0 && !sparse_file.empty())
      throw UsageError("--missing-value 0 would make the sparse " + sparse_file + " dense");
    std::replace(values.begin(), values.end(), number, std::nan(""));
  }
}

Cell Sheet::parse(std::string_view cell) const {
  const Cell parsed = parse_cell(cell, decimal_mark);
  const bool is_missing = parsed.is_number()
                              ? std::count(missing.numbers.begin(), missing.numbers.end(), parsed.value) > 0
                              : std::count(missing.words.begin(), missing.words.end(), cell) > 0;
  return is_missing ? Cell{std::nan(""), CellKind::missing} : parsed;
}

std::size_t Sheet::bytes() const {
  constexpr std::size_t bytes_per_name = 160;
  return content.view().size() + sizeof(double) * values.size() + (rows() + columns()) * bytes_per_name;
}

std::vector<std::string> Sheet::cells_of(std::size_t row) const {
  RecordReader reader(content.view(), layout.delimiter, file, positions[row], layout.quotes);
  reader.next();
  return {reader.cells().begin() + static_cast<std::ptrdiff_t>(layout.margin), reader.cells().end()};
}

std::vector<std::string> Sheet::column(std::size_t index) const {
  if (index == 0) return first_cells;
  std::vector<std::string> cells;
  cells.reserve(rows());
  for (const Position& position : positions) {
    RecordReader reader(content.view(), layout.delimiter, file, position, layout.quotes);
    reader.next();
    cells.emplace_back(reader.cells()[layout.margin + index]);
  }
  return cells;
}

Census Sheet::census_of(std::size_t index) const {
  if (index >= header_index(0)) return by_column[index - header_index(0)];
  Census census;
  for (const std::string& cell : column(index)) {
    census.numbers += parse(cell).is_number() ? 1 : 0;
    census.words += parse(cell).kind == CellKind::word ? 1 : 0;
  }
  return census;
}

bool Sheet::holds_text(std::size_t index) const {
  if (!census_of(index).is_text()) return false;
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::string cell = cells_of(row)[index];
    if (parse(cell).kind == CellKind::word && !is_number_otherwise(cell)) return true;
  }
  return false;
}

void Sheet::drop_last_row() {
  const std::vector<std::string> cells = cells_of(rows() - 1);
  for (std::size_t column = 0; column < columns(); ++column) {
    const Cell cell = parse(cells[header_index(column)]);
    by_column[column].numbers -= cell.is_number() ? 1 : 0;
    by_column[column].words -= cell.kind == CellKind::word ? 1 : 0;
  }
  positions.pop_back(), first_cells.pop_back(), by_row.pop_back();
  values.resize(rows() * columns());
}

std::vector<std::size_t> Sheet::columns_beside(std::optional<std::size_t> ids) const {
  std::vector<std::size_t> indices;
  if (ids != 0U && !has_fixed_format && !lacks_first_title()) indices.push_back(0);
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::size_t index = header_index(column);
    if (index != ids && !has_row_numbers(index)) indices.push_back(index);
  }
  return indices;
}

Sheet parse_sheet(Bytes bytes, const std::string& file, const MissingMarks& missing, std::size_t memory,
                  Messages& messages, unsigned threads) {
  Sheet sheet;
  sheet.file = file;
  sheet.missing = missing;
  sheet.threads = threads;
  sheet.content = decode_text(bytes, file);
  bytes = {};  // frees what was not UTF-8
  parse_delimited(sheet, memory, messages);
  find_row_numbers(sheet);
  return sheet;
}

}  // namespace cli
