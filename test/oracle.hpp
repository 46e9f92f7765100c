// The definition, written down as plainly as possible. It shares no code with the library.
#pragma once

#include <cstdint>
#include <vector>

namespace oracle {

struct Column {
  std::vector<double> values;  ///< NaN is missing.
  bool is_categorical = false;
};

struct Result {
  double value;
  int objects;
  int k_x;
  int k_y;
};

using Labels = std::vector<std::int64_t>;

Labels quantile_labels(const std::vector<double>& values, int k);
double ari(const Labels& x, const Labels& y);
/// An empty k list means the default one.
Result coefficient(const Column& x, const Column& y, const std::vector<int>& k_list = {});
std::vector<double> benjamini_hochberg(const std::vector<double>& p_values);

}  // namespace oracle
