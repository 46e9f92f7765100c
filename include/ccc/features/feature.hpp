// One partitioned feature as kernels see it.
#pragma once

#include <ccc/features/positions.hpp>
#include <ccc/math/ari_formula.hpp>
#include <ccc/math/grid.hpp>

namespace ccc::detail {

/// In a feature's order, marks the first of each run of equal values.
inline constexpr std::uint32_t new_value_bit = std::uint32_t{1} << 31;
inline constexpr std::uint8_t missing_cell = 255;
/// Of an entry of a sparse feature that adds nothing: a stored zero, or the repeat of an index.
inline constexpr std::uint8_t idle_cell = 254;
/// Cell bytes saturate here. Features with more cells are counted through their order.
inline constexpr std::int32_t max_byte_cells = 253;

/// Rows of cell bytes are padded with cell 0 to whole 32-byte words.
KOKKOS_INLINE_FUNCTION constexpr std::int32_t pitch_for(std::int64_t objects) {
  return static_cast<std::int32_t>(divide_up(objects, 32) * 32);
}

/// What a sparse feature has in place of a cell byte for each object. Its zeros are one tie that `order` leaves out.
struct SparseEntries {
  const std::uint32_t* objects = nullptr;  ///< Ascending.
  const std::uint8_t* cells = nullptr;
  std::int32_t size = 0;
  std::int32_t first_zero = 0;  ///< The position at which the zeros begin.
  std::int32_t zeros = 0;
};

struct Feature {
  const std::uint32_t* order = nullptr;   ///< Objects by ascending value, the missing ones last and ascending.
  const std::uint8_t* cell_of = nullptr;  ///< By object, or null.
  const std::int32_t* starts = nullptr;   ///< Cell c holds the positions [starts[c], starts[c + 1]).
  std::int32_t present = 0;
  std::int32_t cells = 0;
  std::int32_t partitions = 0;
  bool is_categorical = false;
  Grid grid{};
  SparseEntries sparse{};

  /// An index of `order` is a position, unless zeros are left out before it.
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t object_at(std::int32_t index) const {
    return order[index] & ~new_value_bit;
  }

  /// The first index of `order` at or past a position.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t index_of(std::int32_t position) const {
    return position <= sparse.first_zero ? position : larger(sparse.first_zero, position - sparse.zeros);
  }

  /// The cell of the zeros that are left out, if there are any.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t zero_cell() const {
    return first_where(0, cells - 1, [&](std::int32_t cell) { return starts[cell + 1] > sparse.first_zero; });
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t missing_object(std::int32_t i) const {
    return object_at(present - sparse.zeros + i);
  }

  /// Where arrays by object or by entry have an object that is not a zero left out.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t place_of(std::uint32_t object) const {
    if (cell_of != nullptr) return static_cast<std::int32_t>(object);
    return first_where(0, sparse.size, [&](std::int32_t entry) { return sparse.objects[entry] >= object; });
  }

  /// Calls visit(object, cell byte) for the objects in [first, last), but for the zeros of a sparse feature.
  CCC_TAKES_HOST_LAMBDAS
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_cell(std::int32_t first, std::int32_t last, const Visit& visit) const {
    if (cell_of != nullptr) {
      for (std::int32_t object = first; object < last; ++object) visit(object, cell_of[object]);
      return;
    }
    const auto object_of = [&](std::int32_t entry) { return static_cast<std::int32_t>(sparse.objects[entry]); };
    for (std::int32_t entry = place_of(first); entry < sparse.size && object_of(entry) < last; ++entry) {
      if (sparse.cells[entry] != idle_cell) visit(object_of(entry), sparse.cells[entry]);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t clusters(std::int32_t partition) const {
    return is_categorical ? cells : grid.k(partition);
  }

  /// The first cell of a cluster.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cut(std::int32_t partition, std::int32_t cluster) const {
    return is_categorical ? cluster : grid.cuts(partition)[cluster];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cluster_start(std::int32_t partition, std::int32_t cluster) const {
    return starts[cut(partition, cluster)];
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t cluster_size(std::int32_t partition, std::int32_t cluster) const {
    return cluster_start(partition, cluster + 1) - cluster_start(partition, cluster);
  }

  /// Pairs of objects that share a cluster.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t together(std::int32_t partition) const {
    std::int64_t pairs = 0;
    for (std::int32_t cluster = 0; cluster < clusters(partition); ++cluster) {
      pairs += choose_two(cluster_size(partition, cluster));
    }
    return pairs;
  }
};

/// Whether so many clusters say nothing about the objects. No numeric feature has such a k.
KOKKOS_INLINE_FUNCTION bool is_trivial(std::int32_t clusters, std::int32_t objects) {
  return clusters == 1 || clusters == objects;
}

/// Calls visit(object, whether x lacks it, whether y does) for the objects that either lacks, in order.
CCC_TAKES_HOST_LAMBDAS
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void each_gap(const Feature& x, const Feature& y, std::int32_t objects,
                                          const Visit& visit) {
  for (std::int32_t i = 0, j = 0; i < objects - x.present || j < objects - y.present;) {
    const std::uint32_t in_x = i < objects - x.present ? x.missing_object(i) : ~0U;
    const std::uint32_t in_y = j < objects - y.present ? y.missing_object(j) : ~0U;
    visit(smaller(in_x, in_y), in_x <= in_y, in_y <= in_x);
    i += in_x <= in_y ? 1 : 0;
    j += in_y <= in_x ? 1 : 0;
  }
}

/// The objects that both features have.
KOKKOS_INLINE_FUNCTION std::int32_t common_objects(const Feature& x, const Feature& y, std::int32_t objects) {
  if (larger(x.present, y.present) == objects) return smaller(x.present, y.present);
  std::int32_t common = objects;
  each_gap(x, y, objects, [&](std::uint32_t, bool, bool) { --common; });
  return common;
}

}  // namespace ccc::detail
