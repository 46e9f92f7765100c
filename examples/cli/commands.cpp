#include "commands.hpp"

#include "output/file.hpp"

#include <engine/engine.hpp>

namespace cli {
namespace {

void print_info(const Cluster& cluster) {
  if (cluster.rank() != 0) return;
  auto info = engine::info();
  OutputFile("-").write(text("version\t", info["version"], "\nback end\tKokkos ", info["kokkos"], ", ",
                             info["back_end"], "\ndevice\t", info["device"], "\ncounting\t", info["counting"],
                             "\nMPI\t", Cluster::has_mpi() ? "yes" : "no", "\n"));
}

struct EngineGuard {
  explicit EngineGuard(std::optional<int> threads) { engine::start(threads); }
  EngineGuard(const EngineGuard&) = delete;
  EngineGuard& operator=(const EngineGuard&) = delete;
  ~EngineGuard() { engine::stop(); }
};

}  // namespace

void run_command(const Arguments& arguments, const Cluster& cluster) {
  const EngineGuard guard(arguments.threads);
  switch (arguments.command) {
    case Command::pairs: return run_pairs(arguments, cluster);
    case Command::matrix: return run_matrix(arguments, cluster);
    case Command::info: return print_info(cluster);
  }
}

}  // namespace cli
