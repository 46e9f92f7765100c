// The memory that a job needs, known before any of it is allocated.
#pragma once

#include <ccc/pipeline/estimate.hpp>
#include <ccc/policy.hpp>

namespace ccc {

/// The job's bytes, item by item. Throws `OverBudget` if the job cannot fit the policy's budget.
template <detail::ExecutionSpace Exec>
MemoryNeed memory_needed(const Exec& exec, const Job& job, const Policy& policy = {}) {
  using namespace detail;
  require_kokkos();
  const std::int64_t others = job.against.value_or(0);
  require(std::min(job.features, others) >= 0 && std::max(job.features, others) <= max_features, "a set has from 0 to ",
          max_features, " features");
  require(job.objects <= max_objects, job.objects, " objects are past the limit of ", max_objects);
  return estimate_memory(exec, job, policy);
}

}  // namespace ccc
