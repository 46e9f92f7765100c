// Evidence: -log10 of the closed-form p-value, which stays finite where that is too small for a double.
#pragma once

#include <ccc/permutation.hpp>

namespace ccc {

/// Fills `values` with coefficients and `out` with their evidence. The Views are as for `coefficients`.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView Evidence,
          detail::PolicyOrTag Given = Policy>
void evidence(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
              const Evidence& out, const Given& policy = {}) {
  using namespace detail;
  auto call = testing_call(exec, policy);
  write_tests(call, Access::set(pairs), {.wanted = {.with_evidence = true}, .with_closed_form = true}, values, out);
}

}  // namespace ccc
