// Consecutive runs of an array, all of one length or each of its own.
#pragma once

#include <ccc/runtime/launch.hpp>

namespace ccc::detail {

struct Segments {
  std::int64_t count = 0;
  std::int64_t longest = 0;
  std::int64_t size = 0;                  ///< Of all together.
  const std::int64_t* offsets = nullptr;  ///< If they differ in length: count + 1, which need not begin at 0.

  static Segments alike(std::int64_t count, std::int64_t length) {
    return {.count = count, .longest = length, .size = count * length};
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t start(std::int64_t segment) const {
    return offsets == nullptr ? segment * longest : offsets[segment] - offsets[0];
  }
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t length(std::int64_t segment) const {
    return start(segment + 1) - start(segment);
  }

  /// Calls visit(segment, first, last) for what each segment has of [first, last), counted from its own start.
  CCC_TAKES_HOST_LAMBDAS
  template <class Visit>
  KOKKOS_FUNCTION void each(std::int64_t first, std::int64_t last, const Visit& visit) const {
    std::int64_t segment =
        offsets == nullptr ? first / longest
                           : first_where<std::int64_t>(0, count, [&](std::int64_t i) { return start(i + 1) > first; });
    for (; first < last; ++segment) {
      const std::int64_t end = smaller(last, start(segment + 1));
      if (first < end) visit(segment, first - start(segment), end - start(segment));
      first = end;
    }
  }
};

template <class Kernel>
struct RunsOfSegments {
  Kernel kernel;
  Segments segments;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const { segments.each(first, last, kernel); }
};

/// Calls kernel(segment, first, last) for runs that cover each segment.
template <class Exec, class Kernel>
void launch_segments(const char* label, const Exec& exec, const Segments& segments, const Kernel& kernel,
                     std::int64_t run_length = tuning<Exec>.run_length) {
  launch_runs(label, exec, 0, segments.size, RunsOfSegments<Kernel>{.kernel = kernel, .segments = segments},
              run_length);
}

}  // namespace ccc::detail
