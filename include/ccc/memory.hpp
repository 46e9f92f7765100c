// The memory that a job needs, known before any of it is allocated.
#pragma once

#include <ccc/features/ranking.hpp>
#include <ccc/selection/selector.hpp>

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
  MemoryBytes nulls;
  MemoryBytes selection;  ///< Without pairs whose number depends on the data: those past `min` or `fdr`.
  MemoryBytes peak;       ///< Under the policy's budget.
  MemoryBytes least;      ///< The smallest budget under which the job runs.
};

namespace detail {

/// Pairs of complete numeric features use less than the workspace that a plan allows.
template <class Exec>
std::size_t counting_bytes(const Exec& exec, const Job& job, const HostGrid& grid, const Plan& plan) {
  const auto limit = static_cast<std::int64_t>(plan.workspace_bytes);
  if (job.categories > 0 || job.has_missing || !grid.is_fixed() ||
      job.objects > FixedGridPairs<FixedScratch>::max_objects) {
    return limit;
  }
  if constexpr (on_host<Exec>) {
    const simd::TileLayout tile(simd::lanes_of(default_counting(exec)), static_cast<std::int32_t>(job.objects),
                                grid.cells(), std::ssize(grid.k()), limit / exec.concurrency());
    return std::min(limit, tile.bytes * exec.concurrency());
  } else {
    const std::int64_t columns = plan.null_values > 0 ? max_features : job.against.value_or(job.features);
    return tensor::largest_panel(job.features, columns, job.objects, grid.k(), limit).bytes();
  }
}

}  // namespace detail

/// Throws `OverBudget` if the job cannot fit the policy's budget.
template <detail::ExecutionSpace Exec>
MemoryNeed memory_needed(const Exec& exec, const Job& job, const Policy& policy = {}) {
  using namespace detail;
  require_kokkos();
  const std::int64_t others = job.against.value_or(0);
  require(std::min(job.features, others) >= 0 && std::max(job.features, others) <= max_features, "a set has from 0 to ",
          max_features, " features");
  require(job.objects <= max_objects, job.objects, " objects are past the limit of ", max_objects);
  const HostGrid grid(job.k, job.objects);
  require(job.categories >= 0 && job.categories <= job.objects, "a feature has from 0 to ", job.objects,
          " categories, not ", job.categories);
  const std::int64_t features = job.features + others;
  const std::int64_t pairs = job.against ? job.features * others : pair_count(job.features);
  // A categorical feature may have no category at all, if every value is missing.
  const std::int64_t category_starts = job.categories > 0 || job.has_missing ? features * (job.categories + 1) : 0;
  const Footprint held{feature_set_bytes(features, job.objects, grid, category_starts), 0};

  Request request{.is_float = job.is_float && job.permutations == 0,
                  .with_details = job.with_details,
                  .permutations = {job.permutations},
                  .is_for_host = true};
  if (job.selection) {
    check_selection(*job.selection);
    request = Request{.permutations = job.selection->p_values.value_or(PermutationOptions{}),
                      .state = selection_need<Exec>(*job.selection, job.features, pairs).state};
  } else if (job.permutations != 0) {
    check_permutations(job.permutations);
  }
  const JobShape shape{pairs,        features,
                       job.objects,  std::max<std::int64_t>(grid.cells(), job.categories),
                       grid.cells(), std::ssize(grid.k()),
                       held.space,   job.has_missing,
                       false};
  const Plan plan = make_plan(exec, shape, request, policy);
  const RankingPlan ranking = plan_ranking(exec, features, job.objects, grid, policy);
  const Footprint counting{counting_bytes(exec, job, grid, plan), 0};
  const Footprint selection =
      job.selection ? request.state + candidate_bytes * candidate_capacity<Exec>(plan) : Footprint{};

  const auto bytes = [](const Footprint& footprint) {
    const Footprint own = placed<Exec>(footprint);
    return MemoryBytes{own.space, own.host};
  };
  const auto most = [&](const Footprint& a, const Footprint& b) {
    return MemoryBytes{std::max(bytes(a).device, bytes(b).device), std::max(bytes(a).host, bytes(b).host)};
  };
  return {bytes(held),
          bytes(ranking.scratch),
          bytes(plan.blocks),
          bytes(counting),
          bytes(plan.nulls),
          bytes(selection),
          most(held + ranking.scratch, held + plan.blocks + counting + plan.nulls + selection),
          most(ranking.least, plan.least)};
}

}  // namespace ccc
