// Pearson's and Spearman's coefficients on a pair's complete objects. NaN for a categorical or a constant.
#pragma once

#include "input/table.hpp"

namespace cli {

class Correlations {
 public:
  Correlations(const Table& x, const Table& y) : x_(x), y_(y) {}

  [[nodiscard]] double pearson(std::size_t x, std::size_t y) const;
  double spearman(std::size_t x, std::size_t y);

 private:
  using RankCache = std::vector<std::vector<double>>;

  const Table& x_;
  const Table& y_;
  RankCache x_ranks_{x_.features.size()};  ///< Of complete features, once they are needed.
  RankCache y_ranks_{y_.features.size()};
};

}  // namespace cli
