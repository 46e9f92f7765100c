#include "engine.hpp"

#include <ccc/ccc.hpp>

#include <array>
#include <span>

namespace engine {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
auto host_view(T* data, std::int64_t size) {
  return Kokkos::View<T*, Kokkos::HostSpace>(data, size);
}

ccc::ClusterCounts counts_of(const ClusterCounts& k) {
  return k ? std::visit([](const auto& given) { return ccc::ClusterCounts(given); }, *k) : ccc::ClusterCounts();
}

ccc::Policy policy_for(Control& control, bool reports) {
  return {.progress = [&control, reports](double fraction) {
    if (reports) control.fraction = fraction;
    return !control.is_cancelled;
  }};
}

ccc::Features<> partition(const FeatureSet& set, const ClusterCounts& k, Control& control) {
  std::vector<ccc::Features<>> parts;
  for (const Matrix& matrix : set.matrices) {
    const auto build = [&]<class T>(const T* data) {
      const Kokkos::View<const T**, Kokkos::LayoutStride, Kokkos::HostSpace> values(
          data, Kokkos::LayoutStride(matrix.rows, matrix.row_stride, matrix.columns, matrix.column_stride));
      return matrix.is_categorical ? ccc::categorical(Exec{}, values, {}, policy_for(control, false))
                                   : ccc::partition(Exec{}, values, {.k = counts_of(k)}, policy_for(control, false));
    };
    parts.push_back(std::visit(build, matrix.data));
  }
  return parts.size() == 1 ? parts.front() : ccc::concatenate(Exec{}, parts, set.places);
}

struct Partitioned {
  Partitioned(const Job& job, Control& control) : sets{partition(job.x, job.k, control)} {
    if (job.y) sets.push_back(partition(*job.y, job.k, control));
  }

  [[nodiscard]] ccc::Pairs<> pairs() const {
    return sets.size() == 1 ? ccc::all_pairs(sets[0]) : ccc::cross_pairs(sets[0], sets[1]);
  }

  std::vector<ccc::Features<>> sets;
};

void write_labels(const Partitioned& features, const std::vector<int>& counts, std::int16_t* out) {
  for (const int k : counts) {
    for (const ccc::Features<>& set : features.sets) {
      const Kokkos::View<std::int16_t**, Kokkos::LayoutRight> labels("ccc::python::labels", set.size(), set.objects());
      ccc::cluster_labels(Exec{}, set, k, labels);
      Kokkos::deep_copy(
          Kokkos::View<std::int16_t**, Kokkos::LayoutRight, Kokkos::HostSpace>(out, set.size(), set.objects()), labels);
      out += labels.size();
    }
  }
}

}  // namespace

void start() {
  std::array<std::string, 2> settings{"python", "--kokkos-disable-warnings"};
  std::array<char*, 3> pointers{settings[0].data(), settings[1].data(), nullptr};
  int count = 2;
  Kokkos::initialize(count, pointers.data());
}

void stop() { Kokkos::finalize(); }

std::map<std::string, std::string> info() {
  return {{"version", ccc::version},
          {"back_end", Exec::name()},
          {"counting", std::string(ccc::name(ccc::default_counting(Exec{})))}};
}

std::vector<int> cluster_counts(const ClusterCounts& k, std::int64_t objects) { return counts_of(k).resolve(objects); }

void dense(const Job& job, const DenseOutputs& out, Control& control) {
  const Partitioned features(job, control);
  const ccc::Pairs<> pairs = features.pairs();
  if (out.labels != nullptr) write_labels(features, cluster_counts(job.k, features.sets[0].objects()), out.labels);

  const ccc::Policy policy = policy_for(control, true);
  const auto values = host_view(out.values, pairs.size());
  const auto p_values = host_view(out.p_values, out.p_values == nullptr ? 0 : pairs.size());
  const auto compute = [&](const auto&... details) {
    if (!job.permutations) return ccc::coefficients(Exec{}, pairs, values, details..., policy);
    ccc::p_values(Exec{}, pairs, values, p_values, details..., {*job.permutations, job.seed}, policy);
    if (out.q_values != nullptr)
      ccc::q_values(Exec{}, p_values, host_view(out.q_values, pairs.size()), *job.permutations,
                    policy_for(control, false));
  };
  static_assert(sizeof(ccc::PairDetails) == 3 * sizeof(std::int32_t));
  out.details == nullptr ? compute()
                         : compute(host_view(reinterpret_cast<ccc::PairDetails*>(out.details), pairs.size()));

  if (out.diagonal == nullptr) return;
  std::vector<ccc::PairIndex> diagonal;
  for (std::int64_t i = 0; i < features.sets[0].size(); ++i) diagonal.push_back({i, i});
  ccc::coefficients(Exec{}, ccc::listed_pairs(features.sets[0], diagonal),
                    host_view(out.diagonal, std::ssize(diagonal)), policy_for(control, false));
}

std::vector<SelectedPair> select(const Job& job, const Criteria& criteria, Control& control) {
  ccc::Selection selection{criteria.min, criteria.fdr, criteria.neighbors, criteria.top};
  if (job.permutations) selection.p_values = {*job.permutations, job.seed};
  const ccc::Selected selected =
      ccc::select(Exec{}, Partitioned(job, control).pairs(), selection, policy_for(control, true));
  std::vector<SelectedPair> pairs;
  pairs.reserve(selected.pairs.size());
  for (const ccc::SelectedPair& pair : selected.pairs) {
    pairs.push_back({pair.x, pair.y, pair.coefficient, pair.p_value, pair.q_value, pair.details.objects,
                     pair.details.k_x, pair.details.k_y});
  }
  return pairs;
}

Explanation explain(const std::vector<double>& x, const std::vector<double>& y,
                    const std::vector<std::int64_t>& categorical, const ClusterCounts& k) {
  const auto result = ccc::explain(x, y, {.k = counts_of(k), .categorical = categorical});
  return {result.coefficient, result.details.k_x, result.details.k_y, result.x.cuts, result.y.cuts};
}

double adjusted_rand_index(const std::int64_t* a, const std::int64_t* b, std::size_t objects) {
  return ccc::adjusted_rand_index(std::span(a, objects), std::span(b, objects));
}

}  // namespace engine
