#include "commands.hpp"

#include "input/hdf5_formats.hpp"
#include "run.hpp"

namespace cli {
namespace {

void print_info(const Cluster& cluster) {
  if (cluster.rank() != 0) return;
  const EngineGuard guard(std::nullopt);
  auto info = engine::info();
  OutputFile("-").write(text("version\t", info["version"], "\nback end\tKokkos ", info["kokkos"], ", ",
                             info["back_end"], "\ndevice\t", info["device"], "\ncounting\t", info["counting"],
                             "\nMPI\t", Cluster::has_mpi() ? "yes" : "no", "\nHDF5\t", reads_hdf5() ? "yes" : "no",
                             "\n"));
}

}  // namespace

void run_command(const Arguments& arguments, const Cluster& cluster) {
  switch (arguments.command) {
    case Command::pairs: return run_pairs(arguments, cluster);
    case Command::matrix: return run_matrix(arguments, cluster);
    case Command::info: return print_info(cluster);
  }
}

}  // namespace cli
