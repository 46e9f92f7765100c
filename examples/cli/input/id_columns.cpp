#include "input/id_columns.hpp"

#include "input/known_names.hpp"

#include <cmath>
#include <unordered_set>

namespace cli {
namespace {

std::size_t count_distinct(const std::vector<std::string>& cells) {
  return std::unordered_set<std::string_view>(cells.begin(), cells.end()).size();
}

bool has_whole_numbers(const Sheet& sheet, std::size_t index) {
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    if (const double value = sheet.value_at(row, index); !(value >= 0 && value == std::floor(value))) return false;
  }
  return true;
}

/// How many columns on the left have the names that those programs give them.
std::size_t preamble_width(const Sheet& sheet) {
  const std::vector<std::string>& header = sheet.layout.header;
  const auto is_own = [](const std::string& name) {
    return is_listed(name, " FID #FID IID #IID SID PAT MAT SEX PHENOTYPE label Group ") ||
           is_listed(name, " numOtus numRareOtus numASVs numTaxa ");
  };
  const auto end = std::find_if_not(header.begin(), header.end(), is_own);
  const auto is_telling = [](const std::string& name) { return name.ends_with("IID") || name.starts_with("num"); };
  return !sheet.has_fixed_format && end != header.end() && std::any_of(header.begin(), end, is_telling) &&
                 end - header.begin() > 2
             ? end - header.begin()
             : 0;
}

}  // namespace

bool has_several_rows_for_an_id(const Sheet& sheet) {
  const std::vector<std::string>& header = sheet.layout.header;
  return is_second_id_name(header[0]) && meaning_of(header[0]) != Meaning::feature_id &&
         std::any_of(header.begin() + 1, header.end(), is_second_id_name) &&
         2 * std::count_if(header.begin(), header.end(), has_digit) < std::ssize(header) &&
         10 * count_distinct(sheet.first_cells) < 9 * sheet.rows();
}

bool counts_rows(const Sheet& sheet, std::size_t index) {
  const double first = sheet.value_at(0, index) == 0 ? 0 : 1;
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    if (sheet.value_at(row, index) != first + static_cast<double>(row)) return false;
  }
  return index > 0 || !has_leading_zero(sheet.first_cells.back());
}

void find_row_numbers(Sheet& sheet) {
  const std::vector<std::string>& header = sheet.layout.header;
  for (std::size_t index = 0; index < header.size() && !sheet.has_fixed_format; ++index) {
    const std::string& name = header[index];
    const bool is_made_up = name.starts_with("Unnamed: 0") || name == "...1" || name == "level_0" ||
                            (index == 0 && name == "index" && counts_rows(sheet, index));
    if (is_made_up && has_whole_numbers(sheet, index) && count_distinct(sheet.column(index)) == sheet.rows())
      sheet.row_numbers.push_back(index);
  }
}

std::vector<std::size_t> coordinate_columns(const Sheet& sheet) {
  const std::vector<std::string>& header = sheet.layout.header;
  const auto find = [&](const auto& holds) {
    std::size_t index = 0;
    while (index < header.size() && !holds(index)) ++index;
    return index;
  };
  const auto named = [&](std::string_view names) {
    return find([&](std::size_t index) {
      const std::vector<std::string> words = words_of(header[index]);
      return std::any_of(words.begin(), words.end(), [&](const auto& word) { return is_listed(word, names); }) &&
             has_whole_numbers(sheet, index);
    });
  };
  if (sheet.has_fixed_format) return {};
  std::vector<std::size_t> place{find([&](std::size_t index) { return is_chromosome_name(header[index]); })};
  if (place[0] < header.size())
    place.insert(place.end(),
                 {named(" start chromstart begin from pos position bp "), named(" end chromend stop to ")});
  const auto is_chromosome = [](const std::string& cell) { return cell.starts_with("chr") && cell.size() < 6; };
  if ((place.size() == 1 || place[1] == header.size()) && header.size() > 3 && is_chromosome(sheet.first_cells[0]) &&
      has_whole_numbers(sheet, 1) && has_whole_numbers(sheet, 2) && !has_digit(header[1] + header[2]))
    return {0, 1, 2};  // as in BED, under any titles
  if (place.size() == 1 || place[1] == header.size()) return {};
  std::erase(place, header.size());
  return place;
}

std::optional<std::size_t> ids_in_preamble(const Sheet& sheet) {
  for (std::size_t index = 0; index < preamble_width(sheet); ++index) {
    const std::string& name = sheet.layout.header[index];
    if (name.ends_with("IID") || name == "Group") return index;
  }
  return std::nullopt;
}

void skip_identifiers(const Sheet& sheet, Reading& reading, const std::function<bool(const std::string&)>& is_wanted) {
  if (reading.orientation != Orientation::columns || !sheet.has_names) return;
  const std::vector<std::string>& header = sheet.layout.header;
  // PLINK's ids need differ only within a family.
  if (reading.ids == 1U && header[1] == "IID" && count_distinct(sheet.column(1)) < sheet.rows())
    reading.ids = 0, reading.id_parts = {1};
  const auto is_feature = [&, preamble = preamble_width(sheet)](std::size_t index) {
    if (is_wanted(header[index])) return true;
    if (index < preamble) return false;
    if (!(is_second_id_name(header[index]) || header[index].ends_with("ID")) || !sheet.census_of(index).is_text())
      return true;
    constexpr std::size_t most_batches = 12;
    constexpr std::size_t least_batch = 8;
    return count_distinct(sheet.column(index)) <= std::max(most_batches, sheet.rows() / least_batch);
  };
  if (std::none_of(reading.columns.begin(), reading.columns.end(), is_feature)) return;
  const auto end = std::stable_partition(reading.columns.begin(), reading.columns.end(), is_feature);
  reading.skipped.assign(end, reading.columns.end());
  reading.columns.erase(end, reading.columns.end());
}

std::vector<std::string> row_names(const Sheet& sheet, const Reading& reading) {
  std::vector<std::string> names = sheet.column(reading.ids.value_or(0));
  for (const std::size_t index : reading.id_parts) {
    for (std::size_t row = 0; const std::string& cell : sheet.column(index))
      names[row++].append(index == reading.id_parts.front() ? ":" : "-").append(cell);
  }
  return names;
}

}  // namespace cli
