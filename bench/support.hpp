// Data and timing for the benchmarks.
#pragma once

#include "counters.hpp"

#include <benchmark/benchmark.h>
#include <ccc/ccc.hpp>

#include <random>
#include <string>

using Exec = Kokkos::DefaultExecutionSpace;
using HostMatrix = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;
inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

struct Data {
  std::int64_t features;
  std::int64_t objects;
  /// uniform; zeros (85%); tied (5 levels); gaps (5% missing); distinct (no two size patterns alike); categories.
  std::string kind = "uniform";
  std::int64_t categories = 0;
  int k = 0;  ///< The largest, or 0 for the default list.

  [[nodiscard]] std::string name() const {
    return std::to_string(features) + "x" + std::to_string(objects) + "/" + kind +
           (categories > 0 ? ":" + std::to_string(categories) : "") + (k > 0 ? "/k:" + std::to_string(k) : "");
  }

  [[nodiscard]] HostMatrix values() const {
    HostMatrix matrix(Kokkos::view_alloc(Kokkos::WithoutInitializing, "bench::values"), features, objects);
    std::mt19937_64 engine(1);
    const double levels = kind == "tied" ? 5 : static_cast<double>(categories);
    const double zeros = kind == "zeros" ? 0.85 : 0;
    const double gaps = kind == "gaps" ? 0.05 : 0;
    const bool is_distinct = kind == "distinct";
    for (std::int64_t feature = 0; feature < features; ++feature) {
      for (std::int64_t object = 0; object < objects; ++object) {
        double value = static_cast<double>(engine() >> 11) * 0x1p-53;
        if (levels > 0) value = std::floor(value * levels);
        if (value < zeros || (is_distinct && object < objects / 10 + feature)) value = 0;
        matrix(feature, object) = value < gaps ? std::nan("") : value;
      }
    }
    return matrix;
  }

  [[nodiscard]] ccc::Options options() const { return {.k = k > 0 ? ccc::ClusterCounts(k) : ccc::ClusterCounts()}; }

  [[nodiscard]] ccc::Features<> partitioned() const {
    return categories > 0 ? ccc::categorical(Exec{}, values()) : ccc::partition(Exec{}, values(), options());
  }
};

/// A counting path, or "local" or "global" for that scratch.
inline std::optional<ccc::Policy> policy_named(const std::string& name) {
  using ccc::Counting;
  if (name == "local" || name == "global") {
    return ccc::Policy{.scratch = name == "local" ? ccc::Scratch::local : ccc::Scratch::global};
  }
  for (const auto counting : {Counting::automatic, Counting::portable, Counting::simd128, Counting::avx2,
                              Counting::avx512, Counting::tensor}) {
    if (ccc::name(counting) == name && ccc::is_available(Exec{}, counting)) return ccc::Policy{.counting = counting};
  }
  return std::nullopt;
}

inline void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
  benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(benchmark::kMillisecond);
}

/// Times `work`, which handles `items` pairs, values or permutations. Every ccc call returns complete.
inline void measure(benchmark::State& state, std::int64_t items, const std::function<void()>& work) {
  if (on_gpu) work();  // loads the kernels
  const Kokkos::Timer timer;
  HardwareCounters::instance().start();
  while (state.KeepRunning()) work();
  const double total = static_cast<double>(items) * static_cast<double>(state.iterations());
  state.counters["ns_per_item"] = 1e9 * timer.seconds() / total;
  for (const auto& [name, count] : HardwareCounters::instance().stop())
    state.counters[name + "_per_item"] = count / total;
}

void add_labeling_benchmarks();
void add_coefficient_benchmarks();
void add_product_benchmarks();
void add_significance_benchmarks(const std::string& table_path);
void add_whole_jobs(const std::string& table_path);
