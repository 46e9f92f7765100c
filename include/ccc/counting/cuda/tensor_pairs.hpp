// The tensor-core kernel for complete numeric features, and what stands in for it without CUDA.
#pragma once

#include <ccc/counting/cuda/pack_operands.hpp>
#include <ccc/counting/cuda/sweeps.hpp>

namespace ccc::detail::tensor {

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)

template <class Exec>
inline constexpr bool is_compiled_for = std::is_same_v<Exec, Kokkos::Cuda>;

/// A team takes a small rectangle of tiles, whose warps share their masks in the cache.
template <class Sweep>
struct TensorPairs {
  PairBatch batch;
  Panel panel;
  std::int32_t row_teams;

  __device__ void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& team) const {
    const std::int32_t row_tile =
        team.league_rank() % row_teams * Sweep::team_rows + team.team_rank() % Sweep::team_rows;
    const std::int32_t column_tile =
        team.league_rank() / row_teams * Sweep::team_columns + team.team_rank() / Sweep::team_rows;
    if (row_tile >= panel.row_tiles || column_tile >= panel.column_tiles) return;
    WarpTile tile(batch, panel, row_tile, column_tile);
    if (!tile.is_wanted()) return;
    Sweep::run(tile, panel);
    tile.store();
  }
};

template <class Sweep, class Exec>
void multiply_by(const Exec& exec, const PairBatch& batch, const Panel& panel) {
  constexpr int warps = Sweep::team_rows * Sweep::team_columns;
  using Teams = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<warps * warp_lanes, Sweep::resident_warps / warps>>;
  const auto row_teams = static_cast<std::int32_t>(divide_up(panel.row_tiles, Sweep::team_rows));
  const auto teams = static_cast<int>(row_teams * divide_up(panel.column_tiles, Sweep::team_columns));
  Kokkos::parallel_for(Sweep::label, light_weight(Teams(exec, teams, warps, warp_lanes)),
                       TensorPairs<Sweep>{.batch = batch, .panel = panel, .row_teams = row_teams});
}

template <class Exec>
void multiply(const Exec& exec, const PairBatch& batch, const Panel& panel) {
  switch (panel.partitions.listed == default_list ? panel.steps : 0) {
    case 1: return multiply_by<DefaultSweep<1>>(exec, batch, panel);
    case 2: return multiply_by<DefaultSweep<2>>(exec, batch, panel);
    case 3: return multiply_by<DefaultSweep<3>>(exec, batch, panel);
    case 4: return multiply_by<DefaultSweep<4>>(exec, batch, panel);
    default: return multiply_by<GeneralSweep>(exec, batch, panel);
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

template <class Exec>
bool is_on_hopper(const Exec& exec) {
  if constexpr (is_compiled_for<Exec>) {
    return exec.cuda_device_prop().major == 9;
  } else {
    return false;
  }
}

#else

template <class Exec>
inline constexpr bool is_compiled_for = false;

template <class Exec>
void multiply(const Exec&, const PairBatch&, const Panel&);

template <class Exec>
int capability(const Exec&) {
  return 0;
}

template <class Exec>
bool is_on_hopper(const Exec&) {
  return false;
}

#endif

}  // namespace ccc::detail::tensor
