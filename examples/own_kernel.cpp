// The library's building blocks in a kernel of your own: at which lag does a series of labels repeat?
#include <ccc/device.hpp>

#include <cstdio>

using Teams = Kokkos::TeamPolicy<>;
using Table = Kokkos::View<int**, Kokkos::DefaultExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;
constexpr int length = 1000;
constexpr int kinds = 4;
constexpr int lags = 10;

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<int*> series("series", length);
  Kokkos::parallel_for(
      "fill", length, KOKKOS_LAMBDA(int i) { series(i) = i % 7 % kinds; });

  const Kokkos::View<double*> agreement("agreement", lags);
  Kokkos::parallel_for(
      "lags", Teams(lags, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(Table::shmem_size(kinds, kinds))),
      KOKKOS_LAMBDA(const Teams::member_type& team) {
        const int lag = team.league_rank() + 1;
        const Table table(team.team_scratch(0), kinds, kinds);
        ccc::device::contingency_table(team, Kokkos::subview(series, Kokkos::make_pair(0, length - lag)),
                                       Kokkos::subview(series, Kokkos::make_pair(lag, int{length})), table);
        const double index = ccc::device::adjusted_rand_index(team, table);
        Kokkos::single(Kokkos::PerTeam(team), [&] { agreement(lag - 1) = index; });
      });

  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, agreement);
  for (int i = 0; i < lags; ++i) std::printf("lag %d: %.3f\n", i + 1, on_host(i));
}
