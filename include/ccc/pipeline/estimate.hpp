// A job's memory, from the plans that would run it.
#pragma once

#include <ccc/features/adjust.hpp>
#include <ccc/pipeline/search.hpp>
#include <ccc/types/memory.hpp>

namespace ccc::detail {

/// Pairs of dense, complete numeric features use less than the workspace that a plan allows.
template <class Exec>
std::size_t counting_bytes(const Exec& exec, const Job& job, const HostGrid& grid, const Plan& plan) {
  const auto limit = static_cast<std::int64_t>(plan.workspace_bytes);
  if ((job.selection && (!bounds_of(*job.selection).empty() || plan.shapes.size.pair_bytes > 0)) ||
      job.categories > 0 || job.has_missing || job.entries || job.groups > 0 || job.adjusted_by || !grid.is_fixed() ||
      job.objects > FixedTable<FixedScratch>::max_objects)
    return limit;
  const auto side = [&](std::int64_t features) {
    return SideTraits{.size = static_cast<std::int32_t>(features),
                      .cells = grid.cells(),
                      .partitions = static_cast<std::int32_t>(grid.k().size()),
                      .clusters = grid.clusters(),
                      .distinct_cuts = grid.cells() - 1.0};
  };
  const std::int64_t columns = job.against.value_or(job.features);
  return most_workspace(exec,
                        {.x = side(job.features),
                         .y = side(columns),
                         .items = job.features * columns,
                         .objects = static_cast<std::int32_t>(job.objects),
                         .grid = &grid,
                         .k = grid.k(),
                         .is_numeric = true},
                        limit);
}

struct AdjustingNeed {
  Footprint held{};
  Footprint scratch{};  ///< At most, and
  Footprint least{};    ///< with the least of it.
};

/// Beside the plain features. By tables it allows for all cuts and partitions to be distinct.
template <class Exec>
AdjustingNeed adjusting_need(const Exec& exec, const Job& job, std::int64_t features, const HostGrid& grid,
                             const Footprint& values, const Policy& policy) {
  if (!job.adjusted_by) return {};
  require(job.covariate_columns >= 0 && job.covariate_columns <= job.objects, "covariates have from 0 to ", job.objects,
          " columns, not ", job.covariate_columns);
  const std::int64_t columns = 1 + job.covariate_columns;
  const auto design_bytes = [&](std::int64_t count) {
    const std::int64_t whitener = count * (std::min<std::int64_t>(count, max_design_columns) + 5);
    return job.objects * (8 + sizeof(DesignRow) + sizeof(DesignEntry) * std::min<std::int64_t>(columns + 1, 64)) +
           8 * whitener + sizeof(DesignRow);
  };
  const Footprint finer{design_bytes(4 * columns), 0};
  AdjustingNeed need{
      .held = {design_bytes(columns) + 2 * sizeof(float) * features, 0}, .scratch = finer, .least = finer};
  const auto add_threads = [&](std::int64_t items, std::int64_t doubles) {
    doubles += job.has_missing ? job.objects + columns * (columns + 1) + 1 : 0;
    need.scratch.space += sizeof(double) * doubles * scratch_threads(exec, items, doubles);
    need.least.space += sizeof(double) * doubles;
  };
  if (job.adjusted_by != AdjustBy::ranks) {
    const std::int64_t cells = std::max<std::int64_t>(grid.cells(), job.categories);
    const std::int64_t partitions = std::ssize(grid.k());
    const TablesSize size{features,
                          job.objects,
                          features * cells,
                          features * partitions,
                          features * (cells + grid.clusters() + partitions),
                          columns,
                          job.has_missing};
    need.held.space += size.bytes();
    need.scratch = need.scratch + size.scratch(), need.least = need.least + size.scratch();
    add_threads(size.partitions, WriteCutSums::scratch_for(columns, 4 * columns) + cells * (cells + 2));
  }
  if (job.adjusted_by == AdjustBy::tables) return need;
  // A smooth feature has few zeros.
  const std::int64_t ranked = job.entries && job.adjusted_by == AdjustBy::automatic
                                  ? std::min(features, 2 * *job.entries / job.objects)
                                  : features;
  const Footprint kept{values.space == 0 ? 0 : sizeof(double) * ranked * job.objects, 0};
  const Footprint set = Footprint{feature_set_bytes(ranked, job.objects, grid), 0} + kept;
  const Footprint residuals{sizeof(float) * ranked * (job.objects + 1), 0};
  const RankingPlan ranking = plan_ranking(exec, ranked, job.objects, grid, policy, kept);
  add_threads(ranked, WriteResiduals::scratch_for(job.objects, job.objects, columns, 4 * columns));
  return {.held = need.held + set + Footprint{sizeof(FeatureInfo) * (features - ranked), 0},
          .scratch = need.scratch + residuals + ranking.scratch,
          .least = need.least + residuals + Footprint{ranking.least.space - set.space, ranking.least.host}};
}

/// It allows for all features to be smooth, or of a sparse job as many as have entries for half of the objects.
inline ShapeSize estimate_shapes(const Job& job, std::int64_t features, const PairSize& each) {
  const std::int64_t dense = job.entries ? std::min(features, 2 * *job.entries / job.objects) : features;
  const std::int64_t lines = features * std::clamp<std::int64_t>(job.categories, 1, most_classes);
  const ScoredSize scored{
      features + (job.against ? 1 : 0), lines, dense, dense, (job.categories > 0 ? lines : dense) * job.objects,
      job.entries.value_or(0)};
  const std::int64_t columns = job.adjusted_by ? 1 + job.covariate_columns : 1;
  ShapeSize size = shape_size(scored.bytes(columns), most_stored, each, job.adjusted_by ? job.objects : 0, columns, 0);
  size.scored = lines;
  return size;
}

template <class Exec>
MemoryNeed estimate_memory(const Exec& exec, const Job& job, const Policy& policy) {
  const std::int64_t others = job.against.value_or(0);
  const HostGrid grid(job.k, job.objects);
  require(job.categories >= 0 && job.categories <= job.objects, "a feature has from 0 to ", job.objects,
          " categories, not ", job.categories);
  constexpr std::int64_t max_entries = std::int64_t{1} << 56;
  require(job.entries.value_or(0) >= 0 && job.entries.value_or(0) <= max_entries, "a sparse job has from 0 to ",
          max_entries, " entries, not ", job.entries.value_or(0));
  const std::int64_t features = job.features + others;
  const std::int64_t pairs = job.against ? job.features * others : choose_two(job.features);
  const std::int64_t indices = job.entries.value_or(features * job.objects);
  const bool keeps_values = job.selection && (job.selection->min_pearson || job.selection->max_pearson);
  const std::size_t value_bytes = keeps_values ? sizeof(double) * indices : 0;
  const Footprint values{value_bytes, 0};
  // A categorical feature may have no category at all, if every value is missing.
  const std::int64_t category_starts = job.categories > 0 || job.has_missing ? features * (job.categories + 1) : 0;
  const Footprint ranked = Footprint{feature_set_bytes(features, job.objects, grid, job.entries), 0} + values;
  require(job.groups >= 0 && job.groups <= job.objects / 3, job.objects, " objects make from 0 to ", job.objects / 3,
          " groups, not ", job.groups);
  const std::size_t in_groups =
      job.groups == 0 ? 0
                      : value_bytes + job.groups * group_set_bytes(features, divide_up(job.objects, job.groups),
                                                                   job.objects, job.k, job.entries);
  const AdjustingNeed adjusting = adjusting_need(exec, job, features, grid, values, policy);
  const Footprint held = ranked + adjusting.held + Footprint{sizeof(std::int32_t) * category_starts + in_groups, 0};
  const std::int64_t columns =
      job.adjusted_by.value_or(AdjustBy::ranks) == AdjustBy::ranks ? 0 : 1 + job.covariate_columns;
  JobSize size{.pairs = pairs,
               .features = features,
               .cells = features * (grid.cells() + 1) + category_starts,
               .each = {.objects = job.objects,
                        .cells = std::max<std::int64_t>(grid.cells(), job.categories),
                        .grid_cells = grid.cells(),
                        .partitions = std::ssize(grid.k()),
                        .clusters = grid.clusters(),
                        .groups = job.groups,
                        .has_gaps = job.has_missing,
                        .has_sparse = job.entries.has_value(),
                        .columns = columns,
                        .table_cuts = columns == 0 ? 0 : std::max<std::int64_t>(grid.cells(), job.categories),
                        .fitter_doubles = job.has_missing && columns > 0 ? job.objects + columns * (columns + 1) : 0},
               .feature_bytes = held.space,
               .is_listed = false,
               .is_adjusted = job.adjusted_by.has_value(),
               .has_two_routes = job.adjusted_by == AdjustBy::automatic};

  if (job.selection && job.groups == 0 && !job.selection->p_values.value_or(PermutationOptions{}).is_drawn())
    size.test = job.selection->test;
  if (size.test != Test::coefficient) size.shapes = estimate_shapes(job, features, size.each);
  const bool is_tested = job.permutations != 0 || job.with_evidence;
  Request request = is_tested && !job.selection ? Request::for_p_values({job.permutations}) : Request{};
  request.wanted.is_float = job.is_float && !is_tested;
  request.wanted.with_details = job.with_details;
  request.wanted.with_draws = request.permutations.is_sequential();
  request.is_for_host = true;
  if (job.selection)
    request = selection_request(settled(*job.selection, job.groups == 0), size, job.features,
                                indices * (size.has_two_routes ? 2 : 1));
  const Plan plan = make_plan(exec, size, request, policy);
  const Footprint counting{counting_bytes(exec, job, grid, plan), 0};
  const Footprint selection =
      job.selection ? request.state + survivor_bytes() * survivor_capacity<Exec>(plan.room.spare, plan.block_pairs)
                    : Footprint{};

  Footprint scratch;
  Footprint least;
  if (job.entries) {
    const auto sparse_plan = [&](const auto& space, const Policy& own) {
      return plan_sparse(space, features, job.objects, indices, std::min(indices, job.objects), grid, own,
                         keeps_values);
    };
    const SparsePlan ranking = sparse_plan(exec, policy);
    scratch = ranking.scratch;
    least = ranking.least;
    if constexpr (!on_host<Exec>) {
      // A matrix on the host is copied to the device if it fits, and is else ranked where it is.
      scratch.space += 2 * sizeof(double) * indices;
      const SparsePlan on_the_host = sparse_plan(HostExec{}, host_policy(policy));
      scratch.host = placed<HostExec>(ranked + on_the_host.scratch).host;
      least.host = placed<HostExec>(on_the_host.least).host;
    }
  } else {
    const RankingPlan ranking = plan_ranking(exec, features, job.objects, grid, policy, values);
    scratch = ranking.scratch;
    least = ranking.least;
  }

  if (job.groups > 0) {
    const Footprint codes{sizeof(std::int32_t) * indices, 0};
    scratch = scratch + codes + Footprint{in_groups, 0};
    least = least + codes + Footprint{in_groups, 0};
  }

  scratch = scratch + adjusting.held + adjusting.scratch;
  least = least + adjusting.held + adjusting.least;

  const auto bytes = [](const Footprint& footprint) {
    return MemoryBytes{.device = placed<Exec>(footprint).space, .host = placed<Exec>(footprint).host};
  };
  const auto most = [&](const Footprint& a, const Footprint& b) {
    return MemoryBytes{.device = std::max(bytes(a).device, bytes(b).device),
                       .host = std::max(bytes(a).host, bytes(b).host)};
  };
  return {.features = bytes(held),
          .partitioning = bytes(scratch),
          .blocks = bytes(plan.blocks),
          .counting = bytes(counting),
          .nulls = bytes(plan.nulls),
          .selection = bytes(selection),
          .peak = most(ranked + scratch, held + plan.blocks + counting + plan.nulls + selection),
          .least = most(least, plan.least)};
}
CCC_COMPILED(estimate_memory);

}  // namespace ccc::detail
