#include "input/reading.hpp"

#include "input/column_roles.hpp"
#include "input/id_columns.hpp"
#include "input/known_names.hpp"
#include "input/name_kinds.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace cli {
namespace {

bool is_first_column_ids(const Sheet& sheet) {
  const std::string& header = sheet.layout.header[0];
  if (sheet.has_fixed_format || sheet.lacks_first_title()) return true;
  if (sheet.columns() == 0 || has_several_rows_for_an_id(sheet)) return false;
  const bool is_text = 2 * sheet.census_of(0).words >= sheet.rows() && sheet.holds_text(0);
  const bool has_leading_zeros = std::any_of(sheet.first_cells.begin(), sheet.first_cells.end(), has_leading_zero);
  return mostly_differ(sheet.first_cells) && (is_text || has_leading_zeros || is_id_name(header));
}

bool numbers_its_rows(const Sheet& sheet) {
  if (sheet.has_row_numbers(0)) return true;
  if (!counts_rows(sheet, 0)) return false;
  return sheet.has_fixed_format ? sheet.layout.annotations > 0 && sheet.layout.header[1] == "Name"
                                : sheet.layout.header[0].empty();
}

/// Samples come in numbers, or numbered. Variables have names.
bool look_like_objects(const Sheet& sheet, const Roles& roles) {
  const auto is_numbered = [&](std::size_t index) { return has_digit(sheet.layout.header[index]); };
  const std::size_t numbered = std::count_if(roles.values.begin(), roles.values.end(), is_numbered);
  return 2 * numbered > roles.values.size() || roles.values.size() >= 9 * roles.text.size();
}

/// Where the listed objects are, if only the header or only the ids have them.
std::optional<Orientation> orientation_of(const ObjectList& objects, const Sheet& sheet,
                                          std::optional<std::size_t> ids) {
  const auto has_any = [&](const std::vector<std::string>& names) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) { return objects.takes(name); });
  };
  const bool is_across = has_any(sheet.layout.header);
  if (!sheet.has_names || is_across == has_any(sheet.column(ids.value_or(0)))) return std::nullopt;
  return is_across ? std::optional(Orientation::rows) : ids ? std::optional(Orientation::columns) : std::nullopt;
}

[[noreturn]] void ask_for_family(const Sheet& sheet, const Roles& roles) {
  std::vector<std::string> examples;
  std::vector<Remedy> remedies;
  for (const Family& family : roles.families) {
    examples.push_back(sheet.layout.header[family.columns.front()]);
    remedies.push_back({Remedy::objects, {family.pattern}, "For those like " + shown(examples.back())});
  }
  throw DataError(text(sheet.file, " has several quantities for each sample, such as ", shown(examples),
                       ". Choose one with --objects."),
                  remedies);
}

/// Which way the names on each axis, and the corner between them, say that a table lies.
struct Evidence {
  int for_rows = 0;
  int for_columns = 0;
  bool is_faint = false;  ///< Only the header speaks for columns, and cell lines are named much as genes are.

  Evidence(const Sheet& sheet, std::size_t ids, const Roles& roles) {
    std::vector<std::string> names;
    for (const std::size_t index : roles.values) names.push_back(sheet.layout.header[index]);
    Signs across = signs_in(names);
    Signs down = signs_in(sheet.column(ids));
    if (across.of_features == down.of_features && across.of_objects == down.of_objects) across = down = {};
    const std::string& corner = sheet.layout.header[ids];
    // Xena heads its column of genes with `sample`, for the names beside it.
    const int of_corner = meaning_of(corner) != Meaning::object_id  ? 0
                          : is_id_name(corner) && corner.size() > 7 ? 2
                                                                    : 1;
    for_rows = down.of_features + across.of_objects + (roles.is_about_features ? 2 : 0);
    for_columns = down.of_objects + across.of_features + of_corner;
    is_faint = across.of_features == 1 && for_columns == 1;
  }

  [[nodiscard]] bool says_columns() const { return for_columns >= for_rows + 2 && for_rows < 2; }
  [[nodiscard]] bool is_in_doubt() const {
    return (for_columns > for_rows && !is_faint) || (for_columns > 1 && for_rows < for_columns + 2);
  }
};

Reading by_rows(const Sheet& sheet, std::size_t ids, const ObjectList* objects) {
  Reading reading{.orientation = Orientation::rows, .ids = ids};
  if (const auto place = coordinate_columns(sheet); !place.empty() && place[0] == ids)
    reading.id_parts.assign(place.begin() + 1, place.end());
  for (const std::size_t index : sheet.columns_beside(ids)) {
    if (objects != nullptr && objects->takes(sheet.layout.header[index])) reading.columns.push_back(index);
  }
  if (!reading.columns.empty()) return reading;
  const Roles roles(sheet, ids);
  if (roles.families.size() > 1) ask_for_family(sheet, roles);
  reading.columns = roles.values;
  // A table of nothing but such names, or of nothing but text, is what it is.
  if (roles.values.size() >= 3 || roles.is_about_features) reading.skipped = roles.known;
  if (reading.skipped.empty()) reading.columns.insert(reading.columns.end(), roles.known.begin(), roles.known.end());
  for (const std::size_t index : roles.text) {
    const bool is_data =
        reading.columns.empty() || (sheet.census_of(index).numbers > 0 && !mostly_differ(sheet.column(index)));
    (is_data || roles.values.size() + roles.known.size() == 0 ? reading.columns : reading.skipped).push_back(index);
  }
  for (const std::size_t index : reading.id_parts)
    std::erase(reading.columns, index), std::erase(reading.skipped, index);
  std::sort(reading.columns.begin(), reading.columns.end());
  std::sort(reading.skipped.begin(), reading.skipped.end());
  return reading;
}

void doubt_columns(const Sheet& sheet, std::size_t ids, Messages& messages) {
  const Roles roles(sheet, ids);
  if (roles.text.empty() || ids_in_preamble(sheet) || Evidence(sheet, ids, roles).says_columns() ||
      !(roles.is_about_features || roles.values.size() >= 9 * roles.text.size()))
    return;
  messages.warnings.push_back(text(sheet.file, ": features are read from columns, as ",
                                   shown(sheet.layout.header[roles.text.front()]),
                                   " holds text. If that only describes the rows, give --features rows."));
}

}  // namespace

std::optional<std::size_t> usual_id_column(const Sheet& sheet) {
  if (const auto ids = ids_in_preamble(sheet)) return ids;
  const bool is_first = is_first_column_ids(sheet);
  if (is_first && !numbers_its_rows(sheet)) return 0;
  if (sheet.has_fixed_format) return 1;
  std::size_t next = 1;
  while (sheet.has_row_numbers(next)) ++next;
  const auto names_features = [&](std::size_t index) {
    const Meaning meaning = meaning_of(sheet.layout.header[index]);
    return (meaning == Meaning::feature_id || (is_first && index == next && meaning != Meaning::object_id)) &&
           sheet.holds_text(index) && usual_orientation(sheet, index) == Orientation::rows &&
           look_like_objects(sheet, Roles(sheet, index)) && (index == 0 || mostly_differ(sheet.column(index)));
  };
  for (std::size_t index = 0; index < sheet.layout.header.size(); ++index) {
    if (names_features(index)) return index;
  }
  // Names under any title may follow the values, if the table shows that its rows are features.
  for (std::size_t index = 1; !is_first && !has_several_rows_for_an_id(sheet) && index < sheet.layout.header.size();
       ++index) {
    if (!sheet.holds_text(index) || !mostly_differ(sheet.column(index))) continue;
    const Roles roles(sheet, index);
    const bool is_shown = Evidence(sheet, index, roles).for_rows >= 2 && look_like_objects(sheet, roles);
    return is_shown && usual_orientation(sheet, index) != Orientation::columns ? std::optional(index) : std::nullopt;
  }
  for (std::size_t index = 1; is_first && index < sheet.layout.header.size() && sheet.holds_text(index); ++index) {
    const std::vector<std::string> cells = sheet.column(index);
    if (signs_in(cells).of_objects == 2 && std::set(cells.begin(), cells.end()).size() == cells.size()) return index;
  }
  if (const auto place = coordinate_columns(sheet); !place.empty()) {
    constexpr std::size_t most_variables = 7;  // such as the qualities of variants
    const Roles roles(sheet, place[0]);
    const bool are_many = roles.values.size() > most_variables ||
                          (!roles.values.empty() && has_digit(sheet.layout.header[roles.values.back()]));
    if (are_many && look_like_objects(sheet, roles)) return place[0];
  }
  return is_first ? std::optional<std::size_t>(0) : std::nullopt;
}

std::optional<Orientation> usual_orientation(const Sheet& sheet, std::optional<std::size_t> ids) {
  if (sheet.has_fixed_format) return Orientation::rows;
  if (!ids || ids_in_preamble(sheet)) return Orientation::columns;
  const Roles roles(sheet, *ids);
  const Evidence evidence(sheet, *ids, roles);
  const auto has_words = [&](std::size_t index) { return sheet.census_of(index).is_text(); };
  if (evidence.says_columns() || std::any_of(roles.values.begin(), roles.values.end(), has_words))
    return Orientation::columns;
  const auto rows = evidence.is_in_doubt() ? std::nullopt : std::optional(Orientation::rows);
  if (roles.text.empty() && std::none_of(roles.known.begin(), roles.known.end(), has_words)) return rows;
  if (roles.values.size() < 3 || (meaning_of(sheet.layout.header[*ids]) == Meaning::object_id && evidence.for_rows < 3))
    return Orientation::columns;
  const bool are_objects = look_like_objects(sheet, roles);
  if ((roles.is_about_features && are_objects) || evidence.for_rows >= 3) return rows;
  const auto differs = [&](std::size_t index) { return mostly_differ(sheet.column(index)); };
  if (!std::all_of(roles.text.begin(), roles.text.end(), differs)) return Orientation::columns;
  return roles.is_about_features || are_objects ? rows : std::nullopt;
}

Reading choose_reading(const Sheet& sheet, Settled settled, Messages& messages) {
  if (!settled.ids && settled.orientation == Orientation::columns) {
    settled.ids = ids_in_preamble(sheet);
    if (!settled.ids && is_first_column_ids(sheet)) settled.ids = 0;
  } else if (!settled.ids) {
    settled.ids = usual_id_column(sheet);
  }
  if (!settled.orientation && settled.objects != nullptr)
    settled.orientation = orientation_of(*settled.objects, sheet, settled.ids);
  const auto orientation = settled.orientation ? settled.orientation : usual_orientation(sheet, settled.ids);
  if (!orientation) {
    const Roles roles(sheet, settled.ids.value_or(0));
    const std::string doubt =
        roles.text.empty()
            ? text("rows such as ", shown(sheet.column(settled.ids.value_or(0)).front()), " may be samples or features")
            : text("the text in ", shown(sheet.layout.header[roles.text.front()]),
                   " may describe the rows or be a feature");
    throw DataError(text(sheet.file, " has two readings, since ", doubt, ". Choose with --features."),
                    {{Remedy::features, {"rows"}, "If the rows are features"},
                     {Remedy::features, {"columns"}, "If the columns are"}});
  }
  if (orientation == Orientation::rows) return by_rows(sheet, settled.ids.value_or(0), settled.objects);
  if (settled.ids && !settled.orientation) doubt_columns(sheet, *settled.ids, messages);
  return {.orientation = Orientation::columns, .ids = settled.ids, .columns = sheet.columns_beside(settled.ids)};
}

}  // namespace cli
