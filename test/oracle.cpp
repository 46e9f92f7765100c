#include "oracle.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace oracle {
namespace {

__extension__ typedef __int128 Wide;  // NOLINT(modernize-use-using)

struct Partition {
  Partition(int cluster_count, const Labels& labels) : k(cluster_count), cluster_of(labels.size()) {
    std::map<std::int64_t, std::vector<std::size_t>> by_label;
    for (std::size_t i = 0; i < labels.size(); ++i) by_label[labels[i]].push_back(i);
    for (auto& [label, members] : by_label) {
      for (const std::size_t i : members) cluster_of[i] = clusters.size();
      together += static_cast<Wide>(members.size()) * (members.size() - 1) / 2;
      clusters.push_back(std::move(members));
    }
  }

  int k;
  std::vector<std::size_t> cluster_of;
  std::vector<std::vector<std::size_t>> clusters;
  Wide together = 0;  ///< The pairs of objects that share a cluster.
};

double ari_of(const Partition& x, const Partition& y) {
  std::int64_t in_both = 0;
  std::vector<std::int64_t> seen(y.clusters.size());
  for (const std::vector<std::size_t>& members : x.clusters) {
    for (const std::size_t i : members) in_both += seen[y.cluster_of[i]]++;
    for (const std::size_t i : members) seen[y.cluster_of[i]] = 0;
  }
  const Wide all = static_cast<Wide>(x.cluster_of.size()) * (x.cluster_of.size() - 1) / 2;
  const Wide numerator = all * in_both - x.together * y.together;
  const Wide denominator = x.together * (all - y.together) + y.together * (all - x.together);
  return denominator == 0 ? 1.0 : 2.0 * static_cast<double>(numerator) / static_cast<double>(denominator);
}

std::vector<double> average_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + 1 + (last - sorted.begin())) / 2);
  }
  return ranks;
}

Labels labels_of_ranks(const std::vector<double>& ranks, int k) {
  Labels labels;
  for (const double rank : ranks) {
    int label = 0;
    for (int i = 1; i < k; ++i) label += rank / static_cast<double>(ranks.size()) > (1.0 / k) * i ? 1 : 0;
    labels.push_back(label);
  }
  return labels;
}

std::vector<Partition> partitions_of(const Column& column, std::vector<int> k_list) {
  const int n = static_cast<int>(column.values.size());
  const int distinct = static_cast<int>(std::set(column.values.begin(), column.values.end()).size());
  if (n < 3 || (!k_list.empty() && *std::min_element(k_list.begin(), k_list.end()) >= n)) return {};
  if (column.is_categorical) return {{distinct, Labels(column.values.begin(), column.values.end())}};
  if (distinct == 1) return {};
  if (k_list.empty()) {
    for (int k = 2; k <= std::min(10.0, std::round(std::sqrt(n))); ++k) k_list.push_back(k);
  }
  const std::vector<double> ranks = average_ranks(column.values);
  std::vector<Partition> partitions;
  for (const int k : std::set(k_list.begin(), k_list.end())) {
    if (k < n) partitions.emplace_back(k, labels_of_ranks(ranks, k));
  }
  return partitions;
}

}  // namespace

Labels quantile_labels(const std::vector<double>& values, int k) { return labels_of_ranks(average_ranks(values), k); }

double ari(const Labels& x, const Labels& y) { return ari_of({0, x}, {0, y}); }

Result coefficient(const Column& x, const Column& y, const std::vector<int>& k_list) {
  Column kept_x{{}, x.is_categorical};
  Column kept_y{{}, y.is_categorical};
  for (std::size_t i = 0; i < x.values.size(); ++i) {
    if (std::isnan(x.values[i]) || std::isnan(y.values[i])) continue;
    kept_x.values.push_back(x.values[i]);
    kept_y.values.push_back(y.values[i]);
  }
  Result best{std::nan(""), static_cast<int>(kept_x.values.size()), 0, 0};
  const std::vector<Partition> y_partitions = partitions_of(kept_y, k_list);
  for (const Partition& of_x : partitions_of(kept_x, k_list)) {
    for (const Partition& of_y : y_partitions) {
      const double value = ari_of(of_x, of_y);
      if (std::isnan(best.value) || value > best.value) best = {value, best.objects, of_x.k, of_y.k};
    }
  }
  if (best.value < 0) best.value = 0;
  return best;
}

std::vector<double> benjamini_hochberg(const std::vector<double>& p_values) {
  std::vector<double> sorted;
  std::copy_if(p_values.begin(), p_values.end(), std::back_inserter(sorted), [](double p) { return !std::isnan(p); });
  std::sort(sorted.begin(), sorted.end());
  std::vector<double> least_from(sorted.size() + 1, 1);
  for (std::size_t i = sorted.size(); i-- > 0;)
    least_from[i] =
        std::min(least_from[i + 1], sorted[i] * (static_cast<double>(sorted.size()) / static_cast<double>(i + 1)));
  std::vector<double> q_values;
  q_values.reserve(p_values.size());
  for (const double p : p_values)
    q_values.push_back(std::isnan(p) ? p
                                     : least_from[std::lower_bound(sorted.begin(), sorted.end(), p) - sorted.begin()]);
  return q_values;
}

}  // namespace oracle
