// Results block by block, for jobs whose matrix fits nowhere.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/pairs.hpp>
#include <ccc/pipeline/p_values.hpp>

#include <functional>
#include <optional>
#include <span>

namespace ccc {

/// Calls `sink` on the caller's thread for each block, in order. An exception from it ends the call cleanly.
template <detail::ExecutionSpace Exec>
void stream(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
            const std::function<void(const ResultBlock&)>& sink, const StreamOptions& options = {},
            const Policy& policy = {}) {
  using namespace detail;
  const Region region("ccc::stream");
  require(static_cast<bool>(sink), "the sink is empty");
  Request request = options.p_values ? Request::for_p_values(*options.p_values) : Request{};
  request.wanted.with_details = options.details;
  request.wanted.with_draws = request.permutations.is_sequential();
  request.wanted.with_shapes = options.p_values && Access::set(pairs).test != Test::coefficient;
  request.is_for_host = true;
  auto call = testing_call(exec, policy);
  run_blocks_to_host(call, Access::set(pairs), call.plan(Access::set(pairs), request), [&](const Block& block) {
    const auto size = static_cast<std::size_t>(block.size);
    sink({.first = block.first,
          .coefficients = {block.results.doubles(), size},
          .p_values = {block.results.p_values, options.p_values ? size : 0},
          .details = {block.results.details, options.details ? size : 0},
          .draws = {block.results.draws, request.wanted.with_draws ? size : 0},
          .shapes = {block.results.shapes, request.wanted.with_shapes ? size : 0}});
  });
  call.progress.finish();
}

}  // namespace ccc
