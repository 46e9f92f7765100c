// The tensor-core kernel for k = 2..10 in a build for sm_90a. A lane has one pair, so no lane talks to another.
#pragma once

#include <ccc/counting/cuda/best_ari.hpp>
#include <ccc/counting/cuda/group_product.hpp>
#include <ccc/counting/cuda/tensor_pairs.hpp>
#include <ccc/runtime/buffer.hpp>

namespace ccc::detail::tensor {

inline constexpr int most_group_steps = 4;  // whose masks of x fit the registers

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)

/// What a group keeps of its columns while the rows pass.
template <int Steps>
struct alignas(128) GroupColumns {
  SharedTwin twins[Steps][default_twins];
  double together[9][group_columns];

  __device__ void fill(const PairBatch& batch, const Panel& panel, std::int32_t first, std::int32_t lane) {
    const Fragment* bits = panel.y_bits + first / tile_columns * panel.y_tile_fragments() + first % tile_columns * 4;
    for (std::int32_t item = lane; item < default_twins * Steps * 16; item += group_lanes) {
      const Fragment own = load(bits + item / 16 * warp_lanes + item % 16);
      SharedTwin& twin = twins[item / 16 % Steps][item / 16 / Steps];
#pragma unroll
      for (int word = 0; word < 4; ++word) twin.words[word / 2][item / 4 % 4][word % 2][item % 4] = own.words[word];
    }
    if (lane >= 9 * group_columns) return;
    const std::int32_t y = batch.columns[smaller(panel.first_column + first + lane % 4, batch.columns.size - 1)];
    together[lane / 4][lane % 4] = static_cast<double>(batch.y.together_of(y)[lane / 4]);
  }
};

/// The sweep of a lane's pair over all partitions of x, whose masks it streams.
template <int Steps, class Best>
class LanePair {
 public:
  __device__ LanePair(const Fragment* x_bits, const std::int64_t* x_together, const GroupColumns<Steps>& y,
                      std::int32_t objects)
      : x_bits_(x_bits), x_together_(x_together), y_(y), objects_(objects) {
    load_twin();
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
  __device__ __forceinline__ void load_twin() {
#pragma unroll
    for (int step = 0; step < Steps; ++step, x_bits_ += warp_lanes) held_[step] = load(x_bits_);
  }

  template <bool IsHalved>
  __device__ __forceinline__ void meet(std::int32_t k) {
    SquaresOf<1> squares[masked];
    TwinCounts counts[default_twins];
#pragma unroll 1
    for (std::int32_t twin = 0; twin < twins_of(k); ++twin) {
      multiply_twin(held_, descriptor_of(y_.twins[0]), counts);
      load_twin();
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
  const GroupColumns<Steps>& y_;
  std::int32_t objects_;
  Fragment held_[Steps];
  Best best_;
};

/// A block's groups have columns of their own, and share the rows' masks in the cache. It is a plain CUDA kernel,
/// since it needs more shared memory than Kokkos's teams are sure to get. With `has_products` it only answers that.
template <int Steps, class Best>
__global__ void __launch_bounds__(tensor_groups* group_lanes, 1)
    count_in_groups(const PairBatch batch, const Panel panel, bool* has_products) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (has_products != nullptr) return void(*has_products = true);
  extern __shared__ __align__(128) char group_memory[];
  const std::int32_t group = __shfl_sync(~0U, static_cast<std::int32_t>(threadIdx.x) / group_lanes, 0);
  const auto lane = static_cast<std::int32_t>(threadIdx.x) % group_lanes;
  const auto first_column = static_cast<std::int32_t>(blockIdx.x * tensor_groups + group) * group_columns;
  const auto first_row = static_cast<std::int32_t>(blockIdx.y) * tensor_block_rows;
  const std::int32_t rows = smaller(panel.row_tiles * tile_rows, first_row + tensor_block_rows);
  const std::int32_t column = panel.first_column + first_column + lane % group_columns;
  const bool is_below =
      batch.is_triangle && panel.first_column + first_column + group_columns <= panel.first_row + first_row;
  if (first_column >= panel.column_tiles * tile_columns || is_below) return;

  auto& columns = reinterpret_cast<GroupColumns<Steps>*>(group_memory)[group];
  columns.fill(batch, panel, first_column, lane);
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // the vote below is the barrier
  for (std::int32_t top = first_row; top < rows; top += group_rows) {
    const std::int32_t row = top + lane / group_columns;
    const std::int64_t slot = row < rows ? batch.slot(panel.first_row + row, column) : unwanted;
    if (!any_in_group(slot != unwanted, group)) continue;
    const Fragment* x_bits =
        panel.x_bits + smaller(row, rows - 1) / tile_columns * panel.y_tile_fragments() + lane % warp_lanes;
    const std::int32_t x = batch.rows[smaller(panel.first_row + row, batch.rows.size - 1)];
    const Best best = LanePair<Steps, Best>(x_bits, batch.x.together_of(x), columns, batch.present).run();
    if (slot != unwanted) batch.out.store(slot, best.value(), best.details(batch.present));
  }
#endif
}

template <int Steps, class Best>
void launch_groups(const Kokkos::Cuda& exec, const PairBatch& batch, const Panel& panel) {
  constexpr int bytes = tensor_groups * sizeof(GroupColumns<Steps>);
  const dim3 blocks(static_cast<unsigned>(divide_up(panel.column_tiles * tile_columns, tensor_groups * group_columns)),
                    static_cast<unsigned>(divide_up(panel.row_tiles * tile_rows, tensor_block_rows)));
  std::uint64_t kernel = 0;
  Kokkos::Profiling::beginParallelFor("ccc::coefficients::tensor", Kokkos::Tools::Experimental::device_id(exec),
                                      &kernel);
  cudaFuncSetAttribute(count_in_groups<Steps, Best>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  count_in_groups<Steps, Best>
      <<<blocks, tensor_groups * group_lanes, bytes, exec.cuda_stream()>>>(batch, panel, nullptr);
  Kokkos::Profiling::endParallelFor(kernel);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    throw std::runtime_error(std::string("ccc: the tensor kernel did not start: ") + cudaGetErrorString(error));
}

template <class Exec, int Steps = most_group_steps>
void multiply_in_groups(const Exec& exec, const PairBatch& batch, const Panel& panel) {
  if constexpr (Steps > 1) {
    if (panel.steps < Steps) return multiply_in_groups<Exec, Steps - 1>(exec, batch, panel);
  }
  batch.out.details == nullptr ? launch_groups<Steps, BestFraction>(exec, batch, panel)
                               : launch_groups<Steps, BestAri>(exec, batch, panel);
}

/// Only device code knows whether it was built for sm_90a, so the kernel is asked.
template <class Exec>
bool has_group_products(const Exec& exec) {
  static const bool has_them = [&] {
    const Buffer<bool, PinnedSpace> answer("ccc::coefficients::probe", 1);
    *answer.data() = false;
    count_in_groups<1, BestFraction><<<1, 1, 0, exec.cuda_stream()>>>(PairBatch{}, Panel{}, answer.data());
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
