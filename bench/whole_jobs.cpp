// Whole transcriptomes, from values in host memory to the answer, partitioning included. An item is a pair.
#include "support.hpp"
#include "table.hpp"

#include <sys/mman.h>

namespace {

/// Untouched host memory on huge pages, as NumPy hands out for a large array.
class FreshFloats {
 public:
  explicit FreshFloats(std::size_t count)
      : count_(count),
        data_(mmap(nullptr, count * sizeof(float), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (data_ == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
#ifdef MADV_HUGEPAGE
    madvise(data_, count * sizeof(float), MADV_HUGEPAGE);
#endif
  }
  FreshFloats(const FreshFloats&) = delete;
  FreshFloats& operator=(const FreshFloats&) = delete;
  ~FreshFloats() { munmap(data_, count_ * sizeof(float)); }

  [[nodiscard]] auto view() const {
    return Kokkos::View<float*, Kokkos::HostSpace>(static_cast<float*>(data_), count_);
  }

 private:
  std::size_t count_;
  void* data_;
};

void report_estimate(benchmark::State& state, const ccc::Job& job, const ccc::Policy& policy) {
  const ccc::MemoryNeed need = ccc::memory_needed(Exec{}, job, policy);
  for (const auto& [name, bytes] : {std::pair{"features", need.features},
                                    {"partitioning", need.partitioning},
                                    {"blocks", need.blocks},
                                    {"counting", need.counting},
                                    {"selection", need.selection},
                                    {"peak", need.peak}}) {
    state.counters[std::string("estimate_") + name] = static_cast<double>(on_gpu ? bytes.device : bytes.host);
  }
}

void add_dense_job(const Data& data) {
  add_benchmark("job/dense/" + data.name(), [=](benchmark::State& state) {
    const HostMatrix values = data.values();
    std::vector<std::unique_ptr<FreshFloats>> outputs;  // unmapped after the timing
    measure(state, ccc::pair_count(data.features), [&] {
      outputs.push_back(std::make_unique<FreshFloats>(ccc::pair_count(data.features)));
      ccc::coefficients(Exec{}, ccc::partition(Exec{}, values), outputs.back()->view());
    });
    report_estimate(state, {.features = data.features, .objects = data.objects, .is_float = true}, {});
  });
}

/// Also checks the last selected pairs of the condensed order against the scalar call.
void add_selection_job(const std::string& name, const Data& data, const ccc::Selection& selection,
                       std::size_t budget = 0) {
  add_benchmark("job/" + name + "/" + data.name(), [=](benchmark::State& state) {
    const HostMatrix values = data.values();
    const ccc::Policy policy{.memory_budget = budget};
    std::vector<ccc::SelectedPair> pairs;
    measure(state, ccc::pair_count(data.features), [&] {
      pairs = ccc::select(Exec{}, ccc::all_pairs(ccc::partition(Exec{}, values, {}, policy)), selection, policy).pairs;
    });
    std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return a.index > b.index; });
    const auto row = [&](std::int64_t i) { return std::span<const double>(&values(i, 0), data.objects); };
    for (std::size_t i = 0; i < pairs.size(); i += 1 + pairs.size() / 100) {
      if (ccc::coefficient(row(pairs[i].x), row(pairs[i].y)) != pairs[i].coefficient) {
        return state.SkipWithError("a selected pair differs from the scalar call");
      }
      state.counters["checked_past_2^32"] += pairs[i].index >> 32 != 0 ? 1 : 0;
    }
    report_estimate(state, {.features = data.features, .objects = data.objects, .selection = selection}, policy);
  });
}

/// Independent counts whose objects differ in depth. A tenth of the features follow one programme.
HostMatrix counts_of(const Data& data, double level) {
  HostMatrix values = data.values();
  for (std::int64_t feature = 0; feature < data.features; ++feature) {
    for (std::int64_t object = 0; object < data.objects; ++object) {
      const auto factor =
          static_cast<double>((5 + feature % 16) * (8 + object % 17) * (feature % 10 == 0 ? 1 + object % 2 : 1)) / 200;
      values(feature, object) = std::floor(-std::log(1 - values(feature, object)) * level * factor);
    }
  }
  return values;
}

/// What the command does with counts: it adjusts them for depth, and lists what passes the joint test.
void add_default_job(const std::string& name, const Data& data, double level, const std::string& path) {
  const auto policy = policy_named(path);
  if (!policy) return;
  add_benchmark("job/default/" + name + "/" + path, [=](benchmark::State& state) {
    const HostMatrix values = counts_of(data, level);
    measure(state, ccc::pair_count(data.features), [&] {
      const auto features = ccc::partition(Exec{}, values, {.keeps_values = true}, *policy);
      ccc::select(Exec{}, ccc::all_pairs(ccc::prepare(Exec{}, {features}, {}, *policy).sets[0]),
                  {.fdr = 0.05, .top = 100'000}, *policy);
    });
  });
}

void add_shapes_job(const Data& data, const std::string& path) {
  const auto policy = policy_named(path);
  if (!policy) return;
  add_benchmark("job/shapes/" + path, [=](benchmark::State& state) {
    const HostMatrix values = data.values();
    measure(state, ccc::pair_count(data.features), [&] {
      ccc::select(Exec{}, ccc::all_pairs(ccc::partition(Exec{}, values)), {.top = 1000, .test = ccc::Test::shapes},
                  *policy);
    });
  });
}

void add_table_job(const std::string& path) {
  add_benchmark("table/top_1000", [=](benchmark::State& state) {
    const HostMatrix values = read_table(path);
    measure(state, ccc::pair_count(static_cast<std::int64_t>(values.extent(0))),
            [&] { ccc::select(Exec{}, ccc::all_pairs(ccc::partition(Exec{}, values)), {.top = 1000}); });
  });
}

}  // namespace

void add_whole_jobs(const std::string& table_path) {
  if (!table_path.empty()) add_table_job(table_path);
  add_dense_job({30, 755});  // shows the runtime's fixed memory cost
  add_dense_job({15'811, 128});
  for (const std::int64_t features : {15'811, 50'000}) add_selection_job("top_1000", {features, 128}, {.top = 1000});
  for (const std::string path : {"portable", "avx2", "avx512", "tensor"}) {
    add_default_job("bulk", {on_gpu ? 56'200 : 2000, 755}, 1000, path);
    add_default_job("cells", {on_gpu ? 20'000 : 2000, 10'000}, 0.4, path);
    add_shapes_job({on_gpu ? 56'200 : 4000, 755}, path);
  }
  if (!on_gpu) return;
  add_dense_job({56'200, 755});
  add_selection_job("neighbors_10", {200'000, 755}, {.neighbors = 10}, 2'000'000'000);
}
