#include "sets.hpp"
#include "text.hpp"

#include <map>

namespace engine {
namespace {

/// Labels that ascend with the objects' keys.
template <class Key, class Name>
Groups by_keys(const std::vector<Key>& keys, const Name& name_of) {
  std::map<Key, std::int32_t> labels;
  for (const Key& key : keys) labels.emplace(key, 0);
  Groups groups;
  for (auto& [key, label] : labels) {
    label = static_cast<std::int32_t>(groups.names.size());
    groups.names.push_back(name_of(key));
  }
  for (const Key& key : keys) groups.labels.push_back(labels[key]);
  return groups;
}

Groups in_bins(const std::vector<double>& values, int bins) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  std::vector<std::int32_t> clusters(values.size());
  ccc::cluster_labels(
      Host{}, ccc::partition(Host{}, values, {.k = std::vector{bins}}), bins,
      Kokkos::View<std::int32_t**, Kokkos::LayoutRight, Kokkos::HostSpace>(clusters.data(), 1, values.size()));
  std::vector<std::pair<double, double>> ends(bins, {HUGE_VAL, -HUGE_VAL});
  for (std::size_t i = 0; i < values.size(); ++i) {
    auto& [least, most] = ends[clusters[i]];
    least = std::min(least, values[i]);
    most = std::max(most, values[i]);
  }
  return by_keys(clusters,
                 [&](std::int32_t bin) { return shortest(ends[bin].first) + ".." + shortest(ends[bin].second); });
}

Groups groups_of(const Covariate& column, int bins) {
  if (column.categories.empty()) {
    Groups distinct = by_keys(column.values, shortest);
    return std::ssize(distinct.names) > bins ? in_bins(column.values, bins) : distinct;
  }
  // With the code, since two categories may print alike.
  std::vector<std::pair<std::string_view, double>> keys;
  keys.reserve(column.values.size());
  for (const double code : column.values) keys.emplace_back(column.categories.at(static_cast<std::size_t>(code)), code);
  return by_keys(keys, [](const auto& key) { return std::string(key.first); });
}

}  // namespace

Groups find_groups(const std::vector<Covariate>& columns, int bins) {
  Groups groups = groups_of(columns.front(), bins);
  for (std::size_t column = 1; column < columns.size(); ++column) {
    const Groups further = groups_of(columns[column], bins);
    std::vector<std::pair<std::int32_t, std::int32_t>> keys(groups.labels.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {groups.labels[i], further.labels.at(i)};
    groups = by_keys(keys, [&](const auto& key) { return groups.names[key.first] + ',' + further.names[key.second]; });
  }
  return groups;
}

}  // namespace engine
