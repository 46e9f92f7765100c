#include "table.hpp"

#include <algorithm>
#include <utility>

namespace engine {
namespace {

Names numbered(std::int64_t count) {
  Names names;
  names.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) names.push_back(std::to_string(i));
  return names;
}

template <class Item>
std::vector<Item> items_at(const std::vector<Item>& items, const Places& places) {
  std::vector<Item> taken;
  taken.reserve(items.empty() ? 0 : places.size());
  for (std::size_t i = 0; i < places.size() && !items.empty(); ++i) taken.push_back(items[places[i]]);
  return taken;
}

}  // namespace

Names Table::feature_names() const { return features.empty() ? numbered(values.features()) : features; }

std::size_t Table::bytes() const {
  std::size_t total = values.owned_bytes();
  for (const Names* names : {&features, &objects}) {
    for (const std::string& name : *names) total += sizeof(std::string) + name.size();
  }
  return total;
}

Places Table::load_only(const Places& kept) {
  Places distinct = kept;
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  values = std::exchange(load, {})(distinct);
  objects = items_at(objects, distinct);
  Places places = kept;
  for (std::int64_t& place : places)
    place = std::lower_bound(distinct.begin(), distinct.end(), place) - distinct.begin();
  return places;
}

Table Table::take(const Places& picked, const Places& kept) const {
  Table taken{.title = title,
              .values = values.take(picked, kept),
              .features = items_at(feature_names(), picked),
              .objects = items_at(objects, kept),
              .has_ranks = has_ranks,
              .origins = origins.empty() ? picked : items_at(origins, picked)};
  for (const Alias& alias : aliases) taken.aliases.push_back({alias.title, items_at(alias.names, picked)});
  for (std::int64_t i = 0; i < std::ssize(picked); ++i) {
    if (const auto found = categories.find(picked[i]); found != categories.end()) taken.categories[i] = found->second;
  }
  return taken;
}

}  // namespace engine
