// A dense numeric feature's cells without the objects that its partner lacks. Dropping those moves each cut by a few
// places in the order, so only the objects that a cut passes change their cell.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/math/bit_masks.hpp>
#include <ccc/runtime/worker.hpp>

namespace ccc::detail {

/// Some of the positions in a feature's order, as bits with the count before each word.
class PositionSet {
 public:
  KOKKOS_FUNCTION static std::int32_t scratch_words(std::int32_t positions) { return 2 * (positions / 32 + 1); }

  KOKKOS_FUNCTION PositionSet(std::int32_t positions, std::int32_t* scratch)
      : positions_(positions),
        before_(scratch),
        bits_(reinterpret_cast<std::uint32_t*>(scratch) + positions / 32 + 1) {}

  template <class Worker, class Holds>
  KOKKOS_FORCEINLINE_FUNCTION void fill(const Worker& worker, const Holds& holds) const {
    worker.pack_bits(positions_, holds, bits_);
    worker.scan(
        positions_ / 32 + 1, [&](std::int32_t word) { return count_bits(bits_[word]); },
        [&](std::int32_t word, std::int64_t before, std::int64_t) {
          before_[word] = static_cast<std::int32_t>(before);
        });
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has(std::int32_t position) const {
    return (bits_[position / 32] >> position % 32 & 1) != 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t before(std::int32_t position) const {
    return before_[position / 32] +
           static_cast<std::int32_t>(count_bits(bits_[position / 32] & masks::low_bits(position % 32)));
  }

  /// The member that has `rank` others before it, or the end of the order.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t at(std::int32_t rank) const {
    return first_where(0, positions_, [&](std::int32_t position) { return before(position + 1) > rank; });
  }

 private:
  std::int32_t positions_;
  std::int32_t* before_;
  std::uint32_t* bits_;
};

/// Copies both features' cell bytes, in which an object that either lacks is then missing.
template <class Worker>
KOKKOS_FORCEINLINE_FUNCTION void copy_common_cells(const Worker& worker, const Feature& x, const Feature& y,
                                                   std::int32_t words, std::uint32_t* x_cells, std::uint32_t* y_cells) {
  worker.each(words, [&](std::int32_t i) {
    const std::uint32_t in_x = reinterpret_cast<const std::uint32_t*>(x.cell_of)[i];
    const std::uint32_t in_y = reinterpret_cast<const std::uint32_t*>(y.cell_of)[i];
    const std::uint32_t missing = ((in_x | in_y) >> 7 & 0x01010101) * missing_cell;  // no cell has the top bit
    x_cells[i] = in_x | missing;
    y_cells[i] = in_y | missing;
  });
}

struct Remainder {
  std::int32_t objects;
  std::int32_t partitions;  ///< None if nothing is left to partition.
};

/// Updates a copy from copy_common_cells, and writes the cells' new `starts`. The scratch holds two position sets.
template <class Worker>
KOKKOS_FORCEINLINE_FUNCTION Remainder move_cuts(const Worker& worker, const Feature& feature, bool has_ties,
                                                std::uint8_t* cells, std::int32_t* starts, std::int32_t* scratch) {
  const PositionSet kept(feature.present, scratch);
  const PositionSet new_values(feature.present, scratch + PositionSet::scratch_words(feature.present));
  kept.fill(worker, [&](std::int32_t position) { return cells[feature.object_at(position)] != missing_cell; });
  if (has_ties)
    new_values.fill(worker, [&](std::int32_t position) { return feature.order[position] >= new_value_bit; });
  const std::int32_t objects = kept.before(feature.present);
  const auto tie_at = [&](std::int32_t rank) -> Kokkos::pair<std::int32_t, std::int32_t> {
    if (!has_ties) return {rank, rank + 1};
    const std::int32_t next = new_values.before(kept.at(rank) + 1);
    return {kept.before(new_values.at(next - 1)), kept.before(new_values.at(next))};
  };
  const bool is_defined = objects >= 3 && tie_at(0).second != objects;

  // The loop's barrier also frees the scratch, so it is reached in any case.
  worker.each(is_defined ? feature.cells : 0, [&](std::int32_t cell) {
    if (cell == 0) {
      starts[0] = 0;
      starts[feature.cells] = objects;
      return;
    }
    starts[cell] = cell_start(feature.grid.thresholds[cell - 1], objects, tie_at);
    const std::int32_t from = feature.starts[cell];
    const std::int32_t to = kept.at(starts[cell]);
    for (std::int32_t position = smaller(from, to); position < larger(from, to); ++position) {
      if (kept.has(position)) worker.add_to_byte(cells, feature.object_at(position), to < from ? 1 : -1);
    }
  });
  return {.objects = objects, .partitions = is_defined ? feature.grid.partitions_for(objects) : 0};
}

}  // namespace ccc::detail
