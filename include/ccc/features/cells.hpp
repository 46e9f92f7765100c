// What follows from a feature's order: its categories, each object's cell, and its pair counts.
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
  std::int32_t objects;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    FeatureInfo& info = infos[features[item]];
    const std::uint32_t* own_order = order + std::int64_t{features[item]} * objects;
    const auto is_new = [&](std::int32_t position) { return std::int64_t{own_order[position] >> 31}; };
    if (starts == nullptr) {
      const auto categories = static_cast<std::int32_t>(worker.sum(info.present, is_new));
      worker.once([&] { info.cells = categories; });
      return;
    }
    std::int32_t* own = starts + info.first_start;
    worker.scan(info.present, is_new, [&](std::int32_t position, std::int64_t category, std::int64_t begins) {
      if (begins != 0) own[category] = position;
    });
    worker.once([&] { own[info.cells] = info.present; });
  }
};

struct WriteCells {
  FeatureTable table;
  std::uint8_t* cell_of;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(index)];
    std::uint8_t* cells = cell_of + index * pitch_for(table.objects);
    const auto begin = static_cast<std::int32_t>(first);
    const auto end = static_cast<std::int32_t>(last);
    visit_positions(
        feature.cells, [&](std::int32_t cell) { return feature.starts[cell]; }, begin, smaller(end, feature.present),
        [&](std::int32_t cell, std::int32_t position) {
          cells[feature.object_at(position)] = static_cast<std::uint8_t>(smaller(cell, std::int32_t{max_byte_cells}));
        });
    for (std::int32_t position = larger(begin, feature.present); position < end; ++position) {
      if (position < table.objects) {
        cells[feature.object_at(position)] = missing_cell;
      } else {
        cells[position] = 0;
      }
    }
  }
};

struct WriteTogether {
  FeatureTable table;
  std::int64_t* together;

  KOKKOS_FUNCTION void operator()(std::int64_t pattern, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(pattern * table.copies)];
    for (auto partition = static_cast<std::int32_t>(first); partition < last; ++partition) {
      together[pattern * table.partitions + partition] = feature.is_categorical ? 0 : feature.together(partition);
    }
  }
};

/// Each object's cluster in one partition, or -1 where it is missing.
template <class Label>
struct WriteLabels {
  FeatureTable table;
  std::int32_t partition;
  Strided<Label> labels;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const Feature feature = table[static_cast<std::int32_t>(index)];
    const auto begin = static_cast<std::int32_t>(first);
    const auto end = static_cast<std::int32_t>(last);
    const auto write = [&](std::int32_t cluster, std::int32_t position) {
      labels(index, feature.object_at(position)) = static_cast<Label>(cluster);
    };
    visit_positions(
        feature.clusters(partition), [&](std::int32_t cluster) { return feature.cluster_start(partition, cluster); },
        begin, smaller(end, feature.present), write);
    for (std::int32_t position = larger(begin, feature.present); position < end; ++position) write(-1, position);
  }
};

/// Copies each row to the row that `place` gives it.
template <class T>
struct ScatterRows {
  const T* from;
  T* to;
  const std::int32_t* place;
  std::int64_t length;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) to[place[row] * length + i] = from[row * length + i];
  }
};

}  // namespace ccc::detail
