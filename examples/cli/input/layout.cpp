#include "input/layout.hpp"

#include "input/cells.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace cli {
namespace {

struct Record {
  std::vector<std::string> owned;
  Position position;
  Position next;
  bool has_hash;

  [[nodiscard]] Cells cells() const { return {owned.begin(), owned.end()}; }
  [[nodiscard]] std::size_t numbers() const { return std::count_if(owned.begin(), owned.end(), is_number); }
};

/// The first records. It stops quietly at a fault, which the full read reports.
std::vector<Record> sample_records(std::string_view text, char delimiter, const std::string& file) {
  constexpr std::size_t most_records = 60;
  constexpr std::size_t enough_bytes = std::size_t{1} << 20;
  std::vector<Record> sample;
  RecordReader reader(text, delimiter, file);
  try {
    for (std::size_t kept = 0;
         kept < most_records && (kept < 6 || reader.position().offset < enough_bytes) && reader.next();) {
      // Of the remarks on top, only the last can be a header.
      if (reader.has_hash() && sample.size() == 1 && sample[0].has_hash) sample.clear();
      if (reader.has_hash() && kept > 0) continue;
      sample.push_back({{reader.cells().begin(), reader.cells().end()},
                        reader.position(),
                        reader.next_position(),
                        reader.has_hash()});
      kept += reader.has_hash() ? 0 : 1;
    }
  } catch (const DataError&) {
    return sample;
  }
  return sample;
}

struct Agreement {
  std::size_t width = 1;
  std::size_t records = 0;
};

/// The commonest width above 1, and the later one of equals, since titles come first.
Agreement usual_width(const std::vector<Record>& sample) {
  std::map<std::size_t, std::size_t> counts;
  Agreement best;
  for (const Record& record : sample) {
    const std::size_t width = record.owned.size();
    if (!record.has_hash && width > 1 && ++counts[width] >= best.records) best = {width, counts[width]};
  }
  return best;
}

/// Whether these cells are measurements rather than names. Names can be numbers: ids, or rising times or doses.
bool looks_like_data(const Record& record) {
  if (record.owned.size() < 2) return false;
  bool has_decimals = false;
  bool rises = true;
  double previous = -1e300;
  for (std::size_t i = is_number(record.owned[0]) ? 0 : 1; i < used_width(record.cells()); ++i) {
    Cell cell = parse_cell(record.owned[i], '.');
    if (cell.kind == CellKind::word) cell = parse_cell(record.owned[i], ',');
    if (cell.kind == CellKind::word) return false;
    has_decimals |= cell.kind == CellKind::decimal;
    rises &= cell.value > previous;
    previous = cell.value;
  }
  return is_number(record.owned[0]) ? has_decimals || !rises : has_decimals && !rises && !record.owned[0].empty();
}

bool is_title(const std::vector<Record>& sample, std::size_t index, std::size_t width) {
  if (index + 2 >= sample.size() || width == 1) return false;
  const Record& record = sample[index];
  const Record& next = sample[index + 1];
  const std::size_t filled = count_filled(record.cells());
  if (filled + 1 < count_filled(next.cells()) && 2 * filled <= width) return true;
  // Otherwise only a line of words, above rows with numbers, shows that the header is still to come.
  return filled < count_filled(next.cells()) && next.numbers() == 0 && sample[index + 2].numbers() > 0;
}

/// Whether the first record, which begins with '#', names the columns, as in "#OTU ID" or numpy.savetxt's header.
bool is_hashed_header(const std::vector<Record>& sample, std::size_t width, const std::string& file,
                      Messages& messages) {
  const Record& hashed = sample[0];
  const bool is_full =
      count_filled(hashed.cells()) >= std::max<std::size_t>(2, width - 1) && hashed.owned.size() <= width;
  if (!is_full || sample.size() < 2 || sample[1].numbers() == 0) return false;
  if (!hashed.owned[0].starts_with("# ") || looks_like_data(sample[1])) return true;
  if (std::any_of(sample[1].owned.begin(), sample[1].owned.end(), has_leading_zero)) return false;
  messages.warnings.push_back(place(file, hashed.position.line, 1) +
                              "this line is read as the header. Remove it if it is a remark.");
  return true;
}

std::optional<Layout> gct_layout(std::string_view content, const std::string& file) {
  const std::size_t after_version = std::min(content.size(), content.find_first_not_of("#123.\" \r\n"));
  if (content.substr(0, after_version).find("#1.") == std::string_view::npos) return std::nullopt;
  Layout layout;
  layout.delimiter = find_delimiter(content, file);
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
  std::size_t best_records = 0;
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    if (delimiter == ' ' && best_records > 1) break;
    const std::vector<Record> sample = sample_records(content, delimiter, file);
    const std::size_t records = usual_width(sample).records;
    // A title can favour a mark that is merely inside the cells, so a later one must win clearly.
    if (records > best_records + (best_records > 1 ? 1 : 0) && (delimiter != ' ' || 2 * records > sample.size())) {
      best = delimiter;
      best_records = records;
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
  if (!sample.empty() && sample[0].has_hash && !is_hashed_header(sample, width, file, messages))
    sample.erase(sample.begin());
  if (sample.size() < 2) {
    for (RecordReader reader(content, layout.delimiter, file); reader.next();)
      continue;  // throws what ended the sample
    throw DataError(file + " holds no table: it needs a header line, and rows below it.");
  }

  std::size_t top = 0;
  for (; is_title(sample, top, width); ++top) {
    messages.notes.push_back(text(file, ", line ", sample[top].position.line, ": skipped as a title"));
  }
  const Record& header = sample[top];
  if (looks_like_data(header)) {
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
