// The building blocks of <ccc/device.hpp>, in kernels such as a user would write.
#include "support.hpp"

template <class Exec>
struct TableOfLabels {
  using Table = Kokkos::View<int**, typename Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  Kokkos::View<int**, Kokkos::LayoutLeft, Exec> labels;
  Kokkos::View<int***, Exec> tables;
  Kokkos::View<double*, Exec> indices;

  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    const int pair = team.league_rank();
    const Table table(team.team_scratch(0), 5, 7);
    ccc::device::contingency_table(team, Kokkos::subview(labels, 0, Kokkos::ALL),
                                   Kokkos::subview(labels, pair, Kokkos::ALL), table);
    const double index = ccc::device::adjusted_rand_index(team, table);
    if (team.team_rank() != team.team_size() - 1) return;
    indices(pair) = index;
    for (int i = 0; i < 35; ++i) tables(pair, i / 7, i % 7) = table(i / 7, i % 7);
  }
};

template <class Exec>
struct CoefficientOfFeatures {
  ccc::device::FeatureView features;
  Kokkos::View<double**, Exec> matrix;

  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    const auto size = static_cast<int>(matrix.extent(0));
    const int x = team.league_rank() / size;
    const int y = team.league_rank() % size;
    const double value = features.coefficient(team, x, y, team.team_scratch(1).get_shmem(features.scratch_bytes()));
    if (team.team_rank() == team.team_size() - 1) matrix(x, y) = value;
  }
};

/// A team of one, and one of several where the space has them.
template <class Exec>
std::vector<int> team_sizes() {
  return {1, ccc::detail::on_host<Exec> ? std::min(2, static_cast<int>(Exec{}.concurrency())) : 64};
}

TEST_ON_SPACES("a team counts a contingency table into its scratch, and takes its ARI") {
  constexpr int objects = 301;
  Generator random(40);
  const Kokkos::View<int**, Kokkos::LayoutLeft, Kokkos::HostSpace> labels("test::labels", 4, objects);
  std::vector<oracle::Labels> plain(4);
  for (int i = 0; i < objects; ++i) {
    const int first = random.below(5);
    const int row[] = {first, random.below(7), i % 3 == 0 ? 6 : first, 2};
    for (int pair = 0; pair < 4; ++pair) plain[pair].push_back(labels(pair, i) = row[pair]);
  }
  for (const int team_size : team_sizes<Exec>()) {
    const TableOfLabels<Exec> kernel{on_space<Exec>(labels), Kokkos::View<int***, Exec>("test::tables", 4, 5, 7),
                                     Kokkos::View<double*, Exec>("test::indices", 4)};
    Kokkos::parallel_for(Kokkos::TeamPolicy<Exec>(4, team_size).set_scratch_size(0, Kokkos::PerTeam(1024)), kernel);
    const auto tables = on_host(kernel.tables);
    for (int pair = 0; pair < 4; ++pair) {
      CHECK(same_bits(on_host(kernel.indices)(pair), oracle::ari(plain[0], plain[pair])));
      for (int i = 0; i < objects; ++i) --tables(pair, labels(0, i), labels(pair, i));
    }
    CHECK(std::count(tables.data(), tables.data() + tables.size(), 0) == 4 * 35);
  }
}

TEST_ON_SPACES("a team takes the coefficient of any two features of a set") {
  for (const std::vector<int>& k_list : {std::vector<int>{}, {2, 90}}) {
    Columns columns = Generator(41).full_mix(150);
    columns.push_back(labelled(150, [](int i) { return i % 120; }));
    const auto size = static_cast<int>(columns.size());
    const auto features = features_of<Exec>(columns, k_list);
    for (const int team_size : team_sizes<Exec>()) {
      const CoefficientOfFeatures<Exec> kernel{ccc::device::FeatureView(features),
                                               Kokkos::View<double**, Exec>("test::matrix", size, size)};
      Kokkos::parallel_for(Kokkos::TeamPolicy<Exec>(size * size, team_size)
                               .set_scratch_size(1, Kokkos::PerTeam(kernel.features.scratch_bytes())),
                           kernel);
      const auto matrix = on_host(kernel.matrix);
      for (int i = 0; i < size * size; ++i) {
        CHECK(same_bits(matrix(i / size, i % size),
                        oracle::coefficient(columns[i / size], columns[i % size], k_list).value));
      }
    }
  }
}
