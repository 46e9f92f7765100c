#include "input/gene_columns.hpp"

#include <unordered_set>

namespace cli {
namespace {

/// Antibodies and the like would otherwise count as genes, and rule each cell's depth.
engine::Places of_wanted_types(const engine::Names& types, const std::string& file, const Wishes& wishes,
                               Messages& messages) {
  const std::set<std::string> present(types.begin(), types.end());
  std::set<std::string> wanted(wishes.feature_types.begin(), wishes.feature_types.end());
  if (wanted.empty())
    std::copy_if(present.begin(), present.end(), std::inserter(wanted, wanted.end()),
                 [](const std::string& type) { return type == "Gene Expression" || type == "GEX"; });
  if (wanted.empty() || wanted.contains("all")) wanted = present;
  for (const std::string& type : wanted) {
    if (!present.contains(type))
      throw DataError(text("--feature-type names ", shown(type), ", but ", file, " has ",
                           shown(engine::Names(present.begin(), present.end()), 12), "."));
  }
  engine::Places kept = engine::all_places(std::ssize(types));
  std::erase_if(kept, [&](std::int64_t i) { return !wanted.contains(types[i]); });
  engine::Names others;
  std::set_difference(present.begin(), present.end(), wanted.begin(), wanted.end(), std::back_inserter(others));
  if (!others.empty() && wishes.feature_types.empty()) {
    messages.warnings.push_back(text(file, ": skipped ", types.size() - kept.size(),
                                     " features that are no genes: ", shown(others),
                                     ". To read others, give --feature-type with their type, or with all."));
  }
  return kept;
}

void doubt_repeats(const engine::Table& table, Messages& messages) {
  std::unordered_set<std::string_view> seen;
  engine::Names repeated;
  std::copy_if(table.features.begin(), table.features.end(), std::back_inserter(repeated),
               [&](const std::string& name) { return !seen.insert(name).second; });
  if (!repeated.empty())
    messages.warnings.push_back(text(table.title, ": feature names are repeated, and all are kept: ", shown(repeated)));
}

}  // namespace

bool holds_feature_types(std::string_view title) { return title == "feature_type" || title == "feature_types"; }

engine::Places name_genes(engine::Table& table, std::vector<engine::Alias> columns, const Wishes& wishes,
                          Messages& messages) {
  const auto types =
      std::find_if(columns.begin(), columns.end(), [](const auto& own) { return holds_feature_types(own.title); });
  if (types == columns.end() && !wishes.feature_types.empty())
    throw DataError(table.title + " has no types for --feature-type to choose from.");
  engine::Places kept = types == columns.end() ? engine::all_places(std::ssize(columns.front().names))
                                               : of_wanted_types(types->names, table.title, wishes, messages);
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
