// A sparse feature with its zeros written out, in one worker's scratch, for the kernels that visit every object.
#pragma once

#include <ccc/features/cells.hpp>

namespace ccc::detail {

KOKKOS_INLINE_FUNCTION std::int64_t expansion_words(std::int64_t objects) {
  return pitch_for(objects) + pitch_for(objects) / 4;
}

/// A dense feature comes back as it is.
template <class Worker>
CCC_OUT_OF_LINE KOKKOS_FUNCTION Feature expand(const Worker& worker, Feature feature, std::int32_t objects,
                                               std::int32_t* scratch) {
  if (feature.cell_of != nullptr) return feature;
  auto* order = reinterpret_cast<std::uint32_t*>(scratch);
  auto* cells = reinterpret_cast<std::uint8_t*>(scratch + pitch_for(objects));
  const std::int32_t first_zero = feature.sparse.first_zero;
  const std::int32_t zeros = feature.sparse.zeros;
  worker.each(pitch_for(objects), [=](std::int32_t object) { cells[object] = object < objects ? idle_cell : 0; });
  worker.each(feature.sparse.size, [&](std::int32_t entry) {
    if (feature.sparse.cells[entry] != idle_cell) cells[feature.sparse.objects[entry]] = feature.sparse.cells[entry];
  });
  worker.each(objects - zeros, [&](std::int32_t i) { order[i < first_zero ? i : i + zeros] = feature.order[i]; });
  const auto is_zero = [=](std::int32_t object) { return std::int64_t{cells[object] == idle_cell}; };
  worker.scan(objects, is_zero, [&](std::int32_t object, std::int64_t before, std::int64_t own) {
    if (own != 0) order[first_zero + before] = object | (before == 0 ? new_value_bit : 0);
  });
  const std::uint8_t zero_cell = cell_byte(feature.zero_cell());
  worker.each(objects,
              [=](std::int32_t object) { cells[object] = cells[object] == idle_cell ? zero_cell : cells[object]; });
  feature.order = order;
  feature.cell_of = cells;
  feature.sparse = {};
  return feature;
}

}  // namespace ccc::detail
