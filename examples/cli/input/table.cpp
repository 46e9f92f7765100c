#include "input/table.hpp"

#include <algorithm>

namespace cli {

std::span<const double> Table::row(std::size_t feature, std::vector<double>& spare) const {
  if (!sparse) return {values.data() + feature * objects.size(), objects.size()};
  spare.assign(objects.size(), 0);
  for (auto entry = sparse->offsets[feature]; entry < sparse->offsets[feature + 1]; ++entry)
    spare[sparse->objects[entry]] += values[entry];
  return spare;
}

std::size_t Table::bytes() const {
  std::size_t total =
      sizeof(double) * values.capacity() + (sparse ? sizeof(std::int32_t) * sparse->objects.capacity() : 0);
  for (const auto* names : {&features, &objects}) {
    for (const std::string& name : *names) total += sizeof(std::string) + name.size();
  }
  return total;
}

void Table::keep_objects(const std::vector<std::size_t>& kept) {
  if (sparse) {
    std::vector<std::int32_t> places(objects.size(), -1);
    for (std::size_t i = 0; i < kept.size(); ++i) places[kept[i]] = static_cast<std::int32_t>(i);
    std::int64_t size = 0;
    std::int64_t entry = 0;
    for (std::int64_t& offset : sparse->offsets) {
      for (; entry < offset; ++entry) {
        values[size] = values[entry];
        sparse->objects[size] = places[sparse->objects[entry]];
        size += sparse->objects[size] < 0 ? 0 : 1;
      }
      offset = size;
    }
    values.resize(size);
    sparse->objects.resize(size);
  } else {
    std::vector<double> staying(kept.size());
    for (std::size_t feature = 0; feature < features.size(); ++feature) {
      for (std::size_t i = 0; i < kept.size(); ++i) staying[i] = values[feature * objects.size() + kept[i]];
      std::copy(staying.begin(), staying.end(), values.data() + feature * kept.size());
    }
    values.resize(features.size() * kept.size());
  }
  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const std::size_t object : kept) names.push_back(std::move(objects[object]));
  objects = std::move(names);
}

void Table::keep_features(const std::vector<std::size_t>& kept) {
  std::int64_t size = 0;
  std::vector<std::int64_t> offsets{0};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::int64_t first = sparse ? sparse->offsets[kept[i]] : static_cast<std::int64_t>(kept[i] * objects.size());
    const std::int64_t count = sparse ? sparse->offsets[kept[i] + 1] - first : std::ssize(objects);
    if (first != size) std::copy_n(values.data() + first, count, values.data() + size);
    if (first != size && sparse) std::copy_n(sparse->objects.data() + first, count, sparse->objects.data() + size);
    offsets.push_back(size += count);
    features[i] = features[kept[i]];
    is_categorical[i] = is_categorical[kept[i]];
  }
  values.resize(size);
  features.resize(kept.size());
  is_categorical.resize(kept.size());
  if (!sparse) return;
  sparse->offsets = std::move(offsets);
  sparse->objects.resize(size);
}

Table Table::pick(const std::vector<std::size_t>& picked) const {
  Table table;
  table.file = file;
  table.orientation = orientation;
  table.has_ids = has_ids;
  table.objects = objects;
  table.categories = categories;
  std::vector<double> spare;
  for (const std::size_t feature : picked) {
    const std::span<const double> own = row(feature, spare);
    table.values.insert(table.values.end(), own.begin(), own.end());
    table.features.push_back(features[feature]);
    table.is_categorical.push_back(is_categorical[feature]);
  }
  return table;
}

void Table::shrink(std::size_t spare_bytes) {
  if (values.size() > values.capacity() / 4 * 3 || sizeof(double) * values.size() > spare_bytes) return;
  values.shrink_to_fit();
  if (sparse) sparse->objects.shrink_to_fit();
}

}  // namespace cli
