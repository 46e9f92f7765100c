// The SIMD path for dense numeric features with different gaps, and k up to 10.
#pragma once

#include <ccc/counting/path.hpp>
#include <ccc/counting/simd/gaps.hpp>
#include <ccc/runtime/launch_workers.hpp>

#include <cmath>
#include <memory>

#define CCC_SIMD_BODY "ccc/counting/simd/gaps.inl"
#include <ccc/counting/simd/each_instruction_set.inl>

namespace ccc::detail {

template <class Exec, Counting InstructionSet>
class SimdGapsPath {
  static constexpr std::int64_t lanes = simd::lanes_of(InstructionSet);
  static constexpr std::int64_t thread_bytes = divide_up(simd::gap_vectors * lanes, 64) * 64;

 public:
  static constexpr Counting counting = InstructionSet;
  static constexpr Scratch scratch = Scratch::automatic;

  SimdGapsPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        threads_(std::min({std::int64_t{exec.concurrency()},
                           most_bytes / (thread_bytes + simd::GapCounter::bytes(traits.objects)),
                           divide_up(traits.items, lanes / 2)})) {}

  [[nodiscard]] bool applies() const {
    return simd::runs_here(counting) && traits_.is_numeric && traits_.has_gaps && !traits_.has_sparse() &&
           traits_.grid->is_fixed() && traits_.objects <= simd::max_short_objects && threads_ > 0;
  }

  [[nodiscard]] double nanoseconds() const {
    return pair_nanoseconds() * (static_cast<double>(traits_.items) + 0.5 * lanes);
  }
  [[nodiscard]] std::int64_t workspace_bytes() const { return threads_ * thread_bytes; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    std::vector<std::unique_ptr<simd::GapTask>> tasks(threads_);
    const auto compute_run = [&]([[maybe_unused]] std::int64_t worker, [[maybe_unused]] std::int64_t first,
                                 [[maybe_unused]] std::int64_t last) {
      CCC_SIMD_CALL(counting, compute_gaps(*tasks[worker], first, last));
    };
    for (std::int64_t worker = 0; worker < threads_; ++worker)
      tasks[worker] = std::make_unique<simd::GapTask>(batch, workspace + worker * thread_bytes);
    const std::string label = "ccc::coefficients::" + std::string(name(counting)) + "_gaps";
    const std::int64_t run_length =
        lanes / 2 * std::clamp<std::int64_t>(traits_.items / (4 * lanes * threads_), 1, longest_gap_run);
    progress.paced(exec_, traits_.items, pair_nanoseconds(), [&](std::int64_t first, std::int64_t last) {
      share_on_host(label.c_str(), exec_, threads_, first, last, run_length, compute_run);
    });
  }

 private:
  [[nodiscard]] double pair_nanoseconds() const {
    return avx512_gap_costs.pair * std::pow(64.0 / lanes, simd_width_exponent) +
           avx512_gap_costs.object * traits_.objects;
  }

  Exec exec_;
  PairTraits traits_;
  std::int64_t threads_;
};

}  // namespace ccc::detail
