// Runs the library on test data, on every space and under every policy.
#pragma once

#include "oracle.hpp"

#include <doctest/doctest.h>
#include <ccc/ccc.hpp>

#include <bit>
#include <cmath>
#include <random>
#include <string>
#include <tuple>

#ifndef CCC_TEST_SPACES
#if defined(KOKKOS_ENABLE_SERIAL) && defined(KOKKOS_ENABLE_OPENMP)
#define CCC_HOST_SPACES Kokkos::Serial, Kokkos::OpenMP
#else
#define CCC_HOST_SPACES Kokkos::DefaultHostExecutionSpace
#endif
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define CCC_TEST_SPACES CCC_HOST_SPACES, Kokkos::DefaultExecutionSpace
#else
#define CCC_TEST_SPACES CCC_HOST_SPACES
#endif
#endif

/// A test case for each enabled space, which it names `Exec`.
#define TEST_ON_SPACES(name) TEST_CASE_TEMPLATE(name, Exec, CCC_TEST_SPACES)

#define CHECK_REJECTS(expression, phrase) \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(phrase), std::invalid_argument)

using oracle::Column;
using Columns = std::vector<Column>;
using Doubles = std::vector<double>;
using HostMatrix = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

inline bool same_bits(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) || ccc::detail::bits_of(a) == ccc::detail::bits_of(b);
}

inline bool same_bits(const Doubles& a, const Doubles& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) { return same_bits(x, y); });
}

template <class T>
Kokkos::View<T*, Kokkos::HostSpace> view_of(std::vector<T>& values) {
  return Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size());
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

template <class Exec, class View>
auto on_space(const View& view) {
  return Kokkos::create_mirror_view_and_copy(typename Exec::memory_space{}, view);
}

template <class Formula>
Column numeric(int objects, const Formula& formula) {
  Column column;
  for (int i = 0; i < objects; ++i) column.values.push_back(static_cast<double>(formula(i)));
  return column;
}

template <class Formula>
Column labelled(int objects, const Formula& formula) {
  return {numeric(objects, formula).values, true};
}

inline Column ramp(int objects) {
  return numeric(objects, [](int i) { return i; });
}

/// Seeded columns. It avoids <random>'s distributions, whose results differ between standard libraries.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : engine_(seed) {}

  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  int below(int bound) { return static_cast<int>(engine_() % bound); }

  Column uniform(int objects) {
    return numeric(objects, [&](int) { return unit(); });
  }
  Column tied(int objects, int levels) {
    return numeric(objects, [&](int) { return below(levels); });
  }
  Column zero_heavy(int objects, double zeros) {
    return numeric(objects, [&](int) { return unit() < zeros ? 0 : unit(); });
  }
  Column categories(int objects, int count) { return {tied(objects, count).values, true}; }

  Column with_gaps(Column column, double rate) {
    for (double& value : column.values) value = unit() < rate ? missing : value;
    return column;
  }

  void shuffle(Doubles& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(static_cast<int>(i))]);
  }

  /// Complete numeric features: tie-free, tied, zero-heavy, and dependent on the one before.
  Columns numeric_mix(int count, int objects) {
    Columns columns;
    for (int i = 0; i < count; ++i) {
      switch (i % 5) {
        case 0: columns.push_back(uniform(objects)); break;
        case 1:
          columns.push_back(
              numeric(objects, [&](int j) { return std::abs(columns.back().values[j] - 0.4) + 0.1 * unit(); }));
          break;
        case 2: columns.push_back(tied(objects, 2 + below(12))); break;
        case 3: columns.push_back(zero_heavy(objects, 0.5 + 0.48 * unit())); break;
        default: columns.push_back(numeric(objects, [&](int j) { return -columns.back().values[j]; }));
      }
    }
    return columns;
  }

  /// Every kind of feature that local scratch can hold.
  Columns full_mix(int objects) {
    Columns columns = numeric_mix(5, objects);
    columns.push_back(categories(objects, 3));
    columns.push_back(with_gaps(uniform(objects), 0.1));
    columns.push_back(numeric(objects, [](int) { return 7; }));
    columns.push_back(with_gaps(zero_heavy(objects, 0.9), 0.5));
    columns.push_back(with_gaps(categories(objects, 40), 0.2));
    columns.push_back(labelled(objects, [](int) { return 1; }));
    columns.push_back(numeric(objects, [](int i) { return i < 2 ? i : missing; }));
    columns.push_back(uniform(objects));
    return columns;
  }

 private:
  std::mt19937_64 engine_;
};

inline HostMatrix matrix_of(const Columns& columns) {
  HostMatrix matrix("test::values", columns.size(), columns.front().values.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    std::copy_n(columns[i].values.begin(), matrix.extent(1), &matrix(i, 0));
  return matrix;
}

template <class Exec>
auto features_of(const Columns& columns, const std::vector<int>& k_list = {}, const ccc::Policy& policy = {}) {
  ccc::Options options;
  if (!k_list.empty()) options.k = k_list;
  for (std::int64_t i = 0; i < std::ssize(columns); ++i) {
    if (columns[i].is_categorical) options.categorical.push_back(i);
  }
  return ccc::partition(Exec{}, matrix_of(columns), options, policy);
}

/// Of numeric columns.
template <class Exec>
auto sparse_features_of(const Columns& columns, const ccc::Options& options = {}) {
  const auto count = static_cast<int>(columns.front().values.size());
  std::vector<int> offsets{0};
  std::vector<int> objects;
  Doubles entries;
  for (const Column& column : columns) {
    for (int i = 0; i < count; ++i) {
      if (column.values[i] != 0) objects.push_back(i), entries.push_back(column.values[i]);
    }
    offsets.push_back(static_cast<int>(objects.size()));
  }
  return ccc::partition(Exec{}, ccc::sparse_by_feature(std::ssize(columns), count, offsets, objects, entries), options);
}

inline std::vector<int> k_up_to(int largest) { return ccc::ClusterCounts(largest).resolve(ccc::max_objects); }

/// Every scratch policy crossed with every counting path that this machine has.
template <class Exec>
std::vector<ccc::Policy> every_policy(bool fits_local = true) {
  using ccc::Counting;
  std::vector<ccc::Policy> policies;
  for (const auto scratch : {ccc::Scratch::automatic, ccc::Scratch::local, ccc::Scratch::global}) {
    if (scratch == ccc::Scratch::local && !fits_local) continue;
    for (const auto counting : {Counting::automatic, Counting::portable, Counting::simd128, Counting::avx2,
                                Counting::avx512, Counting::tensor, Counting::masks}) {
      if (ccc::is_available(Exec{}, counting)) policies.push_back({.scratch = scratch, .counting = counting});
    }
  }
  return policies;
}

inline std::string describe(const ccc::Policy& policy) {
  return "scratch " + std::to_string(static_cast<int>(policy.scratch)) + ", " + std::string(ccc::name(policy.counting));
}

struct Computed {
  Doubles values;
  Doubles p_values;
  std::vector<ccc::PairDetails> details;
};

/// The outputs start poisoned, so that a pair that is never written shows.
template <class Exec, class Policy = ccc::Policy>
Computed compute(const ccc::Pairs<typename Exec::memory_space>& pairs, const Policy& policy = {},
                 const ccc::PermutationOptions& permutations = {}) {
  Computed out{Doubles(pairs.size(), -7), {}, std::vector<ccc::PairDetails>(pairs.size(), {-7, -7, -7})};
  if (permutations.permutations == 0) {
    ccc::coefficients(Exec{}, pairs, view_of(out.values), view_of(out.details), policy);
  } else {
    out.p_values = out.values;
    ccc::p_values(Exec{}, pairs, view_of(out.values), view_of(out.p_values), view_of(out.details), permutations,
                  policy);
  }
  return out;
}

inline std::vector<oracle::Result> expected_all_pairs(const Columns& columns, const std::vector<int>& k_list = {}) {
  std::vector<oracle::Result> expected;
  for (std::size_t x = 0; x < columns.size(); ++x) {
    for (std::size_t y = x + 1; y < columns.size(); ++y)
      expected.push_back(oracle::coefficient(columns[x], columns[y], k_list));
  }
  return expected;
}

inline void check_results(const Computed& actual, const std::vector<oracle::Result>& expected) {
  REQUIRE(actual.values.size() == expected.size());
  std::size_t pair = 0;
  const auto agrees = [&] {
    const oracle::Result& wanted = expected[pair];
    return same_bits(actual.values[pair], wanted.value) &&
           actual.details[pair] == ccc::PairDetails{wanted.objects, wanted.k_x, wanted.k_y};
  };
  while (pair + 1 < expected.size() && agrees()) ++pair;
  INFO("pair ", pair, ": ", actual.values[pair], " on ", actual.details[pair].objects, " at ", actual.details[pair].k_x,
       ", ", actual.details[pair].k_y, " for ", expected[pair].value, " on ", expected[pair].objects, " at ",
       expected[pair].k_x, ", ", expected[pair].k_y);
  CHECK(agrees());
}

/// All pairs against the oracle, bit for bit, under every policy.
template <class Exec>
void check_against_oracle(const Columns& columns, const std::vector<int>& k_list = {}, bool fits_local = true) {
  const auto expected = expected_all_pairs(columns, k_list);
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns, k_list));
  for (const ccc::Policy& policy : every_policy<Exec>(fits_local)) {
    INFO(describe(policy), ", ", columns.front().values.size(), " objects, ", k_list.size(), " listed k");
    Computed computed = compute<Exec>(pairs, policy);
    check_results(computed, expected);
    // Without details, paths may take pairs either way round, and need not find the winning k.
    std::fill(computed.values.begin(), computed.values.end(), -7);
    ccc::coefficients(Exec{}, pairs, view_of(computed.values), policy);
    check_results(computed, expected);
  }
}

/// The smallest budget that a call accepts, found from its refusals.
template <class Exec, class Call>
ccc::Policy tightest_policy(const Call& call) {
  ccc::Policy policy{.memory_budget = 1};
  try {
    call(policy);
  } catch (const ccc::OverBudget& refusal) {
    policy.memory_budget = refusal.needed();
  }
  REQUIRE(policy.memory_budget > 1);
  return policy;
}
