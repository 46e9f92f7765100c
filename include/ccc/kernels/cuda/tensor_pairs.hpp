// Counting on tensor cores, for complete numeric features with k up to 10.
//
// Objects become bits. One AND-and-popcount product of "is in this cluster of x" with "is below this cut
// of y" counts 256 objects for 16 x 8 pairs. Differences between cuts then give every table entry.
#pragma once

#include <ccc/detail/launch.hpp>
#include <ccc/detail/pair_job.hpp>
#include <ccc/kernels/cuda/panel.hpp>

namespace ccc::detail::tensor {

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)

template <class Exec>
inline constexpr bool is_compiled_for = std::is_same_v<Exec, Kokkos::Cuda>;

/// The cells of 32 objects. Objects past the last one lie above every cut.
struct CellWords {
  std::uint32_t words[8];

  __device__ CellWords(const FeatureTable& table, std::int32_t feature, std::int32_t first_object) {
    const auto* cells = reinterpret_cast<const std::uint32_t*>(table.cells_of(feature) + first_object);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const std::int32_t left = table.objects - first_object - 4 * i;
      words[i] = left <= 0 ? 0x7f7f7f7fU : cells[i] | (left < 4 ? 0x7f7f7f7fU << 8 * left : 0);
    }
  }

  /// A bit for each object whose cell is below `cut`, in an order that both operands share.
  __device__ std::uint32_t below(std::uint32_t cut) const {
    std::uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) bits |= (((cut + 127) * 0x01010101U - words[i]) & 0x80808080U) >> i;
    return bits;
  }
};

struct PackOperands {
  PairJob job;
  Panel panel;
  bool packs_rows;

  __device__ void operator()(std::int64_t item) const {
    const auto lane = static_cast<std::int32_t>(item % warp_lanes);
    const auto step = static_cast<std::int32_t>(item / warp_lanes % panel.steps);
    const auto tile = static_cast<std::int32_t>(item / warp_lanes / panel.steps);
    const std::int32_t object = step * step_objects + lane % 4 * 64;
    if (packs_rows) {
      pack_rows(panel.first_row + tile * tile_rows + lane / 4, object,
                panel.x_bits + tile * panel.x_tile_fragments() + step * warp_lanes + lane);
    } else {
      pack_columns(panel.first_column + tile * tile_columns + lane / 4, object,
                   panel.y_bits + (item - lane) * (fixed_cells / 2) + lane);
    }
  }

  __device__ void pack_rows(std::int32_t row, std::int32_t object, Fragment* out) const {
    const std::int32_t upper = job.rows[smaller(row, job.rows.size - 1)];
    const std::int32_t lower = job.rows[smaller(row + 8, job.rows.size - 1)];
    const CellWords cells[4] = {
        {job.x, upper, object}, {job.x, lower, object}, {job.x, upper, object + 32}, {job.x, lower, object + 32}};
    for (std::int32_t partition = 0; partition < job.x.partitions; ++partition) {
      const std::int32_t* cuts = job.x.grid.cuts(partition);
      for (std::int32_t cluster = 0; cluster < job.x.grid.k(partition); ++cluster) {
        Fragment bits;
#pragma unroll
        for (int i = 0; i < 4; ++i) bits.words[i] = cells[i].below(cuts[cluster + 1]) & ~cells[i].below(cuts[cluster]);
        *out = bits;
        out += panel.steps * warp_lanes;
      }
    }
  }

  __device__ void pack_columns(std::int32_t column, std::int32_t object, Fragment* out) const {
    const std::int32_t feature = job.columns[smaller(column, job.columns.size - 1)];
    const CellWords first(job.y, feature, object);
    const CellWords second(job.y, feature, object + 32);
    for (std::uint32_t cut = 1; cut < fixed_cells; cut += 2, out += warp_lanes) {
      *out = {{first.below(cut), second.below(cut), first.below(cut + 1), second.below(cut + 1)}};
    }
  }
};

/// A warp takes one tile, and each of its lanes four pairs. `Sum` holds a sum of squared counts.
template <class Sum>
struct TensorPairs {
  using Member = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;
  static constexpr int warps_per_team = 4;
  static constexpr int pairs = 4;
  PairJob job;
  Panel panel;

  __device__ static Fragment load(const Fragment* fragment) {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(fragment));
    return {{words.x, words.y, words.z, words.w}};
  }

  template <bool Accumulates>
  __device__ static void multiply(const Fragment& x, std::uint32_t y_low, std::uint32_t y_high, std::uint32_t* counts) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%10,%11,%12,%13};"
        : "=r"(counts[0]), "=r"(counts[1]), "=r"(counts[2]), "=r"(counts[3])
        : "r"(x.words[0]), "r"(x.words[1]), "r"(x.words[2]), "r"(x.words[3]), "r"(y_low), "r"(y_high),
          "r"(Accumulates ? counts[0] : 0), "r"(Accumulates ? counts[1] : 0), "r"(Accumulates ? counts[2] : 0),
          "r"(Accumulates ? counts[3] : 0));
#else
    Kokkos::abort("ccc: tensor counting needs a build for compute capability 8.0 or later");
#endif
  }

  /// Adds one step's objects to below[cut - 1] for every cut of y.
  template <bool Accumulates>
  __device__ static void count_step(const Fragment& x, const Fragment* y_bits, std::uint32_t (*below)[pairs]) {
#pragma unroll
    for (int i = 0; i < fixed_cells / 2; ++i) {
      const Fragment y = load(y_bits + i * warp_lanes);
      multiply<Accumulates>(x, y.words[0], y.words[1], below[2 * i]);
      multiply<Accumulates>(x, y.words[2], y.words[3], below[2 * i + 1]);
    }
  }

  __device__ static AriFraction ari(std::int32_t objects, Sum squares, std::int64_t in_x, std::int64_t in_y) {
    if constexpr (sizeof(Sum) == 4) {
      return ari_fraction_in<double>(to_double(choose_two(objects)), (squares - objects) >> 1,
                                     static_cast<std::int32_t>(in_x), static_cast<std::int32_t>(in_y));
    } else {
      return ari_fraction(objects, together_from_squares(squares, objects), in_x, in_y);
    }
  }

  __device__ void operator()(const Member& team) const {
    const auto lane = static_cast<std::int32_t>(threadIdx.x);
    const std::int32_t tile = team.league_rank() * warps_per_team + team.team_rank();
    const std::int32_t row_tile = tile % panel.row_tiles;
    const std::int32_t column_tile = tile / panel.row_tiles;
    if (column_tile >= panel.column_tiles) return;
    const auto row = [&](int pair) { return panel.first_row + row_tile * tile_rows + lane / 4 + pair / 2 * 8; };
    const auto column = [&](int pair) {
      return panel.first_column + column_tile * tile_columns + lane % 4 * 2 + pair % 2;
    };
    const auto x_of = [&](int pair) { return job.rows[smaller(row(pair), job.rows.size - 1)]; };
    const auto y_of = [&](int pair) { return job.columns[smaller(column(pair), job.columns.size - 1)]; };
    const auto slot = [&](int pair) {
      return row(pair) < job.rows.size && column(pair) < job.columns.size ? job.slot(x_of(pair), y_of(pair)) : unwanted;
    };
    if (__all_sync(~0U, (slot(0) & slot(1) & slot(2) & slot(3)) == unwanted)) return;

    const std::int32_t objects = job.x.objects;
    const std::int64_t* x_together[2] = {job.x.together_of(x_of(0)), job.x.together_of(x_of(2))};
    const std::int64_t* y_together[2] = {job.y.together_of(y_of(0)), job.y.together_of(y_of(1))};
    std::uint32_t listed_k = 0;
    for (std::int32_t partition = 0; partition < job.x.partitions; ++partition)
      listed_k |= 1U << job.x.grid.k(partition);
    const Fragment* x_bits = panel.x_bits + row_tile * panel.x_tile_fragments() + lane;
    const Fragment* y_bits = panel.y_bits + column_tile * panel.y_tile_fragments() + lane;
    Fragment next = load(x_bits);
    const auto next_x = [&] {
      const Fragment x = next;
      next = load(x_bits += warp_lanes);
      return x;
    };

    AriFraction best[pairs];
    std::int32_t winner[pairs] = {};
    for (std::int32_t x_partition = 0; x_partition < job.x.partitions; ++x_partition) {
      const std::int32_t k_x = job.x.grid.k(x_partition);
      Sum squares[fixed_partitions][pairs] = {};
#pragma unroll 1
      for (std::int32_t cluster = 0; cluster < k_x; ++cluster) {
        std::uint32_t below[fixed_cells][pairs];
        count_step<false>(next_x(), y_bits, below);
#pragma unroll 1
        for (std::int32_t step = 1; step < panel.steps; ++step) {
          count_step<true>(next_x(), y_bits + step * (fixed_cells / 2 * warp_lanes), below);
        }
        for_each_fixed_cluster([&](auto y_cluster) {
          using Cluster = decltype(y_cluster);
#pragma unroll
          for (int pair = 0; pair < pairs; ++pair) {
            std::uint32_t count = below[Cluster::high - 1][pair];
            if constexpr (Cluster::low > 0) count -= below[Cluster::low - 1][pair];
            squares[Cluster::k - 2][pair] += Sum{count} * count;
          }
        });
      }
      const std::int64_t in_x[2] = {x_together[0][x_partition], x_together[1][x_partition]};
      std::int32_t y_partition = 0;
#pragma unroll
      for (int k_y = 2; k_y <= FixedScratch::max_k; ++k_y) {
        if ((listed_k >> k_y & 1) == 0) continue;
        const std::int64_t in_y[2] = {y_together[0][y_partition], y_together[1][y_partition]};
        ++y_partition;
#pragma unroll
        for (int pair = 0; pair < pairs; ++pair) {
          const AriFraction candidate = ari(objects, squares[k_y - 2][pair], in_x[pair / 2], in_y[pair % 2]);
          if (!candidate.exceeds(best[pair])) continue;
          best[pair] = candidate;
          winner[pair] = k_x * 16 + k_y;
        }
      }
    }
#pragma unroll
    for (int pair = 0; pair < pairs; ++pair) {
      const std::int64_t place = slot(pair);
      if (place != unwanted) job.out.store(place, best[pair].value(), {objects, winner[pair] / 16, winner[pair] % 16});
    }
  }
};

template <class Exec>
void pack(const Exec& exec, const PairJob& job, const Panel& panel, bool packs_rows) {
  const std::int64_t tiles = packs_rows ? panel.row_tiles : panel.column_tiles;
  launch("ccc::coefficients::pack_bits", exec, tiles * panel.steps * warp_lanes, PackOperands{job, panel, packs_rows});
}

template <class Exec>
void multiply(const Exec& exec, const PairJob& job, const Panel& panel) {
  const auto run = [&]<class Kernel>(const Kernel& kernel) {
    using Teams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Kernel::warps_per_team * warp_lanes, 2>>;
    const auto teams =
        static_cast<int>(divide_up(std::int64_t{panel.row_tiles} * panel.column_tiles, Kernel::warps_per_team));
    Kokkos::parallel_for("ccc::coefficients::tensor",
                         light_weight(Teams(exec, teams, Kernel::warps_per_team, warp_lanes)), kernel);
  };
  if (job.x.objects <= max_objects_exact_in_double) {
    run(TensorPairs<std::uint32_t>{job, panel});
  } else {
    run(TensorPairs<std::uint64_t>{job, panel});
  }
}

/// The lower of the device's compute capability and the one that this program was built for, times 10.
template <class Exec>
int capability(const Exec& exec) {
  if constexpr (is_compiled_for<Exec>) {
    const int built_for[] = {__CUDA_ARCH_LIST__};
    return std::min(built_for[0] / 10, exec.cuda_device_prop().major * 10 + exec.cuda_device_prop().minor);
  } else {
    return 0;
  }
}

#else

template <class Exec>
inline constexpr bool is_compiled_for = false;

template <class Exec>
void pack(const Exec&, const PairJob&, const Panel&, bool);

template <class Exec>
void multiply(const Exec&, const PairJob&, const Panel&);

template <class Exec>
int capability(const Exec&) {
  return 0;
}

#endif

}  // namespace ccc::detail::tensor
