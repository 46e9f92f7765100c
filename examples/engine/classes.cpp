#include "classes.hpp"

#include "text.hpp"

#include <cmath>
#include <set>

namespace engine {
namespace {

std::set<double> distinct_of(const std::vector<double>& values) {
  std::set<double> distinct;
  std::copy_if(values.begin(), values.end(), std::inserter(distinct, distinct.end()),
               [](double own) { return !std::isnan(own); });
  return distinct;
}

/// 0 unless it varies between the units alone, and those repeat. Otherwise their number.
std::size_t units_holding(const Covariate& tested, const Covariate& units, const Places& kept) {
  std::map<double, double> by_unit;
  std::set<double> values;
  std::size_t objects = 0;
  for (const std::int64_t i : kept) {
    if (std::isnan(units.values[i]) || std::isnan(tested.values[i])) continue;
    if (by_unit.try_emplace(units.values[i], tested.values[i]).first->second != tested.values[i]) return 0;
    values.insert(tested.values[i]), ++objects;
  }
  return values.size() > 1 && by_unit.size() < objects && tested.name != units.name ? by_unit.size() : 0;
}

}  // namespace

Names class_names(const Table& table, std::int64_t feature) {
  const auto labels = table.categories.find(feature);
  Names names;
  for (const double value : distinct_of(table.values.column(feature)))
    names.push_back(labels == table.categories.end() ? shortest(value)
                                                     : labels->second.at(static_cast<std::size_t>(value)));
  return names;
}

Table with_each_class(const Table& table, const Front& front) {
  const std::vector<bool> is_categorical = table.values.are_categorical();
  const auto values = std::make_shared<std::vector<double>>();
  Table made{.title = table.title, .values = {}, .objects = table.objects};
  Places categorical;
  for (std::int64_t feature = 0; feature < std::ssize(is_categorical); ++feature) {
    const std::vector<double> column = table.values.column(feature);
    const std::set<double> distinct = distinct_of(column);
    if (2 * distinct.size() > column.size() || !(is_categorical[feature] || are_run_of_codes(distinct))) {
      if (is_categorical[feature])
        refuse(shown(table.feature(feature)), " has ", distinct.size(), " classes for ", column.size(),
               " objects, so they have no markers");
      made.features.push_back(table.feature(feature));
      values->insert(values->end(), column.begin(), column.end());
      continue;
    }
    auto code = distinct.begin();
    for (const std::string& name : class_names(table, feature)) {
      for (const double value : column) values->push_back(std::isnan(value) ? value : value == *code ? 1 : 0);
      made.categories[categorical.emplace_back(std::ssize(made.features))] = {"the rest", name};
      made.features.push_back(table.feature(feature) + "=" + name), ++code;
    }
  }
  if (categorical.empty())
    refuse(front.spell("each_class", ""), " needs a categorical to pair with, as from ",
           front.spell("against_annotations", ""));
  made.values.matrices = {{Dense{values->data(), table.values.objects()}, std::ssize(made.features),
                           table.values.objects(), categorical, values, sizeof(double) * values->size()}};
  return made;
}

bool names_units(std::string_view title) {
  std::string name = lower_case(title);
  std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
  for (const std::string_view end : {"s", "id", "no", "nr", "number", "name", "code"}) {
    if (name.ends_with(end)) name.resize(name.size() - end.size());
  }
  constexpr std::array words{"donor", "patient", "subject", "participant", "individual", "animal", "mouse", "sample"};
  return std::any_of(words.begin(), words.end(), [&](const char* word) { return name.ends_with(word); });
}

std::optional<Covariate> find_units(std::vector<Covariate> candidates, const std::vector<Covariate>& tested,
                                    const Places& kept) {
  std::pair<std::size_t, Covariate*> best(kept.size(), nullptr);
  for (Covariate& units : candidates) {
    for (const Covariate& column : tested) {
      if (const std::size_t count = units_holding(column, units, kept); count > 0 && count < best.first)
        best = {count, &units};
    }
  }
  return best.second == nullptr ? std::nullopt : std::optional(std::move(*best.second));
}

}  // namespace engine
