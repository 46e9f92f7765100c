// Shares a call's memory budget out. The same plan sizes the buffers and answers ccc::memory_needed.
#pragma once

#include <ccc/counting/combine.hpp>
#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/compiled.hpp>
#include <ccc/significance/plan.hpp>

namespace ccc::detail {

struct JobSize {
  std::int64_t pairs;
  std::int64_t features;
  std::int64_t cells;  ///< Of all features, or more.
  TestSize each;       ///< With 0 groups where there are none.
  std::size_t feature_bytes;
  bool is_listed;
};

template <class Memory>
CCC_RARE JobSize size_of(const PairSet<Memory>& pairs) {
  const HostGrid& grid = pairs.grid()->host;
  const auto cells_of = [&](const FeatureSet<Memory>& set) {
    return set.starts.size() + (pairs.is_grouped() ? set.size() * fixed_cells : 0);
  };
  return {.pairs = pairs.size(),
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
                   .has_sparse = pairs.x->has_sparse || pairs.y->has_sparse},
          .feature_bytes = pairs.feature_bytes(),
          .is_listed = pairs.listed != nullptr};
}

/// What a call wants of each pair, and what it holds beside the blocks.
struct Request {
  bool is_float = false;  ///< Without permutations only: p-values compare doubles.
  bool with_details = false;
  bool keeps_negatives = false;
  PermutationOptions permutations{};  ///< None by default.
  bool is_direct = false;             ///< Kernels write straight into the caller's Views.
  bool is_for_host = false;           ///< Blocks end up on the host.
  Footprint state{};
  std::size_t more_per_pair = 0;

  [[nodiscard]] bool has_p_values() const { return permutations.permutations != 0; }
  [[nodiscard]] Wanted wanted() const {
    return {.is_float = is_float, .with_p_values = has_p_values(), .with_details = with_details};
  }
};

struct Plan {
  Request request;
  std::int64_t block_pairs = 1;
  std::size_t workspace_bytes = 0;
  TestPlan tests{};
  Footprint blocks{};
  Footprint nulls{};
  Footprint least{};
  Room room{};
};

/// Gives each part of a plan its least need, and a share of what is spare.
template <class Exec>
struct Shares {
  Footprint spare{};
  Footprint taken{};

  /// Returns how many units a part gets, from `least` up to `most`.
  CCC_RARE std::int64_t operator()(std::size_t parts, const Footprint& each, std::int64_t most,
                                   std::int64_t least = 1) {
    const std::int64_t units =
        least + units_within<Exec>({spare.space / parts, spare.host / parts}, each, most - least);
    taken = taken + each * units;
    return units;
  }
};

/// The memory for p-values, but for what each pair of a block takes.
template <class Exec>
CCC_RARE TestPlan plan_tests(const Exec& exec, const JobSize& job, const PermutationOptions& options,
                             Shares<Exec>& share) {
  constexpr Tuning tuned = tuning<Exec>;
  TestPlan plan{.size = job.each};
  TestSize& size = plan.size;
  size.groups = std::max<std::int64_t>(size.groups, 1);
  const std::int64_t draws = options.most_draws();
  const std::int64_t values = std::min(job.pairs, std::int64_t{1} << 32) * draws;
  const std::int64_t threads = on_host<Exec> ? exec.concurrency() : 1;
  // Each feature's pattern, in two books while they are sorted.
  const Footprint per_feature{4, 2 * (24 + 4) + 16};
  const Footprint per_cell{0, (on_host<Exec> ? 2 : 3) * sizeof(std::int32_t)};
  share(1, (per_feature * job.features + per_cell * job.cells) * size.groups + Footprint{64, 0}, 1);

  plan.values = share(16, {size.value_bytes(), 0},
                      std::min(values, std::max(tuned.null_values, options.is_sequential() ? 0 : draws)));
  plan.shuffles = share(
      16, {size.shuffle_bytes(), 0},
      std::min<std::int64_t>(draws, std::max<std::int64_t>(64, threads * tuned.shuffle_bytes / size.shuffle_bytes())));
  plan.batch_nulls =
      share(32, TestSize::drawn_bytes * size.groups, std::min({job.pairs, plan.values, tuned.null_values / 16}));
  const std::int64_t records = std::min({2 * size.groups * plan.batch_nulls, most_records,
                                         (std::int64_t{1} << 30) / static_cast<std::int64_t>(size.record_bytes())});
  plan.records =
      share(32, {on_host<Exec> ? 0 : size.record_bytes(), 2 * size.record_bytes()}, records, 2 * size.groups);
  const std::int64_t walking_bytes =
      4 * (least_slice(size.objects, size.cells, 0, false, false).words() + size.objects + 32);
  plan.table_bytes =
      share(16, {1, 0}, std::max<std::int64_t>(threads * tuned.workspace_bytes, walking_bytes), walking_bytes);
  if (!options.is_sequential())
    plan.cached_values =
        share(16, {sizeof(double), on_host<Exec> ? 0 : 1},
              std::min<std::int64_t>(values + 64 * job.pairs / 4, null_cache_bytes / sizeof(double)), 0);
  if (!size.has_gaps) return plan;
  plan.pending_pairs = share(64, size.pending_bytes(), std::min(job.pairs, most_pending_pairs));
  const std::size_t slice_bytes = 4 * size.dropping_slice().words();
  plan.dropping_workers =
      share(64, {slice_bytes, 0},
            std::min<std::int64_t>({plan.pending_pairs, exec.concurrency(),
                                    static_cast<std::int64_t>(threads * tuned.workspace_bytes / slice_bytes)}));
  plan.book_bytes = share(64, {0, 1}, kept_pattern_bytes, 0);
  return plan;
}

template <class Exec>
CCC_RARE Plan share_out(const Exec& exec, const JobSize& job, const Request& request, const Footprint& spare) {
  constexpr Tuning tuned = tuning<Exec>;
  const TestSize& each = job.each;
  Plan plan{.request = request};
  Shares<Exec> share{.spare = spare};
  Footprint per_pair{(request.is_direct ? 0 : request.wanted().bytes()) + (job.is_listed ? sizeof(ListedPair) : 0) +
                         (each.groups > 0 ? group_bytes : 0) + request.more_per_pair,
                     request.is_for_host && !on_host<Exec> ? 2 * request.wanted().bytes() : 0};
  std::int64_t block = per_pair.space == 0 ? 8 * tuned.block_pairs : tuned.block_pairs;
  if (!on_host<Exec> && per_pair.space != 0 && per_pair.host == 0) block *= device_block_growth;
  if (request.has_p_values()) {
    plan.tests = plan_tests(exec, job, request.permutations, share);
    plan.nulls = std::exchange(share.taken, {});
    const TestSize& size = plan.tests.size;
    per_pair =
        per_pair +
        Footprint{size.test_bytes(), each.has_gaps ? 2 * size.groups * PatternBook::entry_bytes(each.cells) : 0} +
        size.null_bytes();
    block = tuned.tested_block_pairs;
  }
  plan.block_pairs = share(4, per_pair, std::min(block, job.pairs));
  share(1, Footprint{sizeof(std::int32_t), sizeof(std::int32_t)} * job.features, 1);  // a block's lists of features
  plan.blocks = std::exchange(share.taken, {});
  const std::int64_t least_workspace =
      4 * least_slice(each.objects, each.cells, each.grid_cells, each.has_gaps, each.has_sparse).words();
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
