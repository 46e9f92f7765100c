#include "commands.hpp"

#include "matrix_command.hpp"
#include "pairs_command.hpp"

namespace cli {
namespace {

std::string device_name() {
#if defined(KOKKOS_ENABLE_CUDA)
  return Exec{}.cuda_device_prop().name;
#elif defined(KOKKOS_ENABLE_HIP)
  return Exec{}.hip_device_prop().name;
#else
  return text("CPU, ", Exec{}.concurrency(), Exec{}.concurrency() == 1 ? " thread" : " threads");
#endif
}

void print_info(const Cluster& cluster) {
  if (cluster.rank() != 0) return;
  OutputFile("-").write(text("version\t", ccc::version, "\nback end\tKokkos ", KOKKOS_VERSION / 10000, ".",
                             KOKKOS_VERSION / 100 % 100, ".", KOKKOS_VERSION % 100, ", ", Exec::name(), "\ndevice\t",
                             device_name(), "\ncounting\t", ccc::name(ccc::default_counting(Exec{})), "\nMPI\t",
                             Cluster::has_mpi() ? "yes" : "no", "\n"));
}

}  // namespace

void run_command(const Arguments& arguments, const Cluster& cluster) {
  // Kokkos gives each of a machine's ranks its own GPU, going by the launcher's environment.
  std::vector<std::string> settings{"ccc", "--kokkos-disable-warnings"};
  if (arguments.threads)
    settings.push_back(
        text(KOKKOS_VERSION >= 30700 ? "--kokkos-num-threads=" : "--kokkos-threads=", *arguments.threads));
  std::vector<char*> pointers(settings.size() + 1);
  std::transform(settings.begin(), settings.end(), pointers.begin(),
                 [](std::string& setting) { return setting.data(); });
  int count = static_cast<int>(settings.size());
  const Kokkos::ScopeGuard kokkos(count, pointers.data());

  switch (arguments.command) {
    case Command::pairs: return run_pairs(arguments, cluster);
    case Command::matrix: return run_matrix(arguments, cluster);
    case Command::info: return print_info(cluster);
  }
}

}  // namespace cli
