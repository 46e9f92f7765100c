#include "input/table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

/// A trend is with the second of two classes, so their order must not be that of the rows.
void sort_categories(engine::Names& names, std::span<double> codes) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return names[a] < names[b]; });
  std::vector<double> places(names.size());
  for (std::size_t i = 0; i < order.size(); ++i) places[order[i]] = static_cast<double>(i);
  for (double& code : codes) code = std::isnan(code) ? code : places[static_cast<std::size_t>(code)];
  std::sort(names.begin(), names.end());
}

}  // namespace

std::size_t Table::bytes() const {
  std::size_t total = sizeof(double) * values.capacity();
  for (const auto* names : {&features, &objects}) {
    for (const std::string& name : *names) total += sizeof(std::string) + name.size();
  }
  return total;
}

void Table::keep_features(const std::vector<std::size_t>& kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (i == kept[i]) continue;
    std::copy_n(values.data() + kept[i] * objects.size(), objects.size(), values.data() + i * objects.size());
    features[i] = features[kept[i]];
    is_categorical[i] = is_categorical[kept[i]];
    for (engine::Alias& alias : aliases) alias.names[i] = alias.names[kept[i]];
  }
  values.resize(kept.size() * objects.size());
  features.resize(kept.size());
  is_categorical.resize(kept.size());
  for (engine::Alias& alias : aliases) alias.names.resize(kept.size());
  std::map<std::int64_t, engine::Names> staying;
  for (auto& [feature, names] : categories) {
    const auto place = std::find(kept.begin(), kept.end(), feature);
    if (place != kept.end()) staying[place - kept.begin()] = std::move(names);
  }
  categories = std::move(staying);
}

engine::Table hand_over(Table table) {
  for (auto& [feature, names] : table.categories)
    sort_categories(names, std::span(table.values).subspan(feature * table.objects.size(), table.objects.size()));
  const auto own = std::make_shared<Table>(std::move(table));
  engine::Matrix matrix{
      .storage = engine::Dense{.values = own->values.data(), .feature_stride = std::ssize(own->objects)},
      .features = std::ssize(own->features),
      .objects = std::ssize(own->objects),
      .owner = own};
  for (std::int64_t i = 0; i < matrix.features; ++i) {
    if (own->is_categorical[i]) matrix.categorical.push_back(i);
  }
  if (!own->has_ids) own->objects = engine::Names();
  engine::Table handed{.title = own->file,
                       .values = {},
                       .features = std::move(own->features),
                       .objects = std::move(own->objects),
                       .aliases = std::move(own->aliases),
                       .categories = std::move(own->categories)};
  matrix.owned_bytes = own->bytes();
  handed.values.matrices.push_back(std::move(matrix));
  return handed;
}

}  // namespace cli
