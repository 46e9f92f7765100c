// A draw's coefficient where y has many cuts of the fixed grid. They are constants, so all counts stay in registers.
#pragma once

#include <ccc/counting/portable/by_outlines.hpp>
#include <ccc/math/fixed_grid.hpp>

namespace ccc::detail {

inline constexpr std::int32_t max_fixed_draw_objects = 65'535;  // whose square fits a word

template <int MaxK>
class FixedGridDraw {
 public:
  /// column_at(cut) is where a row has its count of the objects before that cut of y.
  template <class ColumnAt>
  KOKKOS_FORCEINLINE_FUNCTION FixedGridDraw(const OutlinedFeature& y, const Grid& grid, std::int32_t objects,
                                            const ColumnAt& column_at)
      : objects_(objects) {
    unrolled<fixed_cells>([&](int cell) { columns_[cell] = column_at(cell + 1); });
    Outline::Partition of_y = y.outline.first();
    std::int32_t left = y.outline.partitions();
    unrolled<MaxK - 1>([&](int i) {
      if (left == 0 || grid.k(of_y.index()) != i + 2) return;
      in_y_[i] = static_cast<std::int32_t>(y.together[of_y.index()]);
      of_y = of_y.next();
      --left;
    });
  }

  /// row_at(boundary) is where the row of that boundary of x starts. Below `floor` the result may be too low.
  template <class RowAt>
  KOKKOS_FORCEINLINE_FUNCTION double best(const OutlinedFeature& x, double floor, const std::int32_t* counts,
                                          const RowAt& row_at) const {
    const auto all = static_cast<double>(choose_two(objects_));
    double best = 0;
    Outline::Partition of_x = x.outline.first();
    for (std::int32_t left = x.outline.partitions(); left > 0; --left, of_x = of_x.next()) {
      std::uint32_t low[fixed_cells] = {};
      std::uint32_t squares[MaxK - 1] = {};
      for (std::int32_t cluster = 1; cluster <= of_x.clusters(); ++cluster)
        add_cluster(counts, row_at(of_x.bounds()[cluster]), low, squares);
      const auto in_x = static_cast<std::int32_t>(x.together[of_x.index()]);
      unrolled<MaxK - 1>([&](int i) {
        // Rounding is far less than the margin, and few candidates come within it to be worked out exactly.
        constexpr double margin = 1e-9;
        const auto in_both = static_cast<std::int32_t>((squares[i] - objects_) / 2);
        const AriFraction rough = ari_fraction<double>(all, in_both, in_x, in_y_[i]);
        if (in_y_[i] != 0 && rough.numerator >= (larger(best, floor) - margin) * rough.denominator)
          best = larger(best, ari_fraction<std::int64_t>(choose_two(objects_), in_both, in_x, in_y_[i]).value());
      });
    }
    return best;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_cluster(const std::int32_t* counts, std::uint32_t row,
                                               std::uint32_t (&low)[fixed_cells],
                                               std::uint32_t (&squares)[MaxK - 1]) const {
    std::uint32_t strip[fixed_cells + 1];
    strip[0] = 0;
    unrolled<fixed_cells>([&](int cell) {
      const auto high = static_cast<std::uint32_t>(counts[row + columns_[cell]]);
      strip[cell + 1] = high - low[cell];
      low[cell] = high;
    });
    for_each_fixed_cluster<MaxK>([&](auto cluster) {
      using Cluster = decltype(cluster);
      const std::uint32_t count = strip[Cluster::high] - strip[Cluster::low];
      squares[Cluster::k - 2] += count * count;
    });
  }

  std::int32_t objects_;
  std::uint32_t columns_[fixed_cells];
  std::int32_t in_y_[MaxK - 1] = {};  ///< 0 for a k that is not listed, or repeats another's partition.
};

}  // namespace ccc::detail
