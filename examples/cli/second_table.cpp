#include "second_table.hpp"

#include "input/id_columns.hpp"
#include "input/known_names.hpp"

#include <engine/join.hpp>

#include <algorithm>
#include <unordered_set>

namespace cli {

Match match_ids(const Sheet& sheet, const std::vector<std::string>& ids) {
  if (!sheet.has_names) return {};
  const auto count = [&](std::span<const std::string> names) {
    const engine::Places found = engine::match_ids(ids, {names.begin(), names.end()}).in_second;
    return std::unordered_set(found.begin(), found.end()).size();
  };
  const std::size_t across = count(std::span(sheet.layout.header).subspan(sheet.header_index(0)));
  Match best{.settled = {.orientation = Orientation::columns, .ids = 0}, .count = count(sheet.first_cells)};
  if (across >= best.count) best = {.settled = {.orientation = Orientation::rows}, .count = across};
  if (across == count(sheet.first_cells)) best.settled = {};
  // Measurements match numbered ids by chance, so a column of numbers counts only if its name or its zeros say ids.
  const std::size_t columns = best.count >= 3 && !sheet.lacks_first_title() ? 0 : sheet.layout.header.size();
  for (std::size_t index = 1; index < columns && !sheet.has_fixed_format; ++index) {
    const std::string& name = sheet.layout.header[index];
    const bool may_be_ids =
        sheet.census_of(index).is_text() || is_id_name(name) || meaning_of(name) == Meaning::object_id;
    if (!may_be_ids && (best.count >= 3 || columns > 100)) continue;
    const std::size_t own = count(sheet.column(index));
    if (own > best.count && (may_be_ids || 2 * own > sheet.rows()))
      best = {.settled = {.orientation = Orientation::columns, .ids = index}, .count = own};
  }
  return best;
}

std::vector<std::string> object_ids(const Sheet& sheet, const Reading& reading) {
  if (!sheet.has_names || !reading.ids) return {};
  if (reading.orientation == Orientation::columns) return row_names(sheet, reading);
  std::vector<std::string> ids;
  ids.reserve(reading.columns.size());
  for (const std::size_t index : reading.columns) ids.push_back(sheet.layout.header[index]);
  return ids;
}

Reading second_reading(const Sheet& sheet, const engine::Table& first, Messages& messages) {
  Settled settled = !first.objects.empty() ? match_ids(sheet, first.objects).settled : Settled();
  if (settled.ids && settled.ids != usual_id_column(sheet)) {
    const std::string taken = text(sheet.file, ": the column ", shown(sheet.layout.header[*settled.ids]),
                                   " is taken for object ids, since its values match");
    sheet.census_of(*settled.ids).is_text()
        ? messages.notes.push_back(taken)
        : messages.warnings.push_back(taken + ". If it is a feature, add a first column named id.");
  }
  const auto has_text = [&] {
    return std::any_of(sheet.by_column.begin(), sheet.by_column.end(), [](const Census& own) { return own.is_text(); });
  };
  const auto objects = static_cast<std::size_t>(first.values.objects());
  const bool fits_down = sheet.columns() != objects && sheet.rows() == objects;
  if (!settled.orientation && ((fits_down && (first.objects.empty() || !sheet.has_names)) || has_text()))
    settled.orientation = Orientation::columns;
  return choose_reading(sheet, settled, messages);
}

}  // namespace cli
