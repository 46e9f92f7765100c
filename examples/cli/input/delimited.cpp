#include "input/delimited.hpp"

#include "input/cells.hpp"
#include "input/source.hpp"

#include <algorithm>

namespace cli {
namespace {

/// What one pass over the rows saw, beside their values.
struct Findings {
  bool has_decimals = false;
  bool has_sure_decimal_comma = false;
  std::string first_comma_number;  ///< A message's start.
  bool has_sure_decimal_point = false;
  std::string first_point_number;  ///< In a file with semicolons, where points often group thousands.
  std::string first_huge_integer;
  std::string first_hashed_row;
};

void check_width(const RecordReader& reader, const Layout& layout) {
  const Cells& cells = reader.cells();
  const std::size_t width = layout.margin + layout.header.size();
  if (cells.size() < width || used_width(cells) > width) {
    throw DataError(text(reader.place_of(std::min(cells.size(), width)), "the row has ",
                         cells.size() < width ? cells.size() : used_width(cells), " cells, but the header in line ",
                         layout.header_line, " calls for ", width,
                         ". Write NA for a missing value, and quote a cell that holds the delimiter."));
  }
  for (std::size_t i = 0; i < layout.margin; ++i) {
    if (!cells[i].empty())
      throw DataError(reader.place_of(i) + "this cell's column has no name. Name it in the header.");
  }
}

void note_word(const RecordReader& reader, std::size_t index, Findings& findings) {
  const std::string_view cell = reader.cells()[index];
  if (cell.find(',') == std::string_view::npos || !parse_cell(cell, ',').is_number()) return;
  if (findings.first_comma_number.empty()) findings.first_comma_number = reader.place_of(index) + shown(cell);
  findings.has_sure_decimal_comma |= !may_group_thousands(cell, ',');
}

void note_decimal_point(const RecordReader& reader, std::size_t index, Findings& findings) {
  const std::string_view cell = reader.cells()[index];
  if (findings.first_point_number.empty()) findings.first_point_number = reader.place_of(index) + shown(cell);
  findings.has_sure_decimal_point |= !may_group_thousands(cell, '.');
}

Findings read_rows(Sheet& sheet, std::size_t memory) {
  const Layout& layout = sheet.layout;
  const std::size_t columns = layout.header.size() - 1 - layout.annotations;
  const std::size_t first = layout.margin + 1 + layout.annotations;
  constexpr std::size_t bytes_per_name = 160;
  const auto bytes_for = [&](std::size_t rows) {
    return sheet.content.size() + rows * columns * sizeof(double) + (rows + columns) * bytes_per_name;
  };
  sheet.positions.clear();
  sheet.first_cells.clear();
  sheet.values.clear();
  sheet.by_row.clear();
  sheet.by_column.assign(columns, {});
  std::size_t lines = 1;
  for (std::size_t at = 0; (at = sheet.content.find('\n', at)) != std::string::npos; ++at) ++lines;
  sheet.values.reserve(std::min({lines * columns, sheet.content.size(), memory / sizeof(double)}));
  prefer_huge_pages(sheet.values.data(), sheet.values.capacity() * sizeof(double));

  Findings findings;
  const bool doubts_points = layout.delimiter == ';' && sheet.decimal_mark == '.';
  for (RecordReader reader(sheet.content, layout.delimiter, sheet.file, layout.body); reader.next();) {
    const Cells& cells = reader.cells();
    if (reader.has_hash() && parse_cell(cells[0], '.').kind != CellKind::missing) {
      if (reader.is_remark()) continue;
      const bool fits = cells.size() >= first + columns && used_width(cells) <= first + columns;
      if (!fits && std::none_of(cells.begin(), cells.end(), is_number)) continue;
      if (findings.first_hashed_row.empty()) {
        findings.first_hashed_row =
            reader.place_of(0) +
            (fits ? "a full row that begins with '#' is read as data. Begin it with '# ' to skip it."
                  : "a ragged row that begins with '#' is skipped as a remark. Complete it if it is data.");
      }
      if (!fits) continue;
    }
    check_width(reader, layout);
    check_memory(sheet.file, bytes_for(sheet.rows() + 1), memory);
    sheet.positions.push_back(reader.position());
    sheet.first_cells.emplace_back(cells[layout.margin]);
    note_word(reader, layout.margin, findings);
    sheet.values.resize(sheet.values.size() + columns);
    double* values = sheet.values.data() + sheet.values.size() - columns;
    Census row;
    for (std::size_t column = 0; column < columns; ++column) {
      const Cell cell = parse_cell(cells[first + column], sheet.decimal_mark);
      values[column] = cell.value;
      findings.has_decimals |= cell.kind == CellKind::decimal;
      if (doubts_points && cell.kind == CellKind::decimal) note_decimal_point(reader, first + column, findings);
      if (cell.is_number()) {
        ++row.numbers;
        ++sheet.by_column[column].numbers;
      } else if (cell.kind == CellKind::word) {
        ++row.words;
        ++sheet.by_column[column].words;
        note_word(reader, first + column, findings);
      }
      if (cell.kind == CellKind::huge_integer && findings.first_huge_integer.empty()) {
        findings.first_huge_integer = reader.place_of(first + column);
      }
    }
    sheet.by_row.push_back(row);
  }
  return findings;
}

}  // namespace

Sheet parse_delimited(std::string content, const std::string& file, std::size_t memory, Messages& messages) {
  Sheet sheet;
  sheet.file = file;
  sheet.content = std::move(content);
  sheet.layout = find_layout(sheet.content, file, messages);
  sheet.has_fixed_format = sheet.layout.declared_rows.has_value();
  Findings findings = read_rows(sheet, memory);
  if (!findings.first_comma_number.empty() && !findings.has_decimals) {
    if (!findings.has_sure_decimal_comma && sheet.layout.delimiter != ';') {
      throw DataError(findings.first_comma_number +
                      " may have a decimal comma or a thousands separator. Save the numbers with "
                      "a decimal point, and without grouping.");
    }
    sheet.decimal_mark = ',';
    findings = read_rows(sheet, memory);
    messages.notes.push_back(file + ": read with decimal commas");
  }

  if (const auto declared = sheet.layout.declared_rows; declared && *declared != sheet.rows()) {
    throw DataError(text(place(file, sheet.layout.size_line, 1), "the size line calls for ", *declared,
                         " rows of values, but there are ", sheet.rows(), ". Correct it, or get the whole file."));
  }
  if (sheet.rows() == 0) throw DataError(file + " has no rows below its header.");
  if (!findings.first_huge_integer.empty()) {
    messages.warnings.push_back(findings.first_huge_integer +
                                "integers past 2^53 are rounded, and may tie. Subtract an offset from them.");
  }
  if (!findings.first_hashed_row.empty()) messages.warnings.push_back(findings.first_hashed_row);
  if (!findings.first_point_number.empty() && !findings.has_sure_decimal_point) {
    messages.warnings.push_back(
        findings.first_point_number +
        " is read with a decimal point. If the point groups thousands, save the numbers without grouping.");
  }
  return sheet;
}

}  // namespace cli
