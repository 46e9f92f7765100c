// Results block by block, for jobs whose matrix fits nowhere.
#pragma once

#include <ccc/pipeline/blocks.hpp>

#include <functional>
#include <optional>
#include <span>

namespace ccc {

/// Consecutive results in host memory, valid until the sink returns.
struct ResultBlock {
  std::int64_t first = 0;  ///< The block begins with `pairs[first]`.
  std::span<const double> coefficients;
  std::span<const double> p_values;      ///< Empty unless asked for.
  std::span<const PairDetails> details;  ///< Likewise.
};

struct StreamOptions {
  std::optional<PermutationOptions> p_values{};
  bool details = false;
};

/// Calls `sink` on the caller's thread for each block, in order. An exception from it ends the call cleanly.
template <detail::ExecutionSpace Exec>
void stream(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs,
            const std::function<void(const ResultBlock&)>& sink, const StreamOptions& options = {},
            const Policy& policy = {}) {
  using namespace detail;
  const Region region("ccc::stream");
  require(static_cast<bool>(sink), "the sink is empty");
  if (options.p_values) check_permutations(options.p_values->permutations);
  Progress progress(policy);
  const Request request{.with_details = options.details,
                        .permutations = options.p_values.value_or(PermutationOptions{}),
                        .is_for_host = true};
  BlockLoop<Exec>(exec, Access::set(pairs), request, policy, progress).run_to_host([&](const Block& block) {
    const auto size = static_cast<std::size_t>(block.size);
    sink({block.first,
          {block.results.doubles(), size},
          {block.results.p_values, options.p_values ? size : 0},
          {block.results.details, options.details ? size : 0}});
  });
  progress.finish();
}

}  // namespace ccc
