// The library behind plain types. Everything here runs on the thread that called start().
#pragma once

#include "provenance.hpp"
#include "rows.hpp"

#include <ccc/types/explanation.hpp>

#include <map>
#include <memory>

namespace engine {

void start(std::optional<int> threads = {});
void stop();

/// Lets the threads go before a fork. The next call, in the parent or the child, starts new ones.
void prepare_fork();
/// Whether that is enough: a GPU does not survive a fork.
bool survives_fork();

/// Has the keys version, kokkos, back_end, device and counting.
std::map<std::string, std::string> info();

ccc::Explanation<double, double> explain(const std::vector<double>& x, const std::vector<double>& y,
                                         const ccc::Options& options);
double adjusted_rand_index(std::span<const std::int64_t> a, std::span<const std::int64_t> b);

/// The caller's arrays. All but `values` may be null.
struct DenseOutputs {
  double* values = nullptr;
  double* p_values = nullptr;
  ccc::PairDetails* details = nullptr;
  std::int16_t* labels = nullptr;  ///< By k, then feature of x and of y, then object.
};

struct FeatureCounts {
  std::int64_t constant = 0;
  std::int64_t incomplete = 0;
};

class Sets;

/// A study with its features partitioned and adjusted. The study and the front must outlive it.
class Analysis {
 public:
  Analysis(const Study& study, const Front& front);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  [[nodiscard]] FeatureCounts counts(bool of_y) const;
  [[nodiscard]] Provenance provenance() const;
  /// Whether a pair's coefficient is that of its residuals.
  [[nodiscard]] bool has_residuals(ccc::PairIndex pair) const;
  /// A feature's values as the job took them, or its residuals. They need the column "pearson".
  [[nodiscard]] std::vector<double> values(bool of_y, std::int64_t feature, bool are_residuals) const;

  /// A table with the job's columns and no rows.
  [[nodiscard]] Rows header() const;

  /// Every row at once.
  [[nodiscard]] Rows all_rows() const;
  /// The selected rows, strongest first, some at a time. Only rank 0 gets any.
  void select(const std::function<void(const Rows&)>& sink) const;
  /// All ranks' counts, which the q-values of `stream` need.
  [[nodiscard]] ccc::PValueCounts count_tests() const;
  /// This rank's part of all rows, in order. Without `tests` the q-values are missing.
  void stream(const ccc::PValueCounts* tests, const std::function<void(const Rows&)>& sink) const;
  /// This rank's part of the bare coefficients: condensed, or row by row of the whole matrix.
  void stream_matrix(bool is_condensed, const std::function<void(const ccc::ResultBlock&)>& sink) const;

  void write(const DenseOutputs& out) const;
  /// Row by row, and with its diagonal if it is square.
  void write_matrix(double* out) const;

 private:
  const Study& study_;
  const Front& front_;
  std::unique_ptr<Sets> sets_;
};

/// Refuses, before any work, a table of all pairs that cannot fit in memory.
void check_room_for_rows(const Study& study, const Front& front);

}  // namespace engine
