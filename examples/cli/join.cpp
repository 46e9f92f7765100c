#include "join.hpp"

#include "input/known_names.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cli {

Match match_ids(const Sheet& sheet, const std::vector<std::string>& ids) {
  if (!sheet.has_names) return {};
  const std::unordered_set<std::string_view> known(ids.begin(), ids.end());
  const auto count = [&](std::span<const std::string> names) {
    std::unordered_set<std::string_view> found;
    for (const std::string& name : names) {
      if (known.contains(name)) found.insert(name);
    }
    return found.size();
  };
  const std::size_t across = count(std::span(sheet.layout.header).subspan(sheet.header_index(0)));
  Match best{.settled = {.orientation = Orientation::columns, .ids = 0}, .count = count(sheet.first_cells)};
  if (across >= best.count) best = {.settled = {.orientation = Orientation::rows}, .count = across};
  if (across == count(sheet.first_cells)) best.settled = {};
  // Measurements match numbered ids by chance, so a column of numbers counts only if its name or its zeros say ids.
  const std::size_t columns = best.count >= 3 && !sheet.layout.header[0].empty() ? 0 : sheet.layout.header.size();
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
  if (reading.orientation == Orientation::columns) return sheet.column(*reading.ids);
  std::vector<std::string> ids;
  ids.reserve(reading.columns.size());
  for (const std::size_t index : reading.columns) ids.push_back(sheet.layout.header[index]);
  return ids;
}

Reading second_reading(const Sheet& sheet, const Table& first, Messages& messages) {
  Settled settled = first.has_ids ? match_ids(sheet, first.objects).settled : Settled();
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
  const bool fits_down = sheet.columns() != first.objects.size() && sheet.rows() == first.objects.size();
  if (!settled.orientation && ((fits_down && !(first.has_ids && sheet.has_names)) || has_text()))
    settled.orientation = Orientation::columns;
  return choose_reading(sheet, settled, messages);
}

std::vector<std::optional<std::size_t>> places_in(Table& x, Table& y, Messages& messages) {
  if (!x.has_ids || !y.has_ids) {
    const std::string lack = (x.has_ids ? y.file : x.file) + " has no object ids";
    if (x.objects.size() != y.objects.size()) {
      throw DataError(text(lack, ", and the tables have ", x.objects.size(), " and ", y.objects.size(),
                           " objects. Add a first column named id."));
    }
    messages.warnings.push_back(lack + ", so objects are matched by their order");
    if (y.has_ids) x.objects = y.objects;
    y.objects = x.objects;
  }
  std::unordered_map<std::string_view, std::size_t> place_of;
  for (std::size_t i = 0; i < y.objects.size(); ++i) place_of.emplace(y.objects[i], i);
  std::vector<std::optional<std::size_t>> places(x.objects.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const auto found = place_of.find(x.objects[i]); found != place_of.end()) places[i] = found->second;
  }
  return places;
}

void join(Table& x, Table& y, const ObjectList* wanted, Messages& messages) {
  const auto places = places_in(x, y, messages);
  if (!x.has_ids || !y.has_ids) return;
  std::vector<std::size_t> x_kept;
  std::vector<std::size_t> y_kept;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const auto place = places[i]) x_kept.push_back(i), y_kept.push_back(*place);
  }
  const auto left_out = [&](const Table& table, const std::vector<std::size_t>& kept) {
    const std::unordered_set staying(kept.begin(), kept.end());
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < table.objects.size(); ++i) {
      if (!staying.contains(i) && (wanted == nullptr || wanted->takes(table.objects[i])))
        ids.push_back(table.objects[i]);
    }
    return ids.empty() ? "" : text("; ", ids.size(), " only in ", table.file, ": ", shown(ids));
  };
  const std::string unmatched = left_out(x, x_kept) + left_out(y, y_kept);
  const std::string report = text(x_kept.size(), " objects matched by id", unmatched);
  if (x_kept.size() < 3)
    throw DataError(report + ". At least 3 must match. Ids are text, so mind leading zeros and case.");
  (unmatched.empty() ? messages.notes : messages.warnings).push_back(report);
  x.keep_objects(x_kept);
  y.keep_objects(y_kept);
}

}  // namespace cli
