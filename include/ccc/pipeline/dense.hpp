// Fills a caller's Views with a result for every pair, whatever their layout and memory space.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/pipeline/outputs.hpp>

namespace ccc::detail {

template <class From, class To>
struct CopyOut {
  const From* from;
  Strided<To> to;
  std::int64_t offset;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    to.each(first, last, [&](std::int64_t index, std::int64_t row, std::int64_t column) {
      to(row, column) = static_cast<To>(from[index - offset]);
    });
  }
};

template <class Exec, class From, class To>
void copy_out(const Exec& exec, const Block& block, const From* from, const Strided<To>& to) {
  if (to.data == nullptr) return;
  launch_runs("ccc::block::copy_out", exec, block.first, block.first + block.size,
              CopyOut<From, To>{.from = from, .to = to, .offset = block.first});
}

template <class Exec>
void copy_block(const Exec& exec, const Block& block, bool is_float, const DenseOutputs& out) {
  const auto copy_doubles = [&](const double* from, const Reals& to) {
    copy_out(exec, block, from, to.floats);
    copy_out(exec, block, from, to.doubles);
  };
  if (is_float) {
    copy_out(exec, block, static_cast<const float*>(block.results.values), out.values.floats);
  } else {
    copy_doubles(block.results.doubles(), out.values);
  }
  copy_doubles(block.results.evidence, out.evidence);
  copy_doubles(block.results.p_values, out.p_values);
  copy_out(exec, block, static_cast<const PairShape*>(block.results.shapes), out.shapes);
  copy_out(exec, block, static_cast<const PairDetails*>(block.results.details), out.details);
}

template <class Exec>
CCC_RARE void write_dense(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const DenseOutputs& out,
                          Request request = {}) {
  const Region region(request.is_tested() ? "ccc::p_values" : "ccc::coefficients");
  const bool has_floats = out.values.is_float() || out.evidence.is_float() || out.p_values.is_float();
  request.wanted.is_float = has_floats && !request.is_tested();
  request.wanted.with_details = out.details.data != nullptr;
  request.wanted.with_shapes = out.shapes.data != nullptr;
  request.is_for_host = !out.is_in_reach;
  request.is_direct = out.is_in_reach && out.values.is_flat() && out.evidence.is_flat() && out.p_values.is_flat() &&
                      out.shapes.is_flat() && out.details.is_flat() && has_floats == request.wanted.is_float;
  const Plan plan = call.plan(pairs, request);
  if (request.is_direct) {
    void* values = request.wanted.is_float ? static_cast<void*>(out.values.floats.data) : out.values.doubles.data;
    run_blocks(call, pairs, plan, {},
               {.values = values,
                .evidence = out.evidence.doubles.data,
                .p_values = out.p_values.doubles.data,
                .shapes = out.shapes.data,
                .details = out.details.data});
  } else if (out.is_in_reach) {
    run_blocks(call, pairs, plan,
               [&](const Block& block) { copy_block(call.exec, block, request.wanted.is_float, out); });
  } else if constexpr (!on_host<Exec>) {
    run_blocks_to_host(call, pairs, plan,
                       [&](const Block& block) { copy_block(HostExec{}, block, request.wanted.is_float, out); });
  }
  call.progress.finish();
}
CCC_COMPILED(write_dense);

}  // namespace ccc::detail
