// The tensor-core kernel for k = 2..10 in a build for sm_90a. A lane has one pair, so no lane talks to another.
#pragma once

#include <ccc/counting/cuda/best_ari.hpp>
#include <ccc/counting/cuda/group_product.hpp>
#include <ccc/counting/cuda/tensor_pairs.hpp>
#include <ccc/runtime/buffer.hpp>

namespace ccc::detail::tensor {

inline constexpr int most_held_steps = 4;    // whose masks of x fit the registers
inline constexpr int most_group_steps = 40;  // whose masks of y fit a block's shared memory

/// Longer features pass through the registers in stretches of 3 or 4 steps, whichever leaves fewer steps empty.
inline int held_steps(std::int64_t steps) {
  if (steps <= most_held_steps) return static_cast<int>(steps);
  return 3 * divide_up(steps, 3) < 4 * divide_up(steps, 4) ? 3 : 4;
}

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)

/// What a group keeps of its columns while the rows pass. The twins follow it, step by step.
struct alignas(128) GroupColumns {
  double together[9][group_columns];

  __host__ __device__ static int bytes(std::int32_t steps) {
    return static_cast<int>(sizeof(GroupColumns) + steps * default_twins * sizeof(SharedTwin));
  }

  __device__ const SharedTwin* twins() const { return reinterpret_cast<const SharedTwin*>(this + 1); }

  /// All `lanes` that share it call this together.
  __device__ void fill(const PairBatch& batch, const Panel& panel, std::int32_t steps, std::int32_t first,
                       std::int32_t lane, std::int32_t lanes) {
    const Fragment* bits = panel.y_bits + first / tile_columns * panel.y_tile_fragments() + first % tile_columns * 4;
    for (std::int32_t item = lane; item < default_twins * steps * 16; item += lanes) {
      const Fragment own = load(bits + item / 16 * warp_lanes + item % 16);
      SharedTwin& twin = reinterpret_cast<SharedTwin*>(this + 1)[item / 16 % steps * default_twins + item / 16 / steps];
#pragma unroll
      for (int word = 0; word < 4; ++word) twin.words[word / 2][item / 4 % 4][word % 2][item % 4] = own.words[word];
    }
    if (lane >= 9 * group_columns) return;
    const std::int32_t y = batch.columns[smaller(panel.first_column + first + lane % 4, batch.columns.size - 1)];
    together[lane / 4][lane % 4] = static_cast<double>(batch.y.together_of(y)[lane / 4]);
  }
};

/// How a block is laid out, where the registers hold so many steps of x: all of them, or a stretch.
template <int Steps, bool IsLong>
struct GroupShape {
  static constexpr int held = Steps;
  static constexpr bool is_long = IsLong;
  static constexpr int groups = IsLong ? long_tensor_groups : tensor_groups;

  /// The groups that take turns at the rows of the same columns, since not each can have its own.
  __host__ __device__ static int sharing(std::int32_t steps) {
    return IsLong && groups * steps > most_group_steps ? groups : 1;
  }
};

/// The sweep of a lane's pair over all partitions of x, whose masks it streams.
template <class Shape, class Best>
class LanePair {
 public:
  __device__ LanePair(const Fragment* x_bits, const std::int64_t* x_together, const GroupColumns& y, std::int32_t steps,
                      std::int32_t objects)
      : x_bits_(x_bits), x_together_(x_together), y_(y), steps_(steps), objects_(objects) {
    load_next(held_);
  }

  __device__ __forceinline__ Best run() {
#pragma unroll 1
    for (std::int32_t even = 6; even <= 10; even += 2) {
      meet<false>(even == 6 ? 2 : even - 1);
      meet<true>(even);
    }
    return best_;
  }

 private:
  static constexpr int masked = 6;
  __device__ static constexpr int masked_k(int i) { return i == 0 ? 2 : i + 5; }

  /// The last load runs past the feature's masks, into the panel's next.
  __device__ __forceinline__ void load_next(Fragment (&into)[Shape::held]) {
#pragma unroll
    for (int step = 0; step < Shape::held; ++step, x_bits_ += warp_lanes) into[step] = load(x_bits_);
  }

  /// The next stretch is on its way while this one is multiplied.
  template <bool Adds>
  __device__ __forceinline__ void count_stretch(std::int32_t first_step, TwinCounts (&counts)[default_twins]) {
    Fragment ahead[Shape::held];
    load_next(ahead);
    multiply_twin<Adds>(held_, descriptor_of(y_.twins()) + first_step * descriptor_step, counts);
#pragma unroll
    for (int step = 0; step < Shape::held; ++step) held_[step] = ahead[step];
  }

  __device__ __forceinline__ void count_twin(TwinCounts (&counts)[default_twins]) {
    if constexpr (Shape::is_long) {
      count_stretch<false>(0, counts);
#pragma unroll 1
      for (std::int32_t step = Shape::held; step < steps_; step += Shape::held) count_stretch<true>(step, counts);
    } else {
      multiply_twin<false>(held_, descriptor_of(y_.twins()), counts);
      load_next(held_);
    }
  }

  template <bool IsHalved>
  __device__ __forceinline__ void meet(std::int32_t k) {
    SquaresOf<1> squares[masked];
    TwinCounts counts[default_twins];
#pragma unroll 1
    for (std::int32_t twin = 0; twin < twins_of(k); ++twin) {
      count_twin(counts);
#pragma unroll
      for (int i = 0, next = 0; i < masked; ++i) {
#pragma unroll
        for (int first = 0; first < masked_k(i); first += 2)
          squares[i].add(counts[next++], IsHalved, i % 2 == 1, first + 1 < masked_k(i));
      }
    }
#pragma unroll
    for (int x_half = 0; x_half <= IsHalved; ++x_half) {
      const auto in_x = static_cast<double>(static_cast<std::uint32_t>(__ldg(x_together_ + (k >> x_half) - 2)));
#pragma unroll
      for (int i = 0; i < masked; ++i) {
        offer(squares[i].of(0, x_half, false), in_x, k >> x_half, masked_k(i));
        if (i % 2 == 1) offer(squares[i].of(0, x_half, true), in_x, k >> x_half, masked_k(i) / 2);
      }
    }
  }

  __device__ __forceinline__ void offer(std::uint32_t squares, double in_x, std::int32_t k_x, std::int32_t k_y) {
    const double all = objects_ * (objects_ - 1) / 2;
    const auto in_both = static_cast<double>((squares - objects_) / 2);
    best_.offer(ari_fraction(all, in_both, in_x, y_.together[k_y - 2][threadIdx.x % group_columns]), k_x, k_y);
  }

  const Fragment* x_bits_;
  const std::int64_t* x_together_;
  const GroupColumns& y_;
  std::int32_t steps_;
  std::int32_t objects_;
  Fragment held_[Shape::held];
  Best best_;
};

/// A block's groups have columns of their own, and share the rows' masks in the cache. It is a plain CUDA kernel,
/// since it needs more shared memory than Kokkos's teams are sure to get. With `has_products` it only answers that.
template <class Shape, class Best>
__global__ void __launch_bounds__(Shape::groups* group_lanes, 1)
    count_in_groups(const PairBatch batch, const Panel panel, bool* has_products) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (has_products != nullptr) return void(*has_products = true);
  extern __shared__ __align__(128) char group_memory[];
  const std::int32_t group = __shfl_sync(~0U, static_cast<std::int32_t>(threadIdx.x) / group_lanes, 0);
  const auto lane = static_cast<std::int32_t>(threadIdx.x) % group_lanes;
  const std::int32_t steps = Shape::is_long ? panel.steps : Shape::held;
  const std::int32_t sharing = Shape::sharing(steps);
  const auto first_column = static_cast<std::int32_t>(blockIdx.x * Shape::groups + group) / sharing * group_columns;
  const auto first_row = static_cast<std::int32_t>(blockIdx.y) * tensor_block_rows;
  const std::int32_t rows = smaller(panel.row_tiles * tile_rows, first_row + tensor_block_rows);
  const std::int32_t column = panel.first_column + first_column + lane % group_columns;
  const bool is_below =
      batch.is_triangle && panel.first_column + first_column + group_columns <= panel.first_row + first_row;
  if (first_column >= panel.column_tiles * tile_columns || is_below) return;

  auto& columns = *reinterpret_cast<GroupColumns*>(group_memory + group / sharing * GroupColumns::bytes(steps));
  columns.fill(batch, panel, steps, first_column, group % sharing * group_lanes + lane, sharing * group_lanes);
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  if (sharing > 1) __syncthreads();  // for a lone group, the vote below is the barrier
  for (std::int32_t top = first_row + group % sharing * group_rows; top < rows; top += sharing * group_rows) {
    const std::int32_t row = top + lane / group_columns;
    const std::int64_t slot = row < rows ? batch.slot(panel.first_row + row, column) : unwanted;
    if (!any_in_group(slot != unwanted, group)) continue;
    const Fragment* x_bits =
        panel.x_bits + smaller(row, rows - 1) / tile_columns * panel.y_tile_fragments() + lane % warp_lanes;
    const std::int32_t x = batch.rows[smaller(panel.first_row + row, batch.rows.size - 1)];
    const Best best = LanePair<Shape, Best>(x_bits, batch.x.together_of(x), columns, steps, batch.present).run();
    if (slot != unwanted) batch.out.store(slot, best.value(), best.details(batch.present));
  }
#endif
}

template <class Shape>
void launch_groups(const Kokkos::Cuda& exec, const PairBatch& batch, const Panel& panel) {
  const auto count =
      batch.out.details == nullptr ? count_in_groups<Shape, BestFraction> : count_in_groups<Shape, BestAri>;
  const int column_sets = Shape::groups / Shape::sharing(panel.steps);
  const int bytes = column_sets * GroupColumns::bytes(panel.steps);
  const dim3 blocks(static_cast<unsigned>(divide_up(panel.column_tiles * tile_columns, column_sets * group_columns)),
                    static_cast<unsigned>(divide_up(panel.row_tiles * tile_rows, tensor_block_rows)));
  std::uint64_t kernel = 0;
  Kokkos::Profiling::beginParallelFor(
      Shape::is_long ? "ccc::coefficients::tensor_long_groups" : "ccc::coefficients::tensor_groups",
      Kokkos::Tools::Experimental::device_id(exec), &kernel);
  // The limit belongs to the function, so it must also suit a call on another thread.
  cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       Shape::is_long ? Shape::groups * GroupColumns::bytes(most_group_steps / Shape::groups) : bytes);
  count<<<blocks, Shape::groups * group_lanes, bytes, exec.cuda_stream()>>>(batch, panel, nullptr);
  Kokkos::Profiling::endParallelFor(kernel);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    throw std::runtime_error(std::string("ccc: the tensor kernel did not start: ") + cudaGetErrorString(error));
}

template <class Exec>
void multiply_in_groups(const Exec& exec, const PairBatch& batch, const Panel& panel) {
  switch (panel.steps) {
    case 1: return launch_groups<GroupShape<1, false>>(exec, batch, panel);
    case 2: return launch_groups<GroupShape<2, false>>(exec, batch, panel);
    case 3: return launch_groups<GroupShape<3, false>>(exec, batch, panel);
    case 4: return launch_groups<GroupShape<4, false>>(exec, batch, panel);
    default:
      return held_steps(panel.steps) == 3 ? launch_groups<GroupShape<3, true>>(exec, batch, panel)
                                          : launch_groups<GroupShape<4, true>>(exec, batch, panel);
  }
}

/// Only device code knows whether it was built for sm_90a, so the kernel is asked.
template <class Exec>
bool has_group_products(const Exec& exec) {
  static const bool has_them = [&] {
    const Buffer<bool, PinnedSpace> answer("ccc::coefficients::probe", 1);
    *answer.data() = false;
    count_in_groups<GroupShape<1, false>, BestFraction>
        <<<1, 1, 0, exec.cuda_stream()>>>(PairBatch{}, Panel{}, answer.data());
    exec.fence();
    return *answer.data();
  }();
  return has_them;
}

#else

template <class Exec>
void multiply_in_groups(const Exec&, const PairBatch&, const Panel&);

template <class Exec>
bool has_group_products(const Exec&);

#endif

}  // namespace ccc::detail::tensor
