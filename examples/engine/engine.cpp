#include "engine.hpp"

#include "sets.hpp"
#include "text.hpp"

namespace engine {
namespace {

std::string device_name() {
#if defined(KOKKOS_ENABLE_CUDA)
  return Exec{}.cuda_device_prop().name;
#elif defined(KOKKOS_ENABLE_HIP)
  return Exec{}.hip_device_prop().name;
#else
  return text("CPU, ", Exec{}.concurrency(), Exec{}.concurrency() == 1 ? " thread" : " threads");
#endif
}

}  // namespace

// Kokkos gives each of a machine's ranks its own GPU, going by the launcher's environment.
void start(std::optional<int> threads) {
  std::vector<std::string> settings{"ccc", "--kokkos-disable-warnings"};
  if (threads)
    settings.push_back(text(KOKKOS_VERSION >= 30700 ? "--kokkos-num-threads=" : "--kokkos-threads=", *threads));
  std::vector<char*> pointers(settings.size() + 1);
  std::transform(settings.begin(), settings.end(), pointers.begin(),
                 [](std::string& setting) { return setting.data(); });
  int count = static_cast<int>(settings.size());
  Kokkos::initialize(count, pointers.data());
}

void stop() { Kokkos::finalize(); }

void prepare_fork() {
#ifdef KOKKOS_ENABLE_OPENMP
  omp_pause_resource_all(omp_pause_soft);
#endif
}

bool survives_fork() {
  return std::string_view(Exec::name()) == "OpenMP" || std::string_view(Exec::name()) == "Serial";
}

std::map<std::string, std::string> info() {
  return {{"version", ccc::version},
          {"kokkos", text(KOKKOS_VERSION / 10000, ".", KOKKOS_VERSION / 100 % 100, ".", KOKKOS_VERSION % 100)},
          {"back_end", Exec::name()},
          {"device", device_name()},
          {"counting", std::string(ccc::name(ccc::default_counting(Exec{})))}};
}

ccc::Explanation<double, double> explain(const std::vector<double>& x, const std::vector<double>& y,
                                         const ccc::Options& options) {
  return ccc::explain(x, y, options);
}

double adjusted_rand_index(std::span<const std::int64_t> a, std::span<const std::int64_t> b) {
  return ccc::adjusted_rand_index(a, b);
}

Analysis::Analysis(const Study& study, const Front& front)
    : study_(study), front_(front), sets_(std::make_unique<Sets>(study, front)) {}

Analysis::~Analysis() = default;

Provenance Analysis::provenance() const {
  constexpr std::array tests{"joint", "ccc", "shapes"};
  const bool is_tested = study_.settings.shows_evidence() || sets_->has_shapes();
  return provenance_of(study_, sets_->adjustment(),
                       is_tested ? tests.at(static_cast<std::size_t>(sets_->tested_pairs().test())) : "");
}

std::vector<double> Analysis::values(bool of_y, std::int64_t feature, bool are_residuals) const {
  const ccc::Features<>& set = of_y ? sets_->y() : sets_->x();
  if (set.is_categorical(feature)) return (of_y ? study_.y() : study_.x).values.column(feature);
  const auto& sets = are_residuals || sets_->plain().empty() ? sets_->all() : sets_->plain();
  return ccc::kept_values(Exec{}, of_y ? sets.back() : sets.front(), feature);
}

bool Analysis::has_residuals(ccc::PairIndex pair) const {
  return !sets_->is_grouped() && sets_->x().is_by_ranks(pair.x) && sets_->y().is_by_ranks(pair.y);
}

FeatureCounts Analysis::counts(bool of_y) const {
  const auto& sets = sets_->plain().empty() ? sets_->all() : sets_->plain();
  const ccc::Features<>& set = of_y ? sets.back() : sets.front();
  FeatureCounts counts;
  for (std::int64_t i = 0; i < set.size(); ++i) {
    counts.constant += set.is_constant(i) ? 1 : 0;
    counts.incomplete += set.missing(i) > 0 ? 1 : 0;
  }
  return counts;
}

}  // namespace engine
