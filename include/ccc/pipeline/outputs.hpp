// A caller's output Views, checked, and with their types hidden.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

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

/// Floats or doubles: one of the two is empty.
struct Reals {
  Reals() = default;
  Reals(const Strided<float>& values) : floats(values) {}
  Reals(const Strided<double>& values) : doubles(values) {}

  [[nodiscard]] bool is_float() const { return floats.data != nullptr; }
  [[nodiscard]] bool is_flat() const { return floats.is_flat() && doubles.is_flat(); }

  Strided<float> floats{};
  Strided<double> doubles{};
};

/// All but the values may be empty.
struct DenseOutputs {
  Reals values{};
  Reals evidence{};
  Reals p_values{};
  Strided<PairShape> shapes{};
  Strided<PairDetails> details{};
  bool is_in_reach = false;  ///< Of the execution space. Otherwise they are on the host.
};

/// Without a View of details there are none.
template <class Exec, class Memory, class Values, class... Details>
DenseOutputs dense_outputs(const PairSet<Memory>& pairs, const Values& values, const Details&... details) {
  assert_outputs<Exec, Values, Details...>();
  DenseOutputs out{.values = output_for(pairs, values, "coefficients"),
                   .is_in_reach = can_access<Exec, typename Values::memory_space>};
  ((out.details = output_for(pairs, details, "details")), ...);
  return out;
}

/// One pair's, on the host.
template <class Exec>
DenseOutputs single_outputs(double* value, double* p_value = nullptr, PairDetails* details = nullptr) {
  return {.values = one_row(value, 1),
          .p_values = one_row(p_value, 1),
          .details = one_row(details, 1),
          .is_in_reach = on_host<Exec>};
}

}  // namespace ccc::detail
