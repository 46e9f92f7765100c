#include "genes.hpp"

#include "text.hpp"

#include <set>

namespace engine {

// Scaled values and Pearson residuals still follow depth, but no longer tell it.
std::string better_layer(const Settings& settings, const Names& layers, const std::vector<float>& first_values,
                         const Front& front) {
  if (!settings.by_total && !settings.minds_depth()) return {};
  if (std::none_of(first_values.begin(), first_values.end(), [](float value) { return value < 0; })) return {};
  for (const char* layer : {"counts", "raw"}) {
    if (std::count(layers.begin(), layers.end(), layer) == 0) continue;
    front.warn(
        text("X has negative values, so the layer '", layer, "' is used. To use X, give ", front.spell("layer", "X")));
    return layer;
  }
  return {};
}

bool holds_feature_types(std::string_view title) { return title == "feature_type" || title == "feature_types"; }

// Antibodies and the like would otherwise count as genes, and rule each cell's depth.
Places of_wanted_types(const std::vector<Alias>& columns, std::int64_t features, const Names& asked,
                       const std::string& title, const Front& front) {
  const auto column =
      std::find_if(columns.begin(), columns.end(), [](const Alias& own) { return holds_feature_types(own.title); });
  const std::string option = front.spell("feature_type", "");
  Places kept = all_places(features);
  if (std::count(asked.begin(), asked.end(), "all") > 0 || (column == columns.end() && asked.empty())) return kept;
  if (column == columns.end()) refuse(title, " has no types for ", option, " to choose from.");
  const Names& types = column->names;
  std::set<std::string> others(types.begin(), types.end());
  for (const std::string& type : asked) {
    if (!others.contains(type))
      refuse(option, " names ", shown(type), ", but ", title, " has ", shown(Names(others.begin(), others.end()), 12),
             ".");
  }
  std::size_t found = 0;
  for (const std::string& type : asked.empty() ? Names{"Gene Expression", "GEX"} : asked) found += others.erase(type);
  if (found == 0) return kept;
  std::erase_if(kept, [&](std::int64_t i) { return others.contains(types[i]); });
  if (!others.empty() && asked.empty())
    front.warn(text(title, ": skipped ", types.size() - kept.size(),
                    " features that are no genes: ", shown(Names(others.begin(), others.end())),
                    ". To read others, give ", option, " with their type, or with all."));
  return kept;
}

}  // namespace engine
