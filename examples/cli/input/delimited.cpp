#include "input/delimited.hpp"

#include "input/cells.hpp"
#include "input/read_ahead.hpp"
#include "input/source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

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

/// Whether a record that begins with '#' is to be skipped. Notes the first that is in doubt.
bool is_skipped(const RecordReader& reader, std::size_t width, Findings& findings) {
  const Cells& cells = reader.cells();
  if (!reader.has_hash() || parse_cell(cells[0], '.').kind == CellKind::missing) return false;
  if (reader.is_remark()) return true;
  const bool fits = cells.size() >= width && used_width(cells) <= width;
  if (!fits && std::none_of(cells.begin(), cells.end(), is_number)) return true;
  if (findings.first_hashed_row.empty()) {
    findings.first_hashed_row =
        reader.place_of(0) +
        (fits ? "a full row that begins with '#' is read as data. Begin it with '# ' to skip it."
              : "a ragged row that begins with '#' is skipped as a remark. Complete it if it is data.");
  }
  return !fits;
}

bool doubts_points(const Sheet& sheet) { return sheet.layout.delimiter == ';' && sheet.decimal_mark == '.'; }

/// Returns how many of the cells are words.
std::size_t parse_record(const RecordReader& reader, Sheet& sheet, std::span<double> values, Findings& findings) {
  check_width(reader, sheet.layout);
  note_word(reader, sheet.layout.margin, findings);
  std::size_t words = 0;
  for (std::size_t column = 0; column < values.size(); ++column) {
    const std::size_t index = sheet.layout.margin + sheet.header_index(column);
    const Cell cell = sheet.parse(reader.cells()[index]);
    values[column] = cell.value;
    findings.has_decimals |= cell.kind == CellKind::decimal;
    if (doubts_points(sheet) && cell.kind == CellKind::decimal) note_decimal_point(reader, index, findings);
    if (cell.kind == CellKind::word) {
      ++words;
      ++sheet.by_column[column].words;
      note_word(reader, index, findings);
    }
    if (cell.kind == CellKind::huge_integer && findings.first_huge_integer.empty()) {
      findings.first_huge_integer = reader.place_of(index);
    }
  }
  return words;
}

void add_row(Sheet& sheet, Position position, std::string_view first_cell, std::span<const double> values,
             std::size_t words, std::size_t memory) {
  check_memory(sheet.file, sheet.bytes() + values.size_bytes(), memory);
  sheet.positions.push_back(position);
  sheet.first_cells.emplace_back(first_cell);
  sheet.values.insert(sheet.values.end(), values.begin(), values.end());
  std::size_t numbers = 0;
  for (std::size_t column = 0; column < values.size(); ++column) {
    const std::size_t count = std::isnan(values[column]) ? 0 : 1;
    numbers += count;
    sheet.by_column[column].numbers += count;
  }
  sheet.by_row.push_back({numbers, words});
}

Findings read_rows(Sheet& sheet, std::size_t memory) {
  const Layout& layout = sheet.layout;
  const std::string_view content = sheet.content.view();
  std::vector<double> values(layout.header.size() - 1 - layout.annotations);
  sheet.positions.clear();
  sheet.first_cells.clear();
  sheet.values.clear();
  sheet.by_row.clear();
  sheet.by_column.assign(values.size(), {});
  std::size_t lines = 1;
  for (std::size_t at = 0; (at = content.find('\n', at)) != std::string::npos; ++at) ++lines;
  sheet.values.reserve(std::min({lines * values.size(), content.size(), memory / sizeof(double)}));
  prefer_huge_pages(sheet.values.data(), sheet.values.capacity() * sizeof(double), memory);

  Findings findings;
  ReadAhead ahead(sheet);
  for (RecordReader reader(content, layout.delimiter, sheet.file, layout.body, layout.quotes);;) {
    const Position next = reader.next_position();
    if (next.offset >= content.size()) break;
    const std::optional<PlainRow> row = ahead.row_at(next.offset);
    if (row && !(row->has_decimals && doubts_points(sheet) && !findings.has_sure_decimal_point)) {
      findings.has_decimals |= row->has_decimals;
      add_row(sheet, next, row->name, ahead.values(), 0, memory);
      reader.skip_line(row->next_offset);
    } else if (reader.next() && !is_skipped(reader, layout.margin + layout.header.size(), findings)) {
      const std::size_t words = parse_record(reader, sheet, values, findings);
      add_row(sheet, reader.position(), reader.cells()[layout.margin], values, words, memory);
    }
  }
  return findings;
}

/// GCT has no quoting, so a quote in a description may be stray. Yet some writers do quote.
Findings read_gct_rows(Sheet& sheet, std::size_t memory) {
  try {
    Findings findings = read_rows(sheet, memory);
    if (sheet.rows() == sheet.layout.declared_rows) return findings;
  } catch (const DataError&) {
    if (sheet.layout.delimiter != '\t') throw;
  }
  if (sheet.layout.delimiter == '\t') sheet.layout.quotes = Quotes::literal;
  return read_rows(sheet, memory);
}

/// Whether the last row is named for a sum or a mean, and most of its numbers are that, but for rounding.
bool ends_in_summary(const Sheet& sheet, Messages& messages) {
  static const std::set<std::string> summaries{"total", "totals", "grand total", "sum", "mean", "average"};
  const std::size_t last = sheet.rows() - 1;
  const std::string& name = sheet.first_cells[last];
  if (!summaries.contains(loose_spelling(name.substr(0, name.size() - (name.ends_with(':') ? 1 : 0))))) return false;
  std::vector<double> sums(sheet.columns());
  std::vector<double> counts(sheet.columns());
  for (std::size_t i = 0; i < last * sheet.columns(); ++i) {
    if (!std::isnan(sheet.values[i])) sums[i % sheet.columns()] += sheet.values[i], ++counts[i % sheet.columns()];
  }
  std::size_t agreeing = 0;
  for (std::size_t column = 0; column < sheet.columns(); ++column) {
    const double value = sheet.values[last * sheet.columns() + column];
    const auto is_near = [&](double other) { return std::abs(value - other) <= 0.005 * std::abs(other); };
    agreeing += is_near(sums[column]) || is_near(sums[column] / counts[column]) ? 1 : 0;
  }
  const bool is_summary = 2 * agreeing >= sheet.by_row[last].numbers;
  messages.warnings.push_back(text(
      sheet.place_of(last, 0), "the row ", shown(name),
      is_summary ? " sums up the others, and is skipped." : " is read as data. Remove it if it sums up the others."));
  return is_summary;
}

}  // namespace

void parse_delimited(Sheet& sheet, std::size_t memory, Messages& messages) {
  const std::string& file = sheet.file;
  sheet.layout = find_layout(sheet.content.view(), file, messages);
  release_freed_memory();
  sheet.has_fixed_format = sheet.layout.declared_rows.has_value();
  Findings findings = sheet.has_fixed_format ? read_gct_rows(sheet, memory) : read_rows(sheet, memory);
  const auto words = [&] {
    return std::accumulate(sheet.by_row.begin(), sheet.by_row.end(), std::size_t{0},
                           [](std::size_t sum, const Census& row) { return sum + row.words; });
  };
  if (!findings.first_comma_number.empty() && (!findings.has_decimals || findings.has_sure_decimal_comma)) {
    if (!findings.has_sure_decimal_comma && sheet.layout.delimiter != ';') {
      throw DataError(findings.first_comma_number +
                      " may have a decimal comma or a thousands separator. Save the numbers with "
                      "a decimal point, and without grouping.");
    }
    // With both marks, the commoner is the decimal mark, so that an error names a cell with the other.
    const std::size_t with_points = findings.has_decimals ? words() : SIZE_MAX;
    sheet.decimal_mark = ',';
    findings = read_rows(sheet, memory);
    if (words() >= with_points) sheet.decimal_mark = '.', findings = read_rows(sheet, memory);
    if (sheet.decimal_mark == ',') messages.notes.push_back(file + ": read with decimal commas");
  }

  if (const auto declared = sheet.layout.declared_rows; declared && *declared != sheet.rows()) {
    throw DataError(text(place(file, sheet.layout.size_line, 1), "the size line calls for ", *declared,
                         " rows of values, but there are ", sheet.rows(), ". Correct it, or get the whole file."));
  }
  if (sheet.rows() == 0) throw DataError(file + " has no rows below its header.");
  while (sheet.rows() > 1 && !sheet.has_fixed_format && ends_in_summary(sheet, messages)) sheet.drop_last_row();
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
}

}  // namespace cli
