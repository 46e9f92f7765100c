#include "names.hpp"

#include "text.hpp"

#include <numeric>
#include <set>
#include <unordered_set>
#include <utility>

namespace engine {
namespace {

/// A column such as the chromosome describes features, but does not name them.
std::vector<const Names*> naming_columns(const Table& table) {
  std::vector<const Names*> columns;
  for (const Alias& alias : table.aliases) {
    const std::size_t given = alias.names.size() - std::count(alias.names.begin(), alias.names.end(), "");
    if (2 * std::unordered_set<std::string_view>(alias.names.begin(), alias.names.end()).size() > given)
      columns.push_back(&alias.names);
  }
  return columns;
}

Names other_names(const Table& table, const std::vector<const Names*>& columns, std::int64_t feature) {
  Names names;
  const std::string own = table.feature(feature);
  if (const std::size_t open = own.rfind(" ("); open != std::string::npos && own.ends_with(')'))
    names = {own.substr(0, open), own.substr(open + 2, own.size() - open - 3)};
  if (own.starts_with("ENS") && own.find('.') != std::string::npos) names.push_back(own.substr(0, own.find('.')));
  for (const Names* column : columns) names.push_back((*column)[feature]);
  std::erase(names, "");
  return names;
}

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

}  // namespace

NameIndex::NameIndex(const Table& table) {
  const auto columns = naming_columns(table);
  for (std::int64_t feature = 0, count = table.values.features(); feature < count; ++feature) {
    exact_[table.feature(feature)].push_back(feature);
    for (const std::string& name : other_names(table, columns, feature)) {
      if (Places& known = others_[name]; known.empty() || known.back() != feature) known.push_back(feature);
    }
  }
}

const Places* NameIndex::find(const std::string& name) const {
  for (const auto* names : {&exact_, &others_}) {
    if (const auto found = names->find(name); found != names->end()) return &found->second;
  }
  return nullptr;
}

std::string NameIndex::suggest(const std::string& name) const {
  const std::string wanted = lower_case(name);
  const std::size_t most = std::min<std::size_t>(2, wanted.size() / 3);
  std::pair<std::size_t, std::string> closest(most + 1, "");
  for (const auto* names : {&exact_, &others_}) {
    for (const auto& entry : *names) {
      const std::string& known = entry.first;
      if (known.size() <= wanted.size() + most && wanted.size() <= known.size() + most)
        closest = std::min(closest, {edit_distance(wanted, lower_case(known)), known});
    }
  }
  return closest.first > most ? "" : " Did you mean " + shown(closest.second) + "?";
}

Places find_listed(const Table& table, const Names& list, const std::string& option, const Front& front) {
  const NameIndex index(table);
  std::set<std::int64_t> found;
  Names absent;
  std::size_t names = 0;
  for (const std::string& word : list) {
    for (const std::string& name : index.find(word) != nullptr ? Names{word} : split_commas(word)) {
      ++names;
      const Places* places = index.find(name);
      places == nullptr ? absent.push_back(name) : found.insert(places->begin(), places->end());
    }
  }
  const std::string hint = absent.empty() ? "" : index.suggest(absent.front());
  if (found.empty())
    refuse(front.spell(option, ""), " names ", absent.empty() ? "nothing" : shown(absent), ", but ", table.title,
           " has ", shown(table.feature_names(), 25), ".", hint);
  if (!absent.empty())
    front.warn(text(front.spell(option, ""), ": ", absent.size(), " of the ", names, " names are not in ", table.title,
                    ": ", shown(absent), ".", hint));
  return {found.begin(), found.end()};
}

std::vector<ccc::PairIndex> find_namesakes(const Table& x, const Table& y, bool is_exact) {
  std::vector<ccc::PairIndex> pairs;
  const bool are_same = x.feature_names() == y.feature_names();
  const NameIndex index(y);
  const auto columns = naming_columns(x);
  for (std::int64_t feature = 0, count = x.values.features(); feature < count; ++feature) {
    const Places* places = index.find(x.feature(feature));
    for (const std::string& name : is_exact ? Names() : other_names(x, columns, feature))
      places = places != nullptr ? places : index.find(name);
    for (const std::int64_t place : places == nullptr ? Places() : *places) {
      if (!are_same || place == feature) pairs.push_back({.x = feature, .y = place});
    }
  }
  return pairs;
}

Names labels_of(const Table& table, const std::string& title) {
  Names labels = table.feature_names();
  for (const Alias& alias : table.aliases) {
    for (std::size_t i = 0; alias.title == title && i < labels.size(); ++i)
      labels[i] = alias.names[i].empty() ? labels[i] : alias.names[i];
  }
  return labels;
}

}  // namespace engine
