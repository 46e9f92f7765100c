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

Groups in_bins(const Covariate& column) {
  const std::vector<double>& values = column.values;
  const int bins = column.bins;
  const Kokkos::View<std::int32_t**, Kokkos::LayoutRight> labels("ccc::engine::bins", 1, values.size());
  ccc::cluster_labels(Exec{}, ccc::partition(Exec{}, values, {.k = std::vector{bins}}), bins, labels);
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, labels);
  const std::vector clusters(on_host.data(), on_host.data() + values.size());
  std::vector<std::pair<double, double>> ends(bins, {HUGE_VAL, -HUGE_VAL});
  for (std::size_t i = 0; i < values.size(); ++i) {
    auto& [least, most] = ends[clusters[i]];
    least = std::min(least, values[i]);
    most = std::max(most, values[i]);
  }
  return by_keys(clusters, [&](std::int32_t bin) {
    return column.is_depth ? text("depth", bin + 1) : shortest(ends[bin].first) + ".." + shortest(ends[bin].second);
  });
}

Groups groups_of(const Covariate& column) {
  if (column.role == Role::bins) return in_bins(column);
  if (column.categories.empty()) return by_keys(column.values, shortest);
  // With the code, since two categories may print alike.
  std::vector<std::pair<std::string_view, double>> keys;
  keys.reserve(column.values.size());
  for (const double code : column.values) keys.emplace_back(column.categories.at(static_cast<std::size_t>(code)), code);
  return by_keys(keys, [](const auto& key) { return std::string(key.first); });
}

}  // namespace

Groups find_groups(const std::vector<const Covariate*>& columns) {
  Groups groups = groups_of(*columns.front());
  for (std::size_t column = 1; column < columns.size(); ++column) {
    const Groups further = groups_of(*columns[column]);
    std::vector<std::pair<std::int32_t, std::int32_t>> keys(groups.labels.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {groups.labels[i], further.labels.at(i)};
    groups = by_keys(keys, [&](const auto& key) { return groups.names[key.first] + ',' + further.names[key.second]; });
  }
  return groups;
}

void Sets::check_groups() const {
  std::vector<std::int64_t> sizes;
  Names skipped;
  for (std::int32_t label = 0; label < std::ssize(groups_.names); ++label) {
    const auto part = ccc::in_group(x(), label);
    part ? sizes.push_back(part->objects()) : skipped.push_back(groups_.names[label]);
  }
  if (!skipped.empty()) {
    front_.warn(text(skipped.size(), " of the ", groups_.names.size(), " groups have too few objects to use, and are ",
                     "skipped. The first is '", skipped.front(), "'"));
  }
  if (settings_.combine != ccc::Combine::range) return;
  if (sizes.size() < 2) refuse("a range needs two groups that are large enough to use");
  if (settings_.compares_groups()) return;
  if (settings_.selects()) front_.note("a range is often chance. To test it, give " + front_.spell("fdr", "0.05"));
  if (const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end()); *most > 2 * *least) {
    front_.warn(text("the groups have from ", *least, " to ", *most, " objects. Independent features score higher in ",
                     "small groups, so part of each range comes from size alone"));
  }
}

}  // namespace engine
