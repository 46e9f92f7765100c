// A job's memory, from the plans that would run it.
#pragma once

#include <ccc/counting/paths.hpp>
#include <ccc/features/ranking.hpp>
#include <ccc/pipeline/plan.hpp>
#include <ccc/selection/need.hpp>
#include <ccc/types/memory.hpp>

namespace ccc::detail {

/// Pairs of complete numeric features use less than the workspace that a plan allows.
template <class Exec>
std::size_t counting_bytes(const Exec& exec, const Job& job, const HostGrid& grid, const Plan& plan) {
  const auto limit = static_cast<std::int64_t>(plan.workspace_bytes);
  if (job.categories > 0 || job.has_missing || !grid.is_fixed() ||
      job.objects > FixedGridPairs<FixedScratch>::max_objects) {
    return limit;
  }
  if constexpr (on_host<Exec>) {
    const simd::TileLayout tile(simd::lanes_of(simd::widest()), static_cast<std::int32_t>(job.objects), grid.cells(),
                                std::ssize(grid.k()), limit / exec.concurrency());
    return std::min(limit, tile.bytes * exec.concurrency());
  } else {
    const std::int64_t columns = plan.drawing.null_values > 0 ? max_features : job.against.value_or(job.features);
    return tensor::largest_panel(job.features, columns, job.objects, grid.k(), limit).bytes();
  }
}

template <class Exec>
MemoryNeed estimate_memory(const Exec& exec, const Job& job, const Policy& policy) {
  const std::int64_t others = job.against.value_or(0);
  const HostGrid grid(job.k, job.objects);
  require(job.categories >= 0 && job.categories <= job.objects, "a feature has from 0 to ", job.objects,
          " categories, not ", job.categories);
  const std::int64_t features = job.features + others;
  const std::int64_t pairs = job.against ? job.features * others : choose_two(job.features);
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
  const JobSize shape{.pairs = pairs,
                      .features = features,
                      .objects = job.objects,
                      .cells = std::max<std::int64_t>(grid.cells(), job.categories),
                      .grid_cells = grid.cells(),
                      .partitions = std::ssize(grid.k()),
                      .feature_bytes = held.space,
                      .has_gaps = job.has_missing,
                      .is_listed = false};
  const Plan plan = make_plan(exec, shape, request, policy);
  const RankingPlan ranking = plan_ranking(exec, features, job.objects, grid, policy);
  const Footprint counting{counting_bytes(exec, job, grid, plan), 0};
  const Footprint selection =
      job.selection ? request.state + candidate_bytes * candidate_capacity<Exec>(plan.room.spare, plan.block_pairs)
                    : Footprint{};

  const auto bytes = [](const Footprint& footprint) {
    const Footprint own = placed<Exec>(footprint);
    return MemoryBytes{own.space, own.host};
  };
  const auto most = [&](const Footprint& a, const Footprint& b) {
    return MemoryBytes{std::max(bytes(a).device, bytes(b).device), std::max(bytes(a).host, bytes(b).host)};
  };
  return {.features = bytes(held),
          .partitioning = bytes(ranking.scratch),
          .blocks = bytes(plan.blocks),
          .counting = bytes(counting),
          .nulls = bytes(plan.nulls),
          .selection = bytes(selection),
          .peak = most(Footprint{feature_set_bytes(features, job.objects, grid), 0} + ranking.scratch, held + plan.blocks + counting + plan.nulls + selection),
          .least = most(ranking.least, plan.least)};
}
CCC_COMPILED(estimate_memory);

}  // namespace ccc::detail
