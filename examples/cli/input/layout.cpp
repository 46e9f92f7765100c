#include "input/layout.hpp"

#include "input/cells.hpp"
#include "input/known_names.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>

namespace cli {
namespace {

struct Record {
  std::vector<std::string> owned;
  Position position;
  Position next;
  bool has_hash;
  bool is_remark;

  [[nodiscard]] Cells cells() const { return {owned.begin(), owned.end()}; }
  [[nodiscard]] std::size_t numbers() const { return std::count_if(owned.begin(), owned.end(), is_number); }
};

/// From a remark that may be the header, as numpy.savetxt's is.
void drop_hash(std::vector<std::string>& cells, char delimiter) {
  if (delimiter == ' ' && cells.size() > 1 && cells[0] == "#") cells.erase(cells.begin());
  if (cells[0].starts_with("# ")) cells[0].erase(0, cells[0].find_first_not_of("# "));
}

/// The first records. It stops quietly at a fault, which the full read reports.
std::vector<Record> sample_records(std::string_view text, char delimiter, const std::string& file) {
  constexpr std::size_t most_records = 60;
  constexpr std::size_t most_hashed_records = 5000;
  constexpr std::size_t enough_bytes = std::size_t{1} << 20;
  std::vector<Record> sample;
  RecordReader reader(text, delimiter, file);
  try {
    for (std::size_t kept = 0;
         kept < most_records && (kept < 6 || reader.position().offset < enough_bytes) && reader.next();) {
      // Of the remarks, only the last one on top can be a header.
      if (reader.is_remark() && kept > 0) continue;
      if (reader.is_remark()) std::erase_if(sample, [](const Record& record) { return record.is_remark; });
      sample.push_back({{reader.cells().begin(), reader.cells().end()},
                        reader.position(),
                        reader.next_position(),
                        reader.has_hash(),
                        reader.is_remark()});
      if (reader.is_remark()) drop_hash(sample.back().owned, delimiter);
      kept += reader.has_hash() ? 0 : 1;
      if (sample.size() > most_hashed_records) break;
    }
  } catch (const DataError&) {
    return sample;
  }
  return sample;
}

struct Agreement {
  std::size_t width = 1;
  std::size_t records = 0;
  std::size_t numbers = 0;  ///< Among all cells.
};

/// The commonest width above 1, and the later one of equals, since titles come first.
Agreement usual_width(const std::vector<Record>& sample) {
  std::map<std::size_t, std::size_t> counts;
  Agreement best;
  const bool has_plain_rows =
      std::count_if(sample.begin(), sample.end(), [](const Record& record) { return !record.has_hash; }) > 1;
  for (const Record& record : sample) {
    const std::size_t width = record.owned.size();
    if (record.is_remark || (record.has_hash && has_plain_rows)) continue;
    best.numbers += record.numbers();
    if (width > 1 && ++counts[width] >= best.records) best = {width, counts[width], best.numbers};
  }
  return best;
}

enum class HeaderLook { names, doubtful, data };

/// Names can be numbers too: ids, or times and doses, which run one way.
HeaderLook look_of(const Record& record) {
  const std::string& first = record.owned[0];
  if (record.owned.size() < 2 || first.empty() || is_id_name(first)) return HeaderLook::names;
  bool has_decimals = false;
  std::vector<double> values;
  for (std::size_t i = is_number(first) ? 0 : 1; i < used_width(record.cells()); ++i) {
    Cell cell = parse_cell(record.owned[i], '.');
    if (cell.kind == CellKind::word) cell = parse_cell(record.owned[i], ',');
    if (cell.kind == CellKind::word || (i > 0 && has_leading_zero(record.owned[i]))) return HeaderLook::names;
    has_decimals |= cell.kind == CellKind::decimal;
    values.push_back(cell.value);
  }
  const auto runs = [&](auto in_order) {
    return std::adjacent_find(values.begin(), values.end(), std::not_fn(in_order)) == values.end();
  };
  if (runs(std::less<>()) || runs(std::greater<>())) {
    if (!has_decimals) return HeaderLook::names;
    return is_number(first) || values.size() < 3 ? HeaderLook::data : HeaderLook::doubtful;
  }
  return has_decimals ? HeaderLook::data : HeaderLook::doubtful;
}

bool is_title(const std::vector<Record>& sample, std::size_t index, std::size_t width) {
  if (index + 2 >= sample.size() || width == 1) return false;
  const Record& record = sample[index];
  const Record& next = sample[index + 1];
  const std::size_t filled = count_filled(record.cells());
  if (filled + 1 < count_filled(next.cells()) && 2 * filled <= width) return true;
  // Otherwise only a line of words, above rows with numbers, shows that the header is still to come.
  const auto is_name = [](const std::string& cell) {
    return cell.empty() || parse_cell(cell, '.').kind == CellKind::word;
  };
  return filled <= 2 && filled < count_filled(next.cells()) && !record.owned[0].empty() && next.numbers() == 0 &&
         std::all_of(next.owned.begin(), next.owned.end(), is_name) && sample[index + 2].numbers() > 0;
}

/// Whether the remark on top names the columns, as numpy.savetxt's header does.
bool is_hashed_header(const std::vector<Record>& sample, std::size_t width, const std::string& file,
                      Messages& messages) {
  const Record& hashed = sample[0];
  const bool is_full =
      count_filled(hashed.cells()) >= std::max<std::size_t>(2, width - 1) && hashed.owned.size() <= width;
  if (!is_full || sample.size() < 2 || sample[1].numbers() == 0) return false;
  if (look_of(sample[1]) == HeaderLook::data) return true;
  if (std::any_of(sample[1].owned.begin(), sample[1].owned.end(), has_leading_zero)) return false;
  messages.warnings.push_back(place(file, hashed.position.line, 1) +
                              "this line is read as the header. Remove it if it is a remark.");
  return true;
}

/// Several full lines with a '#' above a line of words describe the columns, as in cBioPortal's clinical files.
void skip_remarked_headers(std::vector<Record>& sample) {
  const auto plain = std::find_if(sample.begin(), sample.end(), [](const Record& record) { return !record.has_hash; });
  const auto is_full = [](const Record& record) { return !record.is_remark; };
  if (plain != sample.end() && plain->numbers() == 0 && std::count_if(sample.begin(), plain, is_full) > 1)
    sample.erase(sample.begin(), plain);
}

std::optional<Layout> gct_layout(std::string_view content, const std::string& file) {
  const std::size_t after_version = std::min(content.size(), content.find_first_not_of("#123.\" \r\n"));
  if (content.substr(0, after_version).find("#1.") == std::string_view::npos) return std::nullopt;
  Layout layout;
  // Stray quotes in the rows would mislead a count of their cells.
  const std::size_t header = content.find('\n', content.find('\n') + 1);
  const bool has_tabs = content.find('\t', header) < content.find('\n', header + 1);
  layout.delimiter = has_tabs ? '\t' : find_delimiter(content, file);
  RecordReader reader(content, layout.delimiter, file);
  if (!reader.next() || (reader.cells()[0] != "#1.2" && reader.cells()[0] != "#1.3")) return std::nullopt;
  const std::size_t wanted = reader.cells()[0] == "#1.2" ? 2 : 4;

  std::vector<std::size_t> sizes;
  if (reader.next()) {
    for (const std::string_view cell : reader.cells()) {
      std::istringstream numbers{std::string(cell)};
      for (std::uint32_t size = 0; numbers >> size;) sizes.push_back(size);
    }
  }
  if (sizes.size() != wanted) {
    throw DataError(
        text(reader.place_of(0), "this GCT file's size line must hold ", wanted, " whole numbers. Correct it."));
  }
  layout.size_line = reader.position().line;
  layout.declared_rows = sizes[0];
  layout.annotations = wanted == 2 ? 1 : sizes[2];
  const std::size_t width = reader.next() ? used_width(reader.cells()) : 0;
  if (width != 1 + layout.annotations + sizes[1]) {
    throw DataError(text(place(file, layout.size_line, 2), "the size line calls for ",
                         1 + layout.annotations + sizes[1], " columns in all, but the header has ", width,
                         ". Correct the size line."));
  }
  layout.header.assign(reader.cells().begin(), reader.cells().begin() + static_cast<std::ptrdiff_t>(width));
  layout.header_line = reader.position().line;
  for (std::size_t skipped = 0; wanted == 4 && skipped < sizes[3] && reader.next();) ++skipped;
  layout.body = reader.next_position();
  return layout;
}

}  // namespace

char find_delimiter(std::string_view content, const std::string& file) {
  char best = '\t';
  Agreement most;
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    if (delimiter == ' ' && most.records > 1) break;
    const std::vector<Record> sample = sample_records(content, delimiter, file);
    const Agreement own = usual_width(sample);
    // A title or a header can tip the count by one, and then the mark that frees more numbers is the delimiter.
    const bool wins =
        own.records > most.records + 1 || (own.records >= most.records && own.records > 0 &&
                                           std::pair(own.numbers, own.records) > std::pair(most.numbers, most.records));
    if (wins && (delimiter != ' ' || 2 * own.records > sample.size())) {
      best = delimiter;
      most = own;
    }
  }
  return best;
}

Layout find_layout(std::string_view content, const std::string& file, Messages& messages) {
  if (auto layout = gct_layout(content, file)) return *layout;
  Layout layout;
  layout.delimiter = find_delimiter(content, file);
  std::vector<Record> sample = sample_records(content, layout.delimiter, file);
  const std::size_t width = usual_width(sample).width;
  const auto is_misfit = [&](const Record& record) {
    return record.has_hash && !record.is_remark &&
           (record.owned.size() > width || 2 * count_filled(record.cells()) <= width ||
            record.owned.size() + 1 < width);
  };
  std::erase_if(sample, is_misfit);
  skip_remarked_headers(sample);
  if (!sample.empty() && sample[0].is_remark && !is_hashed_header(sample, width, file, messages))
    sample.erase(sample.begin());
  if (!sample.empty())
    sample.erase(
        std::remove_if(sample.begin() + 1, sample.end(), [](const Record& record) { return record.is_remark; }),
        sample.end());
  if (sample.size() < 2) {
    for (RecordReader reader(content, layout.delimiter, file); reader.next();)
      continue;  // throws what ended the sample
    if (content.find("!series_matrix_table_begin") != std::string_view::npos)
      throw DataError(
          file + " has no values, as is usual for sequencing. GEO has them in the supplementary files of the series.");
    throw DataError(file + " holds no table: it needs a header line, and rows below it.");
  }

  std::size_t top = 0;
  for (; is_title(sample, top, width); ++top) {
    messages.notes.push_back(text(file, ", line ", sample[top].position.line, ": skipped as a title"));
  }
  const Record& header = sample[top];
  if (look_of(header) == HeaderLook::doubtful) {
    messages.warnings.push_back(place(file, header.position.line, 1) +
                                "these numbers are read as the header. If they are data, add one above.");
  }
  if (look_of(header) == HeaderLook::data) {
    throw DataError(place(file, header.position.line, 1) +
                    "the header holds numbers that look like data. Add a line with a name for each column.");
  }
  layout.header = header.owned;
  layout.header_line = header.position.line;
  layout.body = header.next;

  const auto is_empty_below = [&](std::size_t column) {
    return std::all_of(sample.begin() + static_cast<std::ptrdiff_t>(top) + 1, sample.end(),
                       [&](const Record& row) { return column >= row.owned.size() || row.owned[column].empty(); });
  };
  layout.header.resize(used_width(header.cells()));
  // R leaves out the cell above the row names. Rows that merely end in a delimiter look the same but for this.
  if (header.owned.size() + 1 == width && !is_empty_below(layout.header.size()))
    layout.header.insert(layout.header.begin(), "");
  while (layout.header[layout.margin].empty() && is_empty_below(layout.margin)) ++layout.margin;
  layout.header.erase(layout.header.begin(), layout.header.begin() + static_cast<std::ptrdiff_t>(layout.margin));
  return layout;
}

}  // namespace cli
