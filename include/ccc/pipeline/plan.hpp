// Shares a call's memory budget out. The same plan sizes the buffers and answers ccc::memory_needed.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/pair_set.hpp>
#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/runtime/compiled.hpp>
#include <ccc/significance/null_plan.hpp>

namespace ccc::detail {

/// What a job's pairs are like.
struct JobSize {
  std::int64_t pairs;
  std::int64_t features;
  std::int64_t objects;
  std::int64_t cells;  ///< Of the widest feature.
  std::int64_t grid_cells;
  std::int64_t partitions;
  std::size_t feature_bytes;
  bool has_gaps;
  bool is_listed;
};

template <class Memory>
JobSize size_of(const PairSet<Memory>& pairs) {
  const HostGrid& grid = pairs.grid()->host;
  return {.pairs = pairs.size(),
          .features = pairs.x->size() + (pairs.x == pairs.y ? 0 : pairs.y->size()),
          .objects = pairs.x->objects,
          .cells = std::max(pairs.x->widest(), pairs.y->widest()),
          .grid_cells = grid.cells(),
          .partitions = std::ssize(grid.k()),
          .feature_bytes = pairs.feature_bytes(),
          .has_gaps = pairs.has_gaps(),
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

  [[nodiscard]] bool has_p_values() const { return permutations.permutations > 0; }
  [[nodiscard]] Wanted wanted() const {
    return {.is_float = is_float, .with_p_values = has_p_values(), .with_details = with_details};
  }
};

struct Plan {
  Request request;
  std::int64_t block_pairs = 1;
  std::size_t workspace_bytes = 0;
  NullPlan drawing{};
  Footprint blocks{};
  Footprint nulls{};
  Footprint least{};
  Room room{};
};

/// Each part gets its least need, and then up to a quarter of what is spare.
template <class Exec>
Plan make_plan(const Exec& exec, const JobSize& job, const Request& request, const Policy& policy) {
  constexpr Tuning tuned = tuning<Exec>;
  const std::int64_t permutations = request.permutations.permutations;
  const bool has_nulls = request.has_p_values();

  Footprint per_pair{(request.is_direct ? 0 : request.wanted().bytes()) + (job.is_listed ? sizeof(ListedPair) : 0),
                     request.is_for_host && !on_host<Exec> ? 2 * request.wanted().bytes() : 0};
  if (has_nulls) per_pair = per_pair + Footprint{4, job.is_listed || job.has_gaps ? 4U : 0U};
  const std::size_t least_workspace = 4 * least_slice(job.objects, job.cells, job.grid_cells, job.has_gaps).words();

  const std::int64_t pattern_bytes = shuffled_pattern_bytes(job.objects, job.cells, job.partitions);
  const std::size_t least_shuffles = 2 * pattern_bytes + lookup_bytes_per_null;
  const std::size_t book_entry = book_entry_bytes(job.cells);
  // Hash-map entries for the block and for the cache and, with gaps, the pair's own patterns in each.
  const Footprint per_null{12, 160 + (job.has_gaps ? 4 * book_entry : 0)};
  const Footprint per_value{2 * sizeof(double), 0};
  const std::size_t mirrors = job.has_gaps ? job.feature_bytes : job.features * 4 * (job.grid_cells + 1);
  const Footprint patterns{8 * static_cast<std::size_t>(job.features),
                           job.features * (book_entry_bytes(job.grid_cells) + 8) + (on_host<Exec> ? 0 : mirrors) +
                               (job.has_gaps ? least_workspace : 0)};
  const Footprint least_nulls =
      has_nulls ? patterns + per_null + per_value + Footprint{least_shuffles, 0} : Footprint{};

  Plan plan{.request = request};
  const Footprint held{job.feature_bytes, 0};
  plan.least = held + request.state + per_pair + Footprint{least_workspace, 0} + least_nulls;
  const Footprint spare = spare_after<Exec>(policy, plan.least, held);
  const auto share = [&](std::size_t parts, const Footprint& each, std::int64_t most) {
    return units_within<Exec>({spare.space / parts, spare.host / parts}, each, most);
  };

  std::int64_t block = request.is_direct && !job.is_listed && !has_nulls ? 8 * tuned.block_pairs : tuned.block_pairs;
  if (has_nulls && (job.is_listed || job.has_gaps)) block = tuned.listed_block_pairs;
  plan.block_pairs = 1 + share(4, per_pair, std::min(block, job.pairs) - 1);
  plan.blocks = per_pair * plan.block_pairs;
  const auto workspace = static_cast<std::int64_t>(tuned.workspace_bytes) * (on_host<Exec> ? exec.concurrency() : 1);
  plan.workspace_bytes = least_workspace + share(4, {1, 0}, workspace);

  if (has_nulls) {
    const std::int64_t values = std::min(job.pairs, std::int64_t{1} << 32) * permutations;
    plan.drawing.block_nulls = 1 + share(16, per_null, std::min(plan.block_pairs, most_block_nulls) - 1);
    plan.drawing.shuffle_bytes = least_shuffles + share(16, {1, 0}, tuned.shuffle_bytes);
    plan.drawing.null_values =
        1 + share(16, per_value, std::min(values, std::max(tuned.null_values, permutations)) - 1);
    plan.drawing.cached_values =
        share(16, {sizeof(double), 0}, std::min<std::int64_t>(values, null_cache_bytes / sizeof(double)));
    plan.nulls = patterns + per_null * plan.drawing.block_nulls + per_value * plan.drawing.null_values +
                 Footprint{plan.drawing.shuffle_bytes + sizeof(double) * plan.drawing.cached_values, 0};
  }
  const Footprint used =
      placed<Exec>(held + request.state + plan.blocks + Footprint{plan.workspace_bytes, 0} + plan.nulls);
  plan.room.budget = placed<Exec>(plan.least) + spare;
  plan.room.spare = {plan.room.budget.space - used.space, plan.room.budget.host - used.host};
  return plan;
}
CCC_COMPILED(make_plan);

}  // namespace ccc::detail
