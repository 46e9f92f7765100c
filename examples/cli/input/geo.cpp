#include "input/geo.hpp"

#include <map>

namespace cli {

std::optional<Sheet> geo_samples(const Sheet& series, std::size_t memory, Messages& messages) {
  if (!series.has_names) return std::nullopt;
  const std::size_t samples = series.layout.header.size() - 1;
  std::map<std::string, std::vector<std::string>> columns;
  std::istringstream lines(std::string(series.content.view().substr(0, series.layout.body.offset)));
  constexpr std::string_view mark = "!Sample_";
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(mark)) continue;
    RecordReader reader(std::string_view(line).substr(mark.size()), series.layout.delimiter, series.file);
    if (!reader.next() || reader.cells().size() <= samples) continue;
    const std::string_view field = reader.cells()[0];
    const bool has_keys = field.starts_with("characteristics");
    if (!has_keys && field != "title" && !field.starts_with("source_name")) continue;
    // A sample that lacks a characteristic has its later ones a line higher, so each cell's own key counts.
    for (std::size_t i = 0; i < samples; ++i) {
      std::string_view value = reader.cells()[1 + i];
      const std::size_t colon = has_keys ? value.find(':') : std::string_view::npos;
      std::string key(colon == std::string_view::npos ? field.substr(0, field.rfind("_ch")) : value.substr(0, colon));
      if (field.ends_with("_ch2")) key += " (2)";
      value.remove_prefix(std::min(value.size(), value.find_first_not_of(' ', colon + 1)));
      if (!value.empty()) columns.try_emplace(key, samples).first->second[i] = value;
    }
  }
  if (columns.empty()) return std::nullopt;
  const auto as_cell = [](std::string cell) {
    return std::replace(cell.begin(), cell.end(), '"', '\''), '"' + cell + '"';
  };
  std::string table = "id";
  for (const auto& column : columns) table += '\t' + as_cell(column.first);
  for (std::size_t i = 0; i < samples; ++i) {
    table += '\n' + as_cell(series.layout.header[1 + i]);
    for (const auto& column : columns) table += '\t' + as_cell(column.second[i]);
  }
  return parse_sheet(Bytes(table), "the samples of " + series.file, series.missing, memory, messages);
}

}  // namespace cli
