// A job before it has data, and the memory that it will need.
#pragma once

#include <ccc/types/adjustment.hpp>
#include <ccc/types/selection.hpp>

#include <cstddef>

namespace ccc {

/// A job by its shape: partitioning, and then one call over all its pairs.
struct Job {
  std::int64_t features = 0;
  std::int64_t objects = 0;
  std::optional<std::int64_t> against{};  ///< The features of a second set.
  ClusterCounts k{};
  std::int64_t categories = 0;  ///< Of the widest categorical feature.
  bool has_missing = false;
  std::optional<Selection> selection{};  ///< For `select`. Otherwise results go to host memory or to a sink.
  std::int64_t permutations = 0;         ///< Without a selection, which has its own.
  bool is_float = false;
  bool with_details = false;
  std::optional<std::int64_t> entries{};  ///< Of both sets together, if they are sparse.
  bool with_evidence = false;             ///< Or closed-form p-values, without a selection.
  std::int64_t groups = 0;                ///< Of about one size, for `grouped`.
  std::optional<AdjustBy> adjusted_by{};
  std::int64_t covariate_columns = 0;  ///< One for each category, and for each piece of a number.
};

/// On a CPU `device` is 0.
struct MemoryBytes {
  std::size_t device = 0;
  std::size_t host = 0;
};

/// Upper bounds, without the caller's own Views and the runtime's fixed cost.
struct MemoryNeed {
  MemoryBytes features;      ///< Held throughout.
  MemoryBytes partitioning;  ///< Freed before the rest is allocated.
  MemoryBytes blocks;
  MemoryBytes counting;
  MemoryBytes nulls;      ///< Their draws, or their moments for the closed form.
  MemoryBytes selection;  ///< Without pairs whose number depends on the data: those past `min`, `fdr` or a bound.
  MemoryBytes peak;       ///< Under the policy's budget.
  MemoryBytes least;      ///< The smallest budget under which the job runs.
};

}  // namespace ccc
