// The loop under every long call: compute a block of consecutive pairs, hand it on, and repeat.
#pragma once

#include <ccc/pipeline/call.hpp>

#include <optional>

namespace ccc::detail {

/// Ends on a whole number of tiles of rows where it can, since a cut tile is computed twice.
template <class Memory>
IndexRange next_block(const PairSet<Memory>& pairs, std::int64_t first, std::int64_t most_pairs, bool with_details) {
  if (with_details && pairs.order.is_triangle) {
    const std::int64_t rows = std::max(least_detailed_rows, pairs.order.columns / detailed_blocks);
    most_pairs = std::min(most_pairs, rows * (pairs.order.columns - pairs.at(first).x));
  }
  const std::int64_t last = first + most_pairs;
  if (last >= pairs.last || pairs.listed) return {first, std::min(last, pairs.last)};
  const std::int64_t first_row = pairs.at(first).x;
  const std::int64_t rows = (pairs.at(last).x - first_row) / block_row_multiple * block_row_multiple;
  if (rows == 0) return {first, last};
  return {first, pairs.order.index(first_row + rows, pairs.order.first_column(first_row + rows))};
}

struct EvidenceToPValues {
  Results results;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) results.p_values[i] = p_value_of(results.evidence[i]);
  }
};

template <class Exec>
void test_every_pair(const Exec& exec, Tester& tester, Block block, bool is_drawn) {
  if (block.results.evidence == nullptr) block.results.evidence = block.results.p_values;  // only on the way
  tester.screen(block, nullptr);
  tester.find(block, nullptr);
  if (!is_drawn && block.results.p_values != nullptr)
    launch_runs("ccc::evidence::p_values", exec, 0, block.size, EvidenceToPValues{block.results});
}

/// Calls `consume` once each block is enqueued, and waits for both before the next block.
/// A direct request's results go to `direct`.
template <class Exec>
CCC_RARE void run_blocks(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan,
                         const Consumer& consume, const Results& direct = {}) {
  using Memory = typename Exec::memory_space;
  if (pairs.size() == 0) return;
  const Request& request = plan.request;
  const Buffer<char, Memory> buffer("ccc::block", request.is_direct ? 0 : plan.block_pairs * request.wanted.bytes());
  const Buffer<ListedPair, Memory> listed("ccc::block::pairs", pairs.listed ? plan.block_pairs : 0);
  Dispatcher<Exec> dispatcher(call.exec, call.method, plan.workspace_bytes, call.progress);
  const std::function<char*(std::int64_t)> workspace = [&](std::int64_t bytes) { return dispatcher.workspace(bytes); };
  const auto tester = request.is_tested() ? call.make_tester(call, pairs, plan) : nullptr;
  double counting_share = request.with_closed_form ? counting_share_of_selection : 1;
  if ((tester && !pairs.differences) || request.permutations.is_drawn()) counting_share = counting_share_of_tests;
  const FenceOnExit<Exec> fence(call.exec);

  for (std::int64_t done = 0; done < pairs.size();) {
    // A GPU loses more by small blocks than by their triangles.
    const IndexRange range =
        next_block(pairs, pairs.first + done, plan.block_pairs, request.wanted.with_details && on_host<Exec>);
    const Progress::Step whole(call.progress, done, range.size(), pairs.size());
    Block block{.first = done,
                .size = range.size(),
                .results = request.is_direct ? direct.after(done, request.wanted)
                                             : Results::packed(buffer.data(), range.size(), request.wanted),
                .cursor = {.order = pairs.order, .listed = listed.data(), .offset = range.first},
                .workspace = &workspace,
                .most_workspace = static_cast<std::int64_t>(plan.workspace_bytes)};
    if (pairs.listed) upload_into(call.exec, listed, pairs.listed->data() + range.first, range.size());
    {
      const Progress::Step step(call.progress, 0.0, counting_share);
      dispatcher.compute(pairs, range, listed.data(),
                         {.values = block.results.values,
                          .details = block.results.details,
                          .is_float = request.wanted.is_float,
                          .keeps_negatives = request.keeps_negatives},
                         request.skips_coefficients);
    }
    const Progress::Step step(call.progress, counting_share, 1.0);
    block.by_group = dispatcher.group_values();
    if (tester) test_every_pair(call.exec, *tester, block, request.permutations.is_drawn());
    if (consume) consume(block);
    call.exec.fence();
    done += range.size();
  }
}
CCC_COMPILED(run_blocks);

/// The same, with results in host memory. The host consumes one block while the device computes the next.
template <class Exec>
void run_blocks_to_host(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Plan& plan,
                        const Consumer& consume) {
  if constexpr (on_host<Exec>) {
    run_blocks(call, pairs, plan, consume);
  } else {
    const Wanted wanted = plan.request.wanted;
    const std::int64_t half = divide_up(plan.block_pairs * wanted.bytes(), 8) * 8;
    const Buffer<char, PinnedSpace> staging("ccc::block::staging", 2 * half);
    std::optional<Block> arrived;
    std::int64_t offset = 0;
    run_blocks(call, pairs, plan, [&](Block block) {
      const std::int64_t bytes = block.size * wanted.bytes();
      auto* start = static_cast<char*>(block.results.values);
      copy_bytes(call.exec, staging.bytes(offset, bytes), Bytes<typename Exec::memory_space>(start, bytes));
      if (arrived) consume(*arrived);
      block.results = Results::packed(staging.data() + offset, block.size, wanted);
      arrived = block;
      offset = half - offset;
    });
    if (arrived) consume(*arrived);
  }
}

}  // namespace ccc::detail
