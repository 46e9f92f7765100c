#include "input/gene_columns.hpp"

#include <unordered_set>

namespace cli {
namespace {

void doubt_repeats(const engine::Table& table, Messages& messages) {
  std::unordered_set<std::string_view> seen;
  engine::Names repeated;
  std::copy_if(table.features.begin(), table.features.end(), std::back_inserter(repeated),
               [&](const std::string& name) { return !seen.insert(name).second; });
  if (!repeated.empty())
    messages.warnings.push_back(text(table.title, ": feature names are repeated, and all are kept: ", shown(repeated)));
}

}  // namespace

engine::Places name_genes(engine::Table& table, std::vector<engine::Alias> columns, const Wishes& wishes,
                          Messages& messages) {
  engine::Places kept = engine::of_wanted_types(columns, std::ssize(columns.front().names), wishes.feature_types,
                                                table.title, front_for(messages));
  engine::Names titles;
  for (engine::Alias& column : columns) {
    for (std::size_t i = 0; i < kept.size(); ++i) column.names[i].swap(column.names[kept[i]]);
    column.names.resize(kept.size());
    titles.push_back(column.title);
  }
  const std::size_t ids = wishes.ids.empty() ? 0 : std::find(titles.begin(), titles.end(), wishes.ids) - titles.begin();
  if (ids == titles.size())
    throw DataError(text("--ids names ", shown(wishes.ids), ", but the features of ", table.title, " have ",
                         shown(titles, 12), "."));
  table.features = columns[ids].names;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (table.features[i].empty()) table.features[i] = columns.front().names[i];
  }
  doubt_repeats(table, messages);
  if (wishes.kinds.has_aliases) table.aliases = std::move(columns);
  return kept;
}

engine::Places declared_categorical(const engine::Table& table, const Wishes& wishes) {
  engine::Places found = engine::all_places(wishes.kinds.categorical.empty() ? 0 : table.values.features());
  std::erase_if(found, [&](std::int64_t i) { return !wishes.kinds.categorical.contains(table.feature(i)); });
  return found;
}

}  // namespace cli
