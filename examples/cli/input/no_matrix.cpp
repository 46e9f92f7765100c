#include "input/no_matrix.hpp"

#include "input/known_names.hpp"
#include "input/name_kinds.hpp"
#include "input/quantities.hpp"

#include <unordered_map>
#include <unordered_set>

namespace cli {
namespace {

/// A column whose cells repeat.
struct Key {
  std::size_t index;
  std::vector<std::size_t> codes;
  std::vector<std::string> levels;
};

std::vector<Key> keys_of(const Sheet& sheet) {
  std::vector<Key> keys;
  for (std::size_t index = 0; index < sheet.layout.header.size(); ++index) {
    const std::string& name = sheet.layout.header[index];
    if (!sheet.census_of(index).is_text() && !is_id_name(name) && meaning_of(name) == Meaning::unknown) continue;
    Key key{.index = index, .codes = {}, .levels = {}};
    std::unordered_map<std::string, std::size_t> codes;
    for (const std::string& cell : sheet.column(index)) {
      const auto [entry, is_new] = codes.try_emplace(cell, codes.size());
      if (is_new) key.levels.push_back(cell);
      key.codes.push_back(entry->second);
    }
    if (key.levels.size() > 1 && 2 * key.levels.size() <= sheet.rows()) keys.push_back(std::move(key));
  }
  return keys;
}

/// Whether most combinations of the two have a row, and hardly any has two.
bool span_a_grid(const Key& a, const Key& b) {
  if (a.levels.size() * b.levels.size() > 4 * a.codes.size()) return false;
  std::unordered_set<std::size_t> seen;
  for (std::size_t row = 0; row < a.codes.size(); ++row) seen.insert(a.codes[row] * b.levels.size() + b.codes[row]);
  return 10 * seen.size() > 9 * a.codes.size();
}

bool has_value_name(const std::string& name) {
  return is_bare_quantity(name) || is_listed(lower_case(name), " freq result concentration ct cq expr ");
}

}  // namespace

void refuse_long_table(const Sheet& sheet) {
  constexpr std::size_t widest = 40;
  const std::vector<std::string>& header = sheet.layout.header;
  if (sheet.has_fixed_format || header.size() > widest || sheet.columns() == 0) return;
  const auto is_key = [&](std::size_t index) { return sheet.census_of(index).is_text(); };
  std::optional<std::size_t> value;
  std::size_t numeric = 0;
  for (std::size_t index = 1; index < header.size(); ++index) {
    if (is_key(index)) continue;
    ++numeric;
    if (!value || has_value_name(header[index]) || !has_value_name(header[*value])) value = index;
  }
  if (!value || (numeric + 1 == header.size() && numeric > 2)) return;
  const std::vector<Key> keys = keys_of(sheet);
  for (const Key& features : keys) {
    // Repeated measures, such as patients by visits, span a grid too. So one key must plainly name features.
    const std::string& name = header[features.index];
    const bool names_features =
        meaning_of(name) == Meaning::feature_id || signs_in(features.levels).of_features == 2 ||
        is_listed(lower_case(name), " assay analyte variable metabolite compound marker ") ||
        (numeric == 1 && has_value_name(header[*value]) && meaning_of(name) != Meaning::object_id);
    for (const Key& objects : keys) {
      if (!names_features || &objects == &features || objects.levels.size() < 3 || !span_a_grid(objects, features))
        continue;
      throw DataError(text(sheet.file, " is a long table, with a row for each ", shown(header[objects.index]), " and ",
                           shown(name), ". Make it wide: in pandas, table.pivot_table(index=", shown(name),
                           ", columns=", shown(header[objects.index]), ", values=", shown(header[*value]),
                           ").to_csv('wide.csv'); in R, tidyr::pivot_wider."),
                      {{Remedy::features, {"columns"}, "If its columns are the features after all"}});
    }
  }
}

void refuse_single_sample(const Sheet& sheet, const Reading& reading) {
  const std::vector<std::string>& header = sheet.layout.header;
  const auto is_measure = [&](std::size_t index) { return is_bare_quantity(header[index]) || sheet.holds_text(index); };
  const bool lacks_header = is_counter_row(header[0]) && header.size() < 5;
  const bool has_only_measures = std::all_of(reading.columns.begin(), reading.columns.end(), is_measure) &&
                                 std::any_of(reading.columns.begin(), reading.columns.end(),
                                             [&](std::size_t index) { return is_bare_quantity(header[index]); });
  if (reading.orientation != Orientation::rows || !(lacks_header || has_only_measures)) return;
  std::vector<std::string> names;
  names.reserve(reading.columns.size());
  for (const std::size_t index : reading.columns) names.push_back(header[index]);
  throw DataError(text(sheet.file, " holds the measures of one sample, or the results of one test, and no matrix",
                       lacks_header ? "" : ": its columns are " + shown(names), ". ", joining_advice),
                  {{Remedy::features, {"columns"}, "To compare these columns with each other"}});
}

}  // namespace cli
