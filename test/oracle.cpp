#include "oracle.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace oracle {
namespace {

__extension__ typedef __int128 Wide;  // NOLINT(modernize-use-using)

template <class T>
Wide pairs_alike(std::vector<T> items) {
  std::sort(items.begin(), items.end());
  Wide pairs = 0;
  std::int64_t earlier = 0;
  for (std::size_t i = 1; i < items.size(); ++i) {
    earlier = items[i] == items[i - 1] ? earlier + 1 : 0;
    pairs += earlier;
  }
  return pairs;
}

struct Partition {
  int k;
  Labels labels;
};

std::vector<Partition> partitions_of(const Column& column, std::vector<int> k_list) {
  const int n = static_cast<int>(column.values.size());
  const int distinct = static_cast<int>(std::set(column.values.begin(), column.values.end()).size());
  if (n < 3 || (!k_list.empty() && *std::min_element(k_list.begin(), k_list.end()) >= n)) return {};
  if (column.is_categorical) return {{distinct, Labels(column.values.begin(), column.values.end())}};
  if (distinct == 1) return {};
  if (k_list.empty()) {
    for (int k = 2; k <= std::min(10.0, std::round(std::sqrt(n))); ++k) k_list.push_back(k);
  }
  std::vector<Partition> partitions;
  for (const int k : std::set(k_list.begin(), k_list.end())) {
    if (k < n) partitions.push_back({k, quantile_labels(column.values, k)});
  }
  return partitions;
}

}  // namespace

Labels quantile_labels(const std::vector<double>& values, int k) {
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  Labels labels;
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    const double rank = static_cast<double>((first - sorted.begin()) + 1 + (last - sorted.begin())) / 2;
    int label = 0;
    for (int i = 1; i < k; ++i) label += rank / static_cast<double>(values.size()) > (1.0 / k) * i ? 1 : 0;
    labels.push_back(label);
  }
  return labels;
}

double ari(const Labels& x, const Labels& y) {
  std::vector<std::pair<std::int64_t, std::int64_t>> both;
  for (std::size_t i = 0; i < x.size(); ++i) both.emplace_back(x[i], y[i]);
  const Wide all = static_cast<Wide>(x.size()) * (x.size() - 1) / 2;
  const Wide a = pairs_alike(x);
  const Wide b = pairs_alike(y);
  const Wide numerator = all * pairs_alike(both) - a * b;
  const Wide denominator = a * (all - b) + b * (all - a);
  return denominator == 0 ? 1.0 : 2.0 * static_cast<double>(numerator) / static_cast<double>(denominator);
}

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
      const double value = ari(of_x.labels, of_y.labels);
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
