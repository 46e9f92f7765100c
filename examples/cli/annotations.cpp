#include "annotations.hpp"

#include "join.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

std::span<const double> column_of(const Table& annotations, const std::string& name) {
  const std::size_t feature = find_features(annotations, {name}, "--by").front();
  return std::span(annotations.values).subspan(feature * annotations.objects.size(), annotations.objects.size());
}

/// What a column holds where it has this value.
double value_named(const Table& annotations, const std::string& name, const std::string& value) {
  const auto labels = annotations.categories.find(name);
  const bool is_coded = labels != annotations.categories.end();
  const double code =
      is_coded
          ? static_cast<double>(std::find(labels->second.begin(), labels->second.end(), value) - labels->second.begin())
          : parse_cell(value, '.').value;
  const auto column = column_of(annotations, name);
  if (std::count(column.begin(), column.end(), code) > 0) return code;
  throw DataError(text("--where: no object has ", shown(value), " for ", shown(name),
                       is_coded ? ", whose values are " + shown(labels->second, 12) : "", "."));
}

}  // namespace

std::set<std::string> annotation_names(const Arguments& arguments) {
  std::set<std::string> names(arguments.by.begin(), arguments.by.end());
  for (const auto& condition : arguments.where) names.insert(condition.first);
  return names;
}

std::vector<std::size_t> find_features(const Table& table, const std::vector<std::string>& names, const char* flag) {
  std::set<std::size_t> found;
  for (const std::string& name : names) {
    if (std::count(table.features.begin(), table.features.end(), name) == 0)
      throw DataError(
          text(flag, " names ", shown(name), ", but ", table.file, " has ", shown(table.features, 25), "."));
    for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
      if (table.features[feature] == name) found.insert(feature);
    }
  }
  return {found.begin(), found.end()};
}

Table annotations_for(Table& table, Table source, Messages& messages) {
  const auto places = places_in(table, source, messages);
  if (std::none_of(places.begin(), places.end(), [](const auto& place) { return place.has_value(); })) {
    throw DataError(text("no object of ", table.file, " is in ", source.file, ": they have ", shown(table.objects),
                         " and ", shown(source.objects), ". Ids are text, so mind leading zeros and case."));
  }
  std::vector<double> values;
  for (std::size_t feature = 0; feature < source.features.size(); ++feature) {
    for (const auto& place : places)
      values.push_back(place ? source.values[feature * source.objects.size() + *place] : std::nan(""));
  }
  source.values = std::move(values);
  source.objects = table.objects;
  return source;
}

std::vector<std::size_t> annotated_objects(const Table& annotations, const Arguments& arguments, Messages& messages) {
  std::vector<std::size_t> kept(annotations.objects.size());
  std::iota(kept.begin(), kept.end(), 0);
  for (const auto& [name, values] : arguments.where) {
    std::set<double> wanted;
    for (const std::string& value : values) wanted.insert(value_named(annotations, name, value));
    const auto column = column_of(annotations, name);
    std::erase_if(kept, [&](std::size_t i) { return std::isnan(column[i]) || !wanted.contains(column[i]); });
  }
  if (!arguments.where.empty())
    messages.notes.push_back(text("--where keeps ", kept.size(), " of ", annotations.objects.size(), " objects"));
  for (const std::string& name : arguments.by) {
    const auto column = column_of(annotations, name);
    std::vector<std::string> lost;
    for (const std::size_t i : kept) {
      if (std::isnan(column[i])) lost.push_back(annotations.objects[i]);
    }
    std::erase_if(kept, [&](std::size_t i) { return std::isnan(column[i]); });
    if (!lost.empty())
      messages.warnings.push_back(
          text(lost.size(), " objects have no ", shown(name), ", and so no group, and are left out: ", shown(lost)));
  }
  return kept;
}

std::vector<engine::Annotation> grouping_columns(const Table& annotations, const Arguments& arguments) {
  std::vector<engine::Annotation> columns;
  for (const std::string& name : arguments.by) {
    const auto values = column_of(annotations, name);
    columns.push_back({.values = {values.begin(), values.end()}});
    if (annotations.categories.contains(name)) columns.back().categories = annotations.categories.at(name);
  }
  return columns;
}

}  // namespace cli
