// The joint test: rank scores beside the coefficient, which find more and name the shape of each pair.
#pragma once

#include <ccc/pairs.hpp>
#include <ccc/pipeline/p_values.hpp>

namespace ccc {

/// The same pairs, with the evidence and p-values of that test wherever other pairs have the coefficient's closed form.
/// `select` takes their units, and goes by Selection::test.
template <class Memory>
Pairs<Memory> with_shapes(const Pairs<Memory>& pairs, const ShapeOptions& options = {}) {
  auto set = detail::Access::set(pairs);
  detail::require(!set.is_grouped(), "groups test the coefficient, and have no shapes");
  if (!options.units.empty()) set.units = detail::numbered_units(options.units, set.x->objects);
  set.ask_for(options.test);
  return detail::Access::make<Pairs<Memory>>(std::move(set));
}

/// Fills `values` with coefficients, `evidence` with that of the joint test, and `out` with each pair's PairShape.
/// Pairs `with_shapes` keep their own test. The Views are as for `coefficients`.
template <detail::ExecutionSpace Exec, detail::AnyView Values, detail::AnyView Evidence, detail::AnyView Shapes>
void shapes(const Exec& exec, const Pairs<typename Exec::memory_space>& pairs, const Values& values,
            const Evidence& evidence, const Shapes& out, const Policy& policy = {}) {
  using namespace detail;
  assert_outputs<Exec, Evidence, Values, Shapes>();
  const auto set = Access::set(Access::set(pairs).test == Test::coefficient ? with_shapes(pairs) : pairs);
  DenseOutputs all = dense_outputs<Exec>(set, values);
  all.evidence = output_for(set, evidence, "evidence");
  all.shapes = output_for(set, out, "shapes");
  require(!share_memory(readable(values), readable(evidence)),
          "the coefficients and the evidence must not share memory");
  auto call = testing_call(exec, policy);
  write_dense(call, set, all, {.wanted = {.with_evidence = true}, .with_closed_form = true});
}

}  // namespace ccc
