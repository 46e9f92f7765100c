// Finds out whether an unknown card's tensor cores beat its other units. Both give the same bits.
#pragma once

#include <ccc/counting/availability.hpp>
#include <ccc/counting/workbench.hpp>

#include <chrono>

namespace ccc::detail {

/// Times `count` on a corner of a large batch of dense features with few ties, with tensor cores and without.
template <class Exec, class Count>
CCC_RARE void try_tensor_cores(Workbench<Exec>& bench, PairBatch batch, PairTraits traits, const Count& count) {
  if (tensor_verdict(bench.exec) != TensorCores::untried || bench.policy.counting != Counting::automatic ||
      bench.policy.scratch != Scratch::automatic || traits.items < least_tried_pairs || traits.is_listed ||
      !traits.is_regular() || traits.has_sparse() ||
      std::min(traits.x.distinct_cuts, traits.y.distinct_cuts) <= few_cuts)
    return;
  const Region region("ccc::coefficients::trial");
  batch.rows = batch.rows.part(0, traits.x.size = std::min(traits.x.size, trial_rows));
  batch.columns = batch.columns.part(0, traits.y.size = std::min(traits.y.size, trial_columns));
  traits.items = batch.items();
  const auto time_on = [&](Counting counting) {
    const Policy policy{.counting = counting};
    Progress unwatched(policy);
    Workbench<Exec> own{.exec = bench.exec, .policy = policy, .most_bytes = bench.most_bytes, .progress = unwatched};
    own.workspace = std::exchange(bench.workspace, {});
    count(own, batch, traits);  // loads the kernels
    bench.exec.fence();
    const auto start = std::chrono::steady_clock::now();
    count(own, batch, traits);
    bench.exec.fence();
    bench.workspace = own.workspace;
    return std::chrono::steady_clock::now() - start;
  };
  const bool wins = time_on(Counting::tensor) < time_on(Counting::portable);
  tensor_verdict(bench.exec) = wins ? TensorCores::faster : TensorCores::slower;
}

}  // namespace ccc::detail
