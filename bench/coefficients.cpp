// Partitioning (an item is a value), one pair from its values, and all pairs (an item is a pair).
#include "support.hpp"

namespace {

/// Results stay in the execution space's memory: doubles on a CPU, floats on a GPU.
void add_all_pairs(const std::string& sweep, const Data& data, const std::string& path = "automatic") {
  const auto policy = policy_named(path);
  if (!policy) return;
  add_benchmark(sweep + "/" + data.name() + "/" + path, [=](benchmark::State& state) {
    const auto features = data.partitioned();
    const Kokkos::View<std::conditional_t<on_gpu, float, double>*> out("bench::out", ccc::pair_count(data.features));
    measure(state, ccc::pair_count(data.features), [&] { ccc::coefficients(Exec{}, features, out, *policy); });
  });
}

/// Features enough for a fraction of a second, where a pair costs `relative_cost` times the usual.
std::int64_t features_for(double relative_cost) {
  return std::max<std::int64_t>(64, std::llround((on_gpu ? 10'000 : 1500) / std::sqrt(std::max(1.0, relative_cost))));
}

}  // namespace

void add_coefficient_benchmarks() {
  for (const Data& data : {Data{20'000, 128}, Data{2000, 1000}, Data{2000, 1000, "zeros"}, Data{2, 1'000'000}}) {
    add_benchmark("partition/" + data.name(), [=](benchmark::State& state) {
      const HostMatrix values = data.values();
      measure(state, data.features * data.objects, [&] { ccc::partition(Exec{}, values); });
    });
  }
  for (const std::int64_t objects : {30, 1000, 100'000, 1'000'000, 10'000'000}) {
    add_benchmark("pair/" + std::to_string(objects), [=](benchmark::State& state) {
      const HostMatrix values = Data{2, objects}.values();
      const auto row = [&](int i) { return std::span<const double>(&values(i, 0), objects); };
      measure(state, 1, [&] { ccc::coefficient(row(0), row(1)); });
    });
  }

  for (const char* kind : {"uniform", "zeros"}) {
    for (const char* path : {"tensor", "avx512", "avx2", "simd128", "portable"}) {
      add_all_pairs("headline", {on_gpu ? 10'000 : 2000, 1000, kind}, path);
    }
  }
  for (const std::int64_t features : {30, 300, 3000}) add_all_pairs("features", {features, 1000});
  for (const std::int64_t objects :
       {30, 128, 271, 1000, 4000, 13'777, 13'778, 32'767, 32'768, 65'535, 65'536, 250'000, 1'000'000}) {
    add_all_pairs("objects", {features_for(static_cast<double>(objects) / (on_gpu ? 400 : 1000)), objects});
  }
  for (const int k : {5, 10, 11, 16, 17, 24, 32}) {
    const Data data{features_for(std::pow(k / 10.0, 4)), 1000, "uniform", 0, k};
    add_all_pairs("k", data);
    if (k != 10 && k != 16) continue;
    for (const char* scratch : {"local", "global"})
      add_all_pairs("scratch", {features_for(k == 10 ? 16 : 100), 1000, "uniform", 0, k}, scratch);
  }
  add_all_pairs("ties", {features_for(1), 1000, "tied"});
  add_all_pairs("ties", {features_for(50), 1000, "gaps"});
  for (const std::int64_t categories : {2, 16, 40, 80, 81, 300, 1000}) {
    add_all_pairs("categories", {features_for(50), 1000, "categories", categories});
  }
}
