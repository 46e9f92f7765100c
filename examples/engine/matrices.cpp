#include "engine.hpp"
#include "sets.hpp"

namespace engine {
namespace {

void write_labels(const Sets& sets, const std::vector<int>& counts, std::int16_t* out) {
  for (const int k : counts) {
    for (const ccc::Features<>& set : sets.all()) {
      const Kokkos::View<std::int16_t**, Kokkos::LayoutRight> labels("ccc::engine::labels", set.size(), set.objects());
      ccc::cluster_labels(Exec{}, set, k, labels);
      Kokkos::deep_copy(
          Kokkos::View<std::int16_t**, Kokkos::LayoutRight, Kokkos::HostSpace>(out, set.size(), set.objects()), labels);
      out += labels.size();
    }
  }
}

/// The matrix begins with its condensed form.
void unfold(double* matrix, std::int64_t size) {
  for (std::int64_t row = size - 1, end = ccc::pair_count(size); row >= 0; end -= size - 1 - row, --row)
    std::copy_backward(matrix + end - (size - 1 - row), matrix + end, matrix + (row + 1) * size);
  constexpr std::int64_t band = 16;  // rows whose mirror images share cache lines
  for (std::int64_t first = 0; first < size; first += band) {
    for (std::int64_t column = first + 1; column < size; ++column) {
      for (std::int64_t row = first; row < std::min(first + band, column); ++row)
        matrix[column * size + row] = matrix[row * size + column];
    }
  }
}

}  // namespace

void Analysis::stream_matrix(bool is_condensed, const std::function<void(const ccc::ResultBlock&)>& sink) const {
  const ccc::Pairs<> all = is_condensed ? sets_->pairs() : sets_->taken(ccc::cross_pairs(sets_->x(), sets_->y()));
  const ccc::Pairs<> part = all.part(front_.ranks.rank, front_.ranks.size);
  const auto pass_on = [&](ccc::ResultBlock block) {
    block.first += part.offset();
    sink(block);
  };
  ccc::stream(Exec{}, part, pass_on, {}, sets_->policy(Task::computing));
}

void Analysis::write(const DenseOutputs& out) const {
  const ccc::Pairs<> pairs = sets_->pairs();
  if (out.labels != nullptr) write_labels(*sets_, study_.settings.k.resolve(sets_->x().objects()), out.labels);
  const ccc::Policy policy = sets_->policy(Task::computing);
  const auto values = host_view(out.values, pairs.size());
  const auto compute = [&](const auto&... details) {
    if (out.p_values == nullptr) return ccc::coefficients(Exec{}, pairs, values, details..., policy);
    ccc::p_values(Exec{}, pairs, values, host_view(out.p_values, pairs.size()), details..., *sets_->p_values(), policy);
  };
  out.details == nullptr ? compute() : compute(host_view(out.details, pairs.size()));
}

void Analysis::write_matrix(double* out) const {
  write({.values = out});
  if (study_.against) return;
  const std::int64_t size = sets_->x().size();
  unfold(out, size);
  std::vector<ccc::PairIndex> diagonal(size);
  for (std::int64_t i = 0; i < size; ++i) diagonal[i] = {.x = i, .y = i};
  std::vector<double> values(size);
  ccc::coefficients(Exec{}, sets_->taken(ccc::listed_pairs(sets_->x(), diagonal)), host_view(values.data(), size),
                    sets_->policy(Task::describing));
  for (std::int64_t i = 0; i < size; ++i) out[i * size + i] = values[i];
}

}  // namespace engine
