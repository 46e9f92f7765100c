// Shares a call's memory budget out. The same plan sizes the buffers and answers ccc::memory_needed.
#pragma once

#include <ccc/counting/adjusted/pair_by_pair.hpp>
#include <ccc/counting/combine.hpp>
#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/compiled.hpp>
#include <ccc/significance/closed_form/tester.hpp>
#include <ccc/significance/differences/tester.hpp>
#include <ccc/significance/draws/plan.hpp>
#include <ccc/significance/shapes/tester.hpp>

namespace ccc::detail {

template <class Memory>
CCC_RARE JobSize size_of(const PairSet<Memory>& pairs) {
  const HostGrid& grid = pairs.grid()->host;
  const auto cells_of = [&](const FeatureSet<Memory>& set) {
    return set.starts.size() + (pairs.is_grouped() ? set.size() * fixed_cells : 0);
  };
  std::int32_t columns = 0;
  std::int32_t table_cuts = 0;
  for (const PairSet<Memory>& group : pairs.by_group()) {
    columns = std::max(columns, group.x->adjustment().columns());
    if (!group.x->adjusted) break;
    for (const auto* set : {group.x.get(), group.y.get()}) {
      for (const TableClass& own : set->adjusted->classes) table_cuts = std::max(table_cuts, own.most_cuts);
    }
  }
  JobSize size{.pairs = pairs.size(),
               .features = pairs.x->size() + (pairs.x == pairs.y ? 0 : pairs.y->size()),
               .cells = cells_of(*pairs.x) + (pairs.x == pairs.y ? 0 : cells_of(*pairs.y)),
               .each = {.objects = pairs.x->objects,
                        .cells = std::max({pairs.x->widest(), pairs.y->widest(),
                                           pairs.is_grouped() ? std::max(grid.cells(), fixed_cells) : 0}),
                        .grid_cells = std::max(grid.cells(), pairs.is_grouped() ? fixed_cells : 0),
                        .partitions = std::ssize(grid.k()),
                        .clusters = grid.clusters(),
                        .groups = std::ssize(pairs.x->groups),
                        .has_gaps = pairs.has_gaps(),
                        .has_sparse = pairs.x->has_sparse || pairs.y->has_sparse,
                        .columns = columns,
                        .table_cuts = table_cuts,
                        .fitter_doubles = Fitter::scratch_doubles(pairs.x->adjustment().design, pairs.has_gaps())},
               .feature_bytes = pairs.feature_bytes(),
               .is_listed = pairs.listed != nullptr,
               .comparing_bytes = pairs.differences ? comparing_bytes(pairs) : 0,
               .is_adjusted = pairs.x->adjusted != nullptr,
               .has_two_routes = pairs.has_two_routes(),
               .test = pairs.test};
  size.shapes = shape_size(pairs, size.each);
  return size;
}

/// What a call wants of each pair, and what it holds beside the blocks.
struct Request {
  Wanted wanted{};
  bool keeps_negatives = false;
  bool skips_coefficients = false;  ///< They are all 0 then.
  /// The methods that need memory. A selection has them test only some pairs, and wants no p-values in its blocks.
  bool with_closed_form = false;
  PermutationOptions permutations{};
  bool is_direct = false;    ///< Kernels write straight into the caller's Views.
  bool is_for_host = false;  ///< Blocks end up on the host.
  Footprint state{};
  std::size_t pair_bytes = 0;  ///< What it holds in the space for each pair of a block.

  static Request for_p_values(const PermutationOptions& options) {
    check_permutations(options);
    return {.wanted = {.with_p_values = true}, .with_closed_form = !options.is_drawn(), .permutations = options};
  }

  [[nodiscard]] bool is_tested() const { return wanted.with_evidence || wanted.with_p_values; }
};

struct Plan {
  Request request;
  std::int64_t block_pairs = 1;
  std::size_t workspace_bytes = 0;
  TestPlan tests{};
  ClosedFormPlan closed_form{};
  ShapePlan shapes{};
  Footprint blocks{};
  Footprint nulls{};
  Footprint least{};
  Room room{};
};

template <class Exec>
CCC_RARE Plan share_out(const Exec& exec, const JobSize& job, const Request& request, const Footprint& spare) {
  constexpr Tuning tuned = tuning<Exec>;
  const PairSize& each = job.each;
  Plan plan{.request = request};
  Shares<Exec> share{.spare = spare};
  const std::int64_t kept_groups = job.comparing_bytes > 0 ? each.groups : 1;
  Footprint per_pair{(request.is_direct ? 0 : request.wanted.bytes()) + (job.is_listed ? sizeof(ListedPair) : 0) +
                         (each.groups > 0 ? group_bytes(kept_groups) : 0) +
                         (job.comparing_bytes > 0 ? sizeof(std::int32_t) : 0) + request.pair_bytes,
                     request.is_for_host && !on_host<Exec> ? 2 * request.wanted.bytes() : 0};
  std::int64_t block = per_pair.space == 0 ? 8 * tuned.block_pairs : tuned.block_pairs;
  if (!on_host<Exec> && per_pair.space != 0 && per_pair.host == 0) block *= device_block_growth;
  block /= divide_up(kept_groups, groups_in_a_full_block);
  if (request.with_closed_form && each.groups == 0 && job.test != Test::shapes) {
    plan.closed_form = plan_closed_form(exec, job, share);
    if (job.has_two_routes) share.taken = share.taken * 2;
  }
  if (request.with_closed_form) share(1, {job.comparing_bytes, 0}, 1);
  if (request.with_closed_form && job.test != Test::coefficient) {
    ShapeSize& size = plan.shapes.size = job.shapes;
    if (on_host<Exec> && each.objects < least_objects_to_keep_products) size.products = 1;
    share(1, size.held, 1);
    const Footprint scoring{sizeof(double) * size.scoring_doubles, 0};
    plan.shapes.for_scoring =
        scoring * (share(8, scoring, scratch_threads(exec, size.scored, size.scoring_doubles)) - 1);
    plan.shapes.threads =
        share(16, {sizeof(double) * size.pair_doubles, 0}, scratch_threads(exec, job.pairs, size.pair_doubles));
    per_pair.space += size.pair_bytes + sizeof(float) * size.products;
  }
  if (request.permutations.is_drawn()) {
    plan.tests = plan_tests(exec, job, request.permutations, share);
    per_pair = per_pair + plan.tests.size.pair_bytes() + Footprint{job.is_adjusted ? sizeof(double) : 0, 0};
    block = tuned.tested_block_pairs;
  }
  plan.nulls = std::exchange(share.taken, {});
  plan.block_pairs = share(4, per_pair, std::min(block, job.pairs));
  share(1, Footprint{sizeof(std::int32_t), sizeof(std::int32_t)} * job.features, 1);  // a block's lists of features
  plan.blocks = std::exchange(share.taken, {});
  const std::int64_t least_workspace =
      std::max(4 * least_slice(each.objects, each.cells, each.grid_cells, each.has_gaps, each.has_sparse).words(),
               each.columns == 0 ? 0 : 8 * table_pair_doubles(each.table_cuts, each.table_cuts));
  const auto workspace = static_cast<std::int64_t>(tuned.workspace_bytes) * (on_host<Exec> ? exec.concurrency() : 1);
  plan.workspace_bytes = share(4, {1, 0}, least_workspace + workspace, least_workspace);
  return plan;
}

template <class Exec>
CCC_RARE Plan make_plan(const Exec& exec, const JobSize& job, const Request& request, const Policy& policy) {
  const Footprint held{job.feature_bytes, 0};
  const auto total = [&](const Plan& plan) {
    return held + request.state + plan.blocks + Footprint{plan.workspace_bytes, 0} + plan.nulls;
  };
  const Footprint least = total(share_out(exec, job, request, {}));
  const Footprint spare = spare_after<Exec>(policy, least, held);
  Plan plan = share_out(exec, job, request, spare);
  const Footprint used = placed<Exec>(total(plan));
  plan.least = least;
  plan.room.budget = placed<Exec>(least) + spare;
  plan.room.spare = {plan.room.budget.space - used.space, plan.room.budget.host - used.host};
  return plan;
}
CCC_COMPILED(make_plan);

}  // namespace ccc::detail
