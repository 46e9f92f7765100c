// What follows from a feature's order: its categories, each object's cell, and its labels.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/strided.hpp>

namespace ccc::detail {

/// Counts the categories of each listed feature or, once there is room for them, writes their starts.
struct FindCategories {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  const std::int32_t* features;
  const std::uint32_t* order;
  FeatureInfo* infos;
  std::int32_t* starts;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    FeatureInfo& info = infos[features[item]];
    // One step stands for all the zeros that the order leaves out.
    const std::int32_t zero_steps = info.zeros > 0 ? 1 : 0;
    const std::int32_t steps = info.present - info.zeros + zero_steps;
    const auto is_new = [&](std::int32_t step) -> std::int64_t {
      if (step == info.first_zero && info.zeros > 0) return 1;
      return order[info.first_index + step - (step > info.first_zero ? zero_steps : 0)] >> 31;
    };
    if (starts == nullptr) {
      const auto categories = static_cast<std::int32_t>(worker.sum(steps, is_new));
      worker.once([&] { info.cells = categories; });
      return;
    }
    std::int32_t* own = starts + info.first_start;
    worker.scan(steps, is_new, [&](std::int32_t step, std::int64_t category, std::int64_t begins) {
      if (begins != 0) own[category] = step > info.first_zero ? step + info.zeros - zero_steps : step;
    });
    worker.once([&] { own[info.cells] = info.present; });
  }
};

/// Calls visit(run, index) for the indices [first, last) of a feature's order. Runs begin at the positions
/// start_of(run), and the missing objects are in the run -1.
template <class StartOf, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_order(const Feature& feature, std::int32_t runs, const StartOf& start_of,
                                             std::int64_t first, std::int64_t last, const Visit& visit) {
  const std::int32_t present = feature.index_of(feature.present);
  const auto begin = static_cast<std::int32_t>(first);
  const auto end = static_cast<std::int32_t>(last);
  visit_positions(
      runs, [&](std::int32_t run) { return feature.index_of(start_of(run)); }, begin, smaller(end, present), visit);
  for (std::int32_t index = larger(begin, present); index < end; ++index) visit(-1, index);
}

KOKKOS_INLINE_FUNCTION std::uint8_t cell_byte(std::int32_t cell) {
  return cell < 0 ? missing_cell : static_cast<std::uint8_t>(smaller(cell, std::int32_t{max_byte_cells}));
}

struct WriteCells {
  FeatureTable table;
  std::uint32_t* order;
  std::uint8_t* cell_bytes;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(index)];
    const FeatureInfo& info = table.infos[index];
    std::uint8_t* cells = cell_bytes + info.first_byte;
    std::uint32_t* own = order + info.first_index;
    const bool is_sparse = info.is_sparse();
    visit_order(
        feature, feature.cells, [&](std::int32_t cell) { return feature.starts[cell]; }, first,
        smaller<std::int64_t>(last, table.objects - info.zeros),
        [&](std::int32_t cell, std::int32_t i) {
          const std::uint32_t place = feature.object_at(i);
          cells[place] = cell_byte(cell);
          if (is_sparse) own[i] = (own[i] & new_value_bit) | feature.sparse.objects[place];
        });
  }
};

/// Each object's cluster in one partition, or -1 where it is missing. Zeros that the order leaves out come first, in a
/// launch of their own.
template <class Label>
struct WriteLabels {
  FeatureTable table;
  std::int32_t partition;
  Strided<Label> labels;
  bool is_for_zeros = false;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(index)];
    const auto start_of = [&](std::int32_t cluster) { return feature.cluster_start(partition, cluster); };
    const std::int32_t clusters = feature.clusters(partition);
    if (is_for_zeros) {
      const std::int32_t zero =
          first_where(0, clusters, [&](std::int32_t other) { return start_of(other + 1) > feature.sparse.first_zero; });
      for (std::int64_t object = first; object < last; ++object) labels(index, object) = static_cast<Label>(zero);
      return;
    }
    visit_order(feature, clusters, start_of, first, smaller<std::int64_t>(last, table.objects - feature.sparse.zeros),
                [&](std::int32_t cluster, std::int32_t i) {
                  labels(index, feature.object_at(i)) = static_cast<Label>(cluster);
                });
  }
};

}  // namespace ccc::detail
