// Pearson's and Spearman's coefficients on a pair's complete objects. NaN for a categorical or a constant.
#pragma once

#include "input/table.hpp"

#include <unordered_map>

namespace cli {

class Correlations {
 public:
  /// Keeps up to `cache_bytes` of ranks.
  Correlations(const Table& x, const Table& y, std::size_t cache_bytes) : x_(x), y_(y), cache_left_(cache_bytes) {}

  [[nodiscard]] double pearson(std::size_t x, std::size_t y) const;
  double spearman(std::size_t x, std::size_t y);

 private:
  /// Of a complete feature. They are kept while there is room, and else lie in `spare`.
  std::span<const double> ranks_of(std::span<const double> feature, std::vector<double>& spare);

  const Table& x_;
  const Table& y_;
  std::size_t cache_left_;
  std::unordered_map<const double*, std::vector<double>> cache_;
};

}  // namespace cli
