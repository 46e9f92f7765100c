// A caller's View as a pointer and strides, so that kernels compile once for all layouts.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

#include <functional>
#include <ranges>

namespace ccc::detail {

template <class T>
struct Strided {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 1;

  KOKKOS_FUNCTION T& operator()(std::int64_t row, std::int64_t column) const {
    return data[row * row_stride + column * column_stride];
  }

  /// Calls visit(index, row, column) for the row-major indices in [first, last).
  template <class Visit>
  KOKKOS_FUNCTION void each(std::int64_t first, std::int64_t last, const Visit& visit) const {
    std::int64_t row = first / columns;
    for (std::int64_t column = first - row * columns; first < last; ++row, column = 0) {
      const std::int64_t count = smaller(last - first, columns - column);
      for (std::int64_t i = 0; i < count; ++i) visit(first + i, row, column + i);
      first += count;
    }
  }

  /// The columns [first, last) of one row.
  [[nodiscard]] KOKKOS_FUNCTION Strided run(std::int64_t row, std::int64_t first, std::int64_t last) const {
    return {.data = &(*this)(row, first), .rows = 1, .columns = last - first, .column_stride = column_stride};
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return rows * columns; }
  [[nodiscard]] bool is_flat() const { return column_stride == 1 && (rows <= 1 || row_stride == columns); }
};

/// Views with gaps may interleave, so for them only a common start is sure to be shared.
template <class A, class B>
bool share_memory(const Strided<A>& a, const Strided<B>& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  const auto is_before = [](const void* first, const void* second) { return std::less<>()(first, second); };
  const auto end = [](const auto& view) { return view.data + (view.is_flat() ? view.size() : 1); };
  return is_before(a.data, end(b)) && is_before(b.data, end(a));
}

/// A rank-1 View is one row.
template <class T, class View>
KOKKOS_FUNCTION Strided<T> strided_as(const View& view) {
  const auto extent = [&](int axis) { return static_cast<std::int64_t>(view.extent(axis)); };
  const auto stride = [&](int axis) { return static_cast<std::int64_t>(view.stride(axis)); };
  if constexpr (unsigned{View::rank} == 1) {
    return {.data = view.data(), .rows = 1, .columns = extent(0), .column_stride = stride(0)};
  } else {
    static_assert(unsigned{View::rank} == 2, "ccc: the View must have rank 1 or 2");
    return {.data = view.data(),
            .rows = extent(0),
            .columns = extent(1),
            .row_stride = stride(0),
            .column_stride = stride(1)};
  }
}

template <class View>
KOKKOS_FUNCTION Strided<typename View::const_value_type> readable(const View& view) {
  return strided_as<typename View::const_value_type>(view);
}

template <class View>
KOKKOS_FUNCTION Strided<typename View::value_type> writable(const View& view) {
  static_assert(!std::is_const_v<typename View::value_type>, "ccc: an output View must not be const");
  return strided_as<typename View::value_type>(view);
}

template <class T>
Strided<T> one_row(T* data, std::int64_t size) {
  return {.data = data, .rows = 1, .columns = size};
}

/// One feature: a std::vector, std::span or std::array on the host, or a rank-1 View.
template <class T>
concept Sequence = ViewOfRank<T, 1> ||(!AnyView<T> && std::ranges::contiguous_range<T>);

template <class Values>
auto as_view(const Values& values) {
  if constexpr (AnyView<Values>) {
    return values;
  } else {
    using View = Kokkos::View<const std::ranges::range_value_t<Values>*, Kokkos::HostSpace>;
    return View(std::ranges::data(values), std::ranges::size(values));
  }
}

template <class Exec, class View>
constexpr void assert_reachable() {
  using Memory = typename View::memory_space;
  static_assert(can_access<Exec, Memory> || can_access<HostExec, Memory>,
                "ccc: a View must lie in the execution space's memory or in the host's");
}

}  // namespace ccc::detail
