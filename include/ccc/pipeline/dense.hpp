// Fills a caller's Views with a result for every pair, whatever their layout and memory space.
#pragma once

#include <ccc/pipeline/blocks.hpp>
#include <ccc/runtime/strided.hpp>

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
              CopyOut<From, To>{from, to, block.first});
}

/// A rank-1 View with a place for each pair, or a rank-2 View (x, y) for one set against another.
template <class Memory, class View>
Strided<typename View::value_type> output_for(const PairSet<Memory>& pairs, const View& view, const char* what) {
  const auto out = writable(view);
  if constexpr (unsigned{View::rank} == 2) {
    require(
        !pairs.listed && !pairs.order.is_triangle && pairs.size() == std::int64_t{pairs.x->size()} * pairs.y->size(),
        "only a whole set against another fills a rank-2 View; give the ", what, " rank 1");
    require(out.rows == pairs.x->size() && out.columns == pairs.y->size(), "the ", what, " have the shape ", out.rows,
            " x ", out.columns, ", but the feature sets need ", pairs.x->size(), " x ", pairs.y->size());
  } else {
    require(out.size() == pairs.size(), "the ", what, " have ", out.size(), " places, but there are ", pairs.size(),
            " pairs");
  }
  return out;
}

template <class Exec, class Values, class... Others>
constexpr void assert_outputs() {
  using Value = typename Values::value_type;
  static_assert(std::is_same_v<Value, float> || std::is_same_v<Value, double>, "ccc: results are float or double");
  static_assert((std::is_same_v<typename Values::memory_space, typename Others::memory_space> && ...),
                "ccc: the output Views must share a memory space");
  assert_reachable<Exec, Values>();
}

/// `p_values` and `details` may be empty. All lie in `OutMemory`.
template <class OutMemory, template <class> class Tests, class Exec, class Value, class PValue>
void compute_dense(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs, const Strided<Value>& values,
                   const Strided<PValue>& p_values, const Strided<PairDetails>& details, Request request,
                   const Policy& policy, Progress& progress) {
  constexpr bool is_reachable = can_access<Exec, OutMemory>;
  constexpr bool all_double = std::is_same_v<Value, double> && std::is_same_v<PValue, double>;
  request.is_float = std::is_same_v<Value, float> && !request.has_p_values();
  request.with_details = details.data != nullptr;
  request.is_for_host = !is_reachable;
  request.is_direct = is_reachable && values.is_flat() && p_values.is_flat() && details.is_flat() &&
                      (all_double || !request.has_p_values());
  BlockLoop<Exec, Tests> loop(exec, pairs, request, policy, progress);
  const auto copy_all = [&](const auto& space, const Block& block) {
    if constexpr (std::is_same_v<Value, float>) {
      if (request.is_float) copy_out(space, block, static_cast<const float*>(block.results.values), values);
    }
    if (!request.is_float) copy_out(space, block, block.results.doubles(), values);
    copy_out(space, block, static_cast<const double*>(block.results.p_values), p_values);
    copy_out(space, block, static_cast<const PairDetails*>(block.results.details), details);
  };
  if (request.is_direct) {
    loop.run({}, {values.data, reinterpret_cast<double*>(p_values.data), details.data});
  } else if constexpr (is_reachable) {
    loop.run([&](const Block& block) { copy_all(exec, block); });
  } else {
    loop.run_to_host([&](const Block& block) { copy_all(HostExec{}, block); });
  }
}

template <class OutMemory, class Exec, class Value>
void compute_coefficients(const Exec& exec, const PairSet<typename Exec::memory_space>& pairs,
                          const Strided<Value>& values, const Strided<PairDetails>& details, const Policy& policy,
                          const Request& request = {}) {
  const Region region("ccc::coefficients");
  Progress progress(policy);
  compute_dense<OutMemory, NoSignificance>(exec, pairs, values, Strided<double>{}, details, request, policy, progress);
  progress.finish();
}

/// One value on the host, as an output.
template <class T>
Strided<T> single(T& value) {
  return {&value, 1, 1};
}

}  // namespace ccc::detail
