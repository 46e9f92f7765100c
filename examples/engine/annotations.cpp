#include "annotations.hpp"

#include "names.hpp"
#include "words.hpp"

#include <cmath>
#include <set>

namespace engine {
namespace {

double number_in(const std::string& word) {
  if (lower_case(word) == "true" || lower_case(word) == "false") return lower_case(word) == "true" ? 1 : 0;
  const auto [number, rest] = Words({word}, "").leading_number();
  return rest.empty() && !word.empty() ? number : std::nan("");
}

/// What a column holds where it has this value. A number matches as it prints, also if it was stored as a float.
double code_of(const Covariate& column, const std::string& value) {
  const Names& labels = column.categories;
  if (const auto found = std::find(labels.begin(), labels.end(), value); found != labels.end())
    return static_cast<double>(found - labels.begin());
  std::vector<double> numbers(labels.size());
  std::transform(labels.begin(), labels.end(), numbers.begin(), number_in);
  const std::vector<double>& held = labels.empty() ? column.values : numbers;
  const double number = number_in(value);
  auto found = std::find(held.begin(), held.end(), number);
  if (found == held.end() && number != std::floor(number))
    found = std::find(held.begin(), held.end(), static_cast<float>(number));
  if (found == held.end() || (!labels.empty() && std::abs(number) >= 0x1p53)) return std::nan("");
  return labels.empty() ? *found : static_cast<double>(found - held.begin());
}

}  // namespace

Places columns_named(const Table& table, const std::string& name) {
  const NameIndex index(table);
  const std::size_t colon = name.find_last_not_of("0123456789");
  const bool has_count =
      index.find(name) == nullptr && colon < name.size() - 1 && name.size() - colon < 9 && name[colon] == ':';
  const std::string stem = has_count ? name.substr(0, colon) : name;
  const Places* found = index.find(stem);
  if (found == nullptr) return {};
  const std::size_t count = table.feature(found->front()) != stem + " (1)" ? 1
                            : has_count                                    ? std::stoul(name.substr(colon + 1))
                                                                           : found->size();
  return {found->begin(), found->begin() + static_cast<std::int64_t>(std::min(count, found->size()))};
}

Places find_columns(const Table& table, const Names& words, const std::string& option, const Front& front) {
  Places columns;
  for (const std::string& word : words) {
    for (const std::string& name : columns_named(table, word).empty() ? split_commas(word) : Names{word}) {
      const Places found = columns_named(table, name);
      if (found.empty())
        refuse(front.spell(option, ""), " names ", shown(name), ", but ", table.title, " has ",
               shown(table.feature_names(), 25), ".", NameIndex(table).suggest(name));
      std::copy_if(found.begin(), found.end(), std::back_inserter(columns),
                   [&](std::int64_t i) { return std::count(columns.begin(), columns.end(), i) == 0; });
    }
  }
  return columns;
}

Covariate matched_column(const Table& source, std::int64_t feature, const Matches& matches, std::int64_t objects) {
  Covariate column{.name = source.feature(feature), .values = std::vector<double>(objects, std::nan(""))};
  if (source.categories.contains(feature)) column.categories = source.categories.at(feature);
  const std::vector<double> values = source.values.column(feature);
  for (std::int64_t i = 0; i < matches.size(); ++i) {
    double& own = column.values[matches.in_first[i]];
    const double value = values[matches.in_second[i]];
    if (!std::isnan(own) && !std::isnan(value) && own != value)
      refuse(source.title, " has several values of ", shown(column.name), " for one object, such as that of ",
             shown(source.object(matches.in_second[i])));
    own = std::isnan(value) ? own : value;
  }
  return column;
}

void keep_where(Places& kept, const Covariate& column, const Names& values, const Front& front) {
  std::set<double> wanted;
  for (const std::string& value : values) {
    const double code = code_of(column, value);
    if (std::count(column.values.begin(), column.values.end(), code) == 0)
      refuse(front.spell("where", ""), ": no object has ", shown(value), " for ", shown(column.name),
             column.categories.empty() ? "" : ", whose values are " + shown(column.categories, 12), ".");
    wanted.insert(code);
  }
  std::erase_if(kept,
                [&](std::int64_t i) { return std::isnan(column.values[i]) || !wanted.contains(column.values[i]); });
}

}  // namespace engine
