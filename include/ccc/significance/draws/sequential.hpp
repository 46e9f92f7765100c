// Sequential tests: each closes at the draw that brings its last exceedance, and a null stops with its last open test.
#pragma once

#include <ccc/significance/draws/nulls.hpp>

namespace ccc::detail {

/// The least open coefficient of each null. Coefficients above 0 are ordered as their bits are.
struct FindFloors {
  static constexpr std::uint64_t none = ~std::uint64_t{0};  // a NaN
  Tests tests;
  std::uint64_t* floors;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      if (tests.states[i] < 0) continue;
      const std::uint64_t bits = bits_of(larger(0.0, tests.values[i]));
      std::uint64_t* floor = floors + tests.null_of[i];
      if (bits < peek(floor)) Kokkos::atomic_fetch_min(floor, bits);
    }
  }
};

struct RenumberNulls {
  Tests tests;
  const std::int32_t* numbers;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i)
      tests.null_of[i] = tests.states[i] < 0 ? std::int32_t{unwanted} : numbers[tests.null_of[i]];
  }
};

/// A piece of draws, in runs. Each run has the draws that reach its null's floor at its front, in order.
struct SiftedDraws {
  static constexpr std::int64_t run_length = 1024;
  double* values;
  std::uint16_t* places;  ///< Of those draws within their runs.
  std::uint16_t* sizes;   ///< By null and run.
  std::int64_t draws;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t runs() const { return divide_up(draws, run_length); }
};

struct SiftDraws {
  SiftedDraws sifted;
  const double* floors;

  KOKKOS_FUNCTION void operator()(std::int64_t first_item, std::int64_t last_item) const {
    for (std::int64_t item = first_item; item < last_item; ++item) {
      const std::int64_t null = item / sifted.runs();
      const std::int64_t first = item % sifted.runs() * SiftedDraws::run_length;
      double* values = sifted.values + null * sifted.draws + first;
      std::uint16_t* places = sifted.places + null * sifted.draws + first;
      const double floor = floors[null];
      std::uint16_t size = 0;
      for (std::int64_t i = 0, end = smaller(std::int64_t{SiftedDraws::run_length}, sifted.draws - first); i < end;
           ++i) {
        if (values[i] < floor) continue;
        values[size] = values[i];
        places[size++] = static_cast<std::uint16_t>(i);
      }
      sifted.sizes[item] = size;
    }
  }
};

struct AdvanceTests {
  Tests tests;
  IndexRange nulls;
  SiftedDraws sifted;
  std::int64_t first_draw;
  std::int32_t closing;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      const std::int64_t null = tests.null_of[i] - nulls.first;
      if (null >= 0 && null < nulls.size() && tests.states[i] >= 0)
        tests.states[i] = advance(tests.states[i], tests.values[i], null);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION TestState advance(TestState exceedances, double value, std::int64_t null) const {
    for (std::int64_t run = 0; run < sifted.runs(); ++run) {
      const std::int64_t start = null * sifted.draws + run * SiftedDraws::run_length;
      for (std::int64_t i = start, end = start + sifted.sizes[null * sifted.runs() + run]; i < end; ++i) {
        exceedances += sifted.values[i] >= value ? 1 : 0;
        if (exceedances == closing)
          return static_cast<TestState>(-(first_draw + run * SiftedDraws::run_length + sifted.places[i] + 1));
      }
    }
    return exceedances;
  }
};

/// Drops the nulls without an open test from the list, and returns the floors of the rest.
template <class Exec>
Buffer<double, typename Exec::memory_space> keep_open_nulls(const Exec& exec, const Tests& tests, NullList& list) {
  std::vector<double> floors;
  {
    const Buffer<double, typename Exec::memory_space> stored("ccc::p_values::floors", list.size());
    auto* bits = reinterpret_cast<std::uint64_t*>(stored.data());
    fill(exec, bits, stored.size(), FindFloors::none);
    launch_runs("ccc::p_values::floors", exec, 0, tests.size, FindFloors{.tests = tests, .floors = bits});
    floors = download(exec, stored);
  }
  // Without a branch, since which nulls have closed is random.
  std::vector<std::int32_t> numbers(floors.size());
  std::int32_t kept = 0;
  for (std::int64_t null = 0, groups = list.groups; null < std::ssize(floors); ++null) {
    numbers[null] = kept;
    list.members[kept * groups] = list.members[null * groups];
    for (std::int64_t group = 1; group < groups; ++group)
      list.members[kept * groups + group] = list.members[null * groups + group];
    floors[kept] = floors[null];
    kept += is_nan(floors[null]) ? 0 : 1;
  }
  floors.resize(kept);
  list.members.resize(kept * list.groups);
  const auto stored = upload(exec, "ccc::p_values::numbers", numbers);
  launch_runs("ccc::p_values::renumber_open", exec, 0, tests.size,
              RenumberNulls{.tests = tests, .numbers = stored.data()});
  exec.fence();
  return upload(exec, "ccc::p_values::floors", floors);
}

/// Gives the open tests these draws. They must have had all earlier ones.
template <class Exec>
void advance_tests(const Exec& exec, Nulls<Exec>& nulls, NullList& list, const Tests& tests, IndexRange draws,
                   std::int64_t closing) {
  const auto floors = keep_open_nulls(exec, tests, list);
  nulls.draw_in_pieces(
      list, draws, least_fill_draws, floors.data(), [&](IndexRange range, IndexRange piece, double* values) {
        auto* places = reinterpret_cast<std::uint16_t*>(values + range.size() * piece.size());
        const SiftedDraws sifted{
            .values = values, .places = places, .sizes = places + range.size() * piece.size(), .draws = piece.size()};
        launch_runs("ccc::p_values::sift", exec, 0, range.size() * sifted.runs(),
                    SiftDraws{.sifted = sifted, .floors = floors.data() + range.first}, on_host<Exec> ? 16 : 1);
        launch_runs("ccc::p_values::advance", exec, 0, tests.size,
                    AdvanceTests{.tests = tests,
                                 .nulls = range,
                                 .sifted = sifted,
                                 .first_draw = piece.first,
                                 .closing = static_cast<std::int32_t>(closing)});
      });
}

}  // namespace ccc::detail
