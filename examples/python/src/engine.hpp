// The library behind plain types. Everything here runs on the thread that called start().
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace engine {

/// Shared with the Python thread that waits for a call.
struct Control {
  std::atomic<double> fraction{0};
  std::atomic<bool> is_cancelled{false};
};

/// Features in rows, with strides in elements.
struct Matrix {
  std::variant<const double*, const float*, const std::int8_t*, const std::int16_t*, const std::int32_t*,
               const std::int64_t*, const std::uint8_t*, const std::uint16_t*, const std::uint32_t*,
               const std::uint64_t*>
      data;
  std::int64_t rows, columns, row_stride, column_stride;
  bool is_categorical;
};

struct FeatureSet {
  std::vector<Matrix> matrices;
  std::vector<std::int64_t> places;  ///< As for ccc::concatenate.
};

using ClusterCounts = std::optional<std::variant<int, std::vector<int>>>;

struct Job {
  FeatureSet x;
  std::optional<FeatureSet> y;
  ClusterCounts k;
  std::optional<std::int64_t> permutations;
  std::uint64_t seed;
};

/// The caller's arrays. All but `values` may be null.
struct DenseOutputs {
  double* values;
  double* p_values;
  double* q_values;
  std::int32_t* details;  ///< Three for each pair.
  double* diagonal;
  std::int16_t* labels;  ///< By k, then feature of x and of y, then object.
};

struct Criteria {
  std::optional<double> min, fdr;
  std::optional<std::int64_t> neighbors, top;
};

/// Laid out as the record type in _frames.py.
struct SelectedPair {
  std::int64_t x, y;
  double ccc, p, q;
  std::int64_t n, k_x, k_y;
};

struct Explanation {
  double coefficient;
  int k_x, k_y;
  std::vector<double> x_cuts, y_cuts;
};

void start();
void stop();
std::map<std::string, std::string> info();
std::vector<int> cluster_counts(const ClusterCounts& k, std::int64_t objects);
void dense(const Job& job, const DenseOutputs& out, Control& control);
std::vector<SelectedPair> select(const Job& job, const Criteria& criteria, Control& control);
Explanation explain(const std::vector<double>& x, const std::vector<double>& y,
                    const std::vector<std::int64_t>& categorical, const ClusterCounts& k);
double adjusted_rand_index(const std::int64_t* a, const std::int64_t* b, std::size_t objects);

}  // namespace engine
