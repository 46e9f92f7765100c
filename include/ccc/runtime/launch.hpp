// Flat kernels. A work item is a long run of elements on a CPU, and a single one on a GPU.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

namespace ccc::detail {

/// Passes the functor as a kernel argument, not through constant memory, which would synchronise.
template <class KokkosPolicy>
auto light_weight(const KokkosPolicy& policy) {
  return Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Runs the items of a host kernel. It hides the kernel's type so that Kokkos is instantiated once.
struct HostItems {
  const void* kernel;
  void (*run)(const void*, std::int64_t);
  void operator()(std::int64_t item) const { run(kernel, item); }
};

template <class Kernel>
void run_kernel(const void* kernel, std::int64_t item) {
  (*static_cast<const Kernel*>(kernel))(item);
}

template <class Exec>
CCC_OUT_OF_LINE void launch_on_host(const char* label, const Exec& exec, std::int64_t count, const HostItems& items) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, count), items);
  exec.fence();
}

/// Calls kernel(item) for each item in [0, count).
template <class Exec, class Kernel>
void launch(const char* label, const Exec& exec, std::int64_t count, const Kernel& kernel) {
  if (count <= 0) return;
  if constexpr (on_host<Exec>) {
    launch_on_host(label, exec, count, {.kernel = &kernel, .run = run_kernel<Kernel>});
  } else {
    using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
    constexpr std::int64_t most_items = 1 << 30;  // before 4.6, Kokkos's grid stride wraps around at 2^32
    for (std::int64_t first = 0; first < count; first += most_items) {
      Kokkos::parallel_for(label, light_weight(Range(exec, first, std::min(first + most_items, count))), kernel);
    }
  }
}

template <class Kernel>
struct RunsOfRows {
  Kernel kernel;
  std::int64_t length;
  std::int64_t run_length;
  std::int64_t runs;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t row = item / runs;
    const std::int64_t first = (item - row * runs) * run_length;
    kernel(row, first, smaller(first + run_length, length));
  }
};

/// Calls kernel(row, first, last) for runs that cover [0, length) in each row.
template <class Exec, class Kernel>
void launch_rows(const char* label, const Exec& exec, std::int64_t rows, std::int64_t length, const Kernel& kernel,
                 std::int64_t run_length = tuning<Exec>.run_length) {
  const std::int64_t runs = divide_up(length, run_length);
  launch(label, exec, rows * runs,
         RunsOfRows<Kernel>{.kernel = kernel, .length = length, .run_length = run_length, .runs = runs});
}

template <class Kernel>
struct Runs {
  Kernel kernel;
  std::int64_t first;
  std::int64_t last;
  std::int64_t run_length;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t start = first + item * run_length;
    kernel(start, smaller(start + run_length, last));
  }
};

/// Calls kernel(first, last) for runs that cover [first, last).
template <class Exec, class Kernel>
void launch_runs(const char* label, const Exec& exec, std::int64_t first, std::int64_t last, const Kernel& kernel,
                 std::int64_t run_length = tuning<Exec>.run_length) {
  launch(label, exec, divide_up(last - first, run_length),
         Runs<Kernel>{.kernel = kernel, .first = first, .last = last, .run_length = run_length});
}

/// A slice of doubles for each of some threads.
struct ThreadScratch {
  std::int64_t threads;
  std::int64_t doubles;
  double* data;
};

template <class Kernel>
struct ItemsWithScratch {
  Kernel kernel;
  ThreadScratch scratch;
  IndexRange items;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    for (std::int64_t item = items.first + thread; item < items.last; item += scratch.threads)
      kernel(item, scratch.data + thread * scratch.doubles);
  }
};

/// Calls kernel(item, its thread's scratch) for each item.
template <class Exec, class Kernel>
void launch_with_scratch(const char* label, const Exec& exec, const ThreadScratch& scratch, IndexRange items,
                         const Kernel& kernel) {
  launch(label, exec, std::min(scratch.threads, items.size()), ItemsWithScratch<Kernel>{kernel, scratch, items});
}

template <class T>
struct Fill {
  T* data;
  T value;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) data[i] = value;
  }
};

template <class Exec, class T>
void fill(const Exec& exec, T* data, std::int64_t count, T value) {
  launch_runs("ccc::fill", exec, 0, count, Fill<T>{.data = data, .value = value});
}

}  // namespace ccc::detail
