// What the pairs of a batch are like: all that a counting path goes by.
#pragma once

#include <ccc/math/grid.hpp>

#include <span>

namespace ccc::detail {

/// The rows, or the columns.
struct SideTraits {
  std::int32_t size = 0;
  std::int32_t cells = 0;       ///< The most.
  std::int32_t partitions = 1;  ///< Likewise.
  std::int32_t clusters = 0;    ///< Likewise, of all partitions.
  double distinct_cuts = 0;     ///< The mean.
  double distinct_clusters = 0;
  double walked = 0;  ///< The mean of the objects outside a feature's largest cell.
  bool has_sparse = false;
};

struct TableBatch;

struct PairTraits {
  SideTraits x{};
  SideTraits y{};
  std::int64_t items = 0;
  std::int32_t objects = 0;
  const HostGrid* grid = nullptr;
  std::span<const int> k{};  ///< That the pairs may use. Empty if no feature is numeric.
  bool is_numeric = false;
  bool is_listed = false;
  bool has_gaps = false;  ///< Features may lack different objects.
  bool is_complete = true;
  const TableBatch* tables = nullptr;  ///< By the method of tables, whose paths need little else.

  /// Numeric features that all have the same objects.
  [[nodiscard]] bool is_regular() const { return is_numeric && !has_gaps; }
  [[nodiscard]] bool has_sparse() const { return x.has_sparse || y.has_sparse; }
  /// Pairs of partitions.
  [[nodiscard]] double candidates() const { return 1.0 * x.partitions * y.partitions; }
  [[nodiscard]] double entries() const { return (x.cells + 1.0) * (y.cells + 1.0); }

  /// Of one pair, on a path that gains nothing from ties.
  [[nodiscard]] double nanoseconds(const PairCosts& costs) const {
    return costs.pair + costs.object * objects + costs.entry * entries() + costs.term * x.clusters * y.clusters;
  }

  /// On one that does, and counts so many objects for each cut of y.
  [[nodiscard]] double nanoseconds(const PairCosts& costs, double counted) const {
    return costs.pair + (costs.object * counted + costs.entry * x.distinct_cuts) * y.distinct_cuts +
           costs.term * x.distinct_clusters * y.distinct_clusters;
  }
};

}  // namespace ccc::detail
