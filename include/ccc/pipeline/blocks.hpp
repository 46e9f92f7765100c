// The loop under every long call: compute a block of consecutive pairs, hand it on, and repeat.
#pragma once

#include <ccc/significance/significance.hpp>

namespace ccc::detail {

/// Where a run of results lies.
struct Results {
  void* values = nullptr;  ///< Floats or doubles, as requested.
  double* p_values = nullptr;
  PairDetails* details = nullptr;

  [[nodiscard]] const double* doubles() const { return static_cast<const double*>(values); }

  /// The three arrays, packed into result_bytes() for each pair.
  static Results packed(char* bytes, std::int64_t pairs, const Request& request) {
    char* values = bytes + (request.has_p_values() ? pairs * sizeof(double) : 0);
    return {values, request.has_p_values() ? reinterpret_cast<double*>(bytes) : nullptr,
            request.with_details ? reinterpret_cast<PairDetails*>(values + pairs * request.value_bytes()) : nullptr};
  }

  [[nodiscard]] Results after(std::int64_t pairs, const Request& request) const {
    return {static_cast<char*>(values) + pairs * request.value_bytes(),
            p_values == nullptr ? nullptr : p_values + pairs, details == nullptr ? nullptr : details + pairs};
  }
};

struct Block {
  std::int64_t first;  ///< Counted from the start of the call's range.
  std::int64_t size;
  Results results;
  PairCursor cursor;  ///< Valid in the execution space.
};

using Consumer = std::function<void(const Block&)>;

/// `Significance` or `NoSignificance`, so that a program without p-values does not compile them.
template <class Exec>
struct NoSignificance {
  template <class... Arguments>
  explicit NoSignificance(const Arguments&...) {}
  void compute(IndexRange /*range*/, const double* /*observed*/, double* /*p_values*/) {}
};

template <class Exec, template <class> class Tests = Significance>
class BlockLoop {
  using Memory = typename Exec::memory_space;

 public:
  /// Checks the policy and the budget. Nothing is allocated or computed yet.
  BlockLoop(const Exec& exec, const PairSet<Memory>& pairs, const Request& request, const Policy& policy,
            Progress& progress)
      : exec_(exec),
        pairs_(pairs),
        request_(request),
        plan_(make_plan(exec, shape_of(pairs), request, policy)),
        policy_(policy),
        progress_(progress) {
    Dispatcher<Exec>::check_policy(exec, policy, *pairs.x);
    Dispatcher<Exec>::check_policy(exec, policy, *pairs.y);
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Calls `consume` once each block is enqueued, and waits for both before the next block.
  /// A direct request's results go to `direct`.
  void run(const Consumer& consume, const Results& direct = {}) {
    if (pairs_.size() == 0) return;
    if (!request_.is_direct) buffer_.reserve("ccc::block", plan_.block_pairs * request_.result_bytes());
    const Buffer<ListedPair, Memory> listed("ccc::block::pairs", pairs_.listed ? plan_.block_pairs : 0);
    Dispatcher<Exec> dispatcher(exec_, policy_, plan_.workspace_bytes, progress_);
    std::optional<Tests<Exec>> tests;
    if (request_.has_p_values()) tests.emplace(exec_, pairs_, request_.permutations, plan_, dispatcher, progress_);
    const FenceOnExit<Exec> fence(exec_);

    for (std::int64_t done = 0; done < pairs_.size();) {
      const IndexRange range = next_range(pairs_.first + done);
      const Progress::Step step(progress_, done, range.size(), pairs_.size());
      const Results results =
          request_.is_direct ? direct.after(done, request_) : Results::packed(buffer_.data(), range.size(), request_);
      if (pairs_.listed) upload_into(exec_, listed, pairs_.listed->data() + range.first, range.size());
      {
        const Progress::Step observed(progress_, 0.0, tests ? 0.5 : 1.0);
        dispatcher.compute(batch_of(pairs_, range, listed.data()),
                           {results.values, results.details, request_.is_float, request_.keeps_negatives});
      }
      if (tests) {
        const Progress::Step permuted(progress_, 0.5, 1.0);
        tests->compute(range, results.doubles(), results.p_values);
      }
      if (consume) consume({done, range.size(), results, {pairs_.order, listed.data(), range.first}});
      exec_.fence();
      done += range.size();
    }
  }

  /// The same, with results in host memory. The host consumes one block while the device computes the next.
  void run_to_host(const Consumer& consume) {
    if constexpr (on_host<Exec>) {
      run(consume);
    } else {
      const std::int64_t half = divide_up(plan_.block_pairs * request_.result_bytes(), 8) * 8;
      const Buffer<char, PinnedSpace> staging("ccc::block::staging",
                                              (pairs_.size() > plan_.block_pairs ? 2 : 1) * half);
      std::optional<Block> arrived;
      std::int64_t offset = 0;
      run([&](Block block) {
        const std::int64_t bytes = block.size * request_.result_bytes();
        copy_bytes(exec_, staging.bytes(offset, bytes), buffer_.bytes(0, bytes));
        if (arrived) consume(*arrived);
        block.results = Results::packed(staging.data() + offset, block.size, request_);
        arrived = block;
        offset = half - offset;
      });
      if (arrived) consume(*arrived);
    }
  }

 private:
  /// Ends on a whole number of tensor tiles of rows where it can, since a cut tile is computed twice.
  [[nodiscard]] IndexRange next_range(std::int64_t first) const {
    const std::int64_t last = first + plan_.block_pairs;
    if (last >= pairs_.last || pairs_.listed) return {first, std::min(last, pairs_.last)};
    const std::int64_t first_row = pairs_.at(first).x;
    const std::int64_t rows = (pairs_.at(last).x - first_row) / tensor::tile_rows * tensor::tile_rows;
    if (rows == 0) return {first, last};
    return {first, pairs_.order.index(first_row + rows, pairs_.order.first_column(first_row + rows))};
  }

  Exec exec_;
  const PairSet<Memory>& pairs_;
  Request request_;
  Plan plan_;
  const Policy& policy_;
  Progress& progress_;
  Buffer<char, Memory> buffer_;
};

}  // namespace ccc::detail
