#include "cluster.hpp"

#include "messages.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace cli {
namespace {

/// The ranks that a launcher has started at least, or 0 without one. MPI starts before the options are parsed.
int launched_ranks(int argc, char** argv) {
  const bool is_job = argc > 2;  // and not `info`, or a call for help
  if (!is_job || std::count(argv, argv + argc, std::string_view("--independent")) > 0) return 0;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* value = std::getenv(name)) return std::atoi(value);
  }
  const char* rank = std::getenv("PMIX_RANK");
  return rank == nullptr ? 0 : std::atoi(rank) + 1;
}

}  // namespace

unsigned usable_cores() {
#ifdef CPU_COUNT
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace cli

#ifdef CCC_HAS_MPI
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

namespace cli {
namespace {

constexpr int failure_tag = 1;
constexpr int output_tag = 2;
constexpr int gather_tag = 3;
constexpr int message_bytes = 1 << 22;

int exit_status(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const QuietExit& exit) {
    return exit.status;
  } catch (const UsageError&) {
    return 2;
  } catch (...) {
    return 1;
  }
}

std::fstream open_spool() {
  std::string path = std::filesystem::temp_directory_path() / "ccc-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0)
    throw DataError(text("cannot create ", path, ": ", std::strerror(errno), ". Set TMPDIR to another folder."));
  std::fstream spool(path, std::ios::in | std::ios::out | std::ios::binary);
  unlink(path.c_str());
  close(descriptor);
  return spool;
}

void send_spool(std::fstream& spool) {
  std::string chunk(message_bytes, '\0');
  spool.seekg(0);
  do {
    spool.read(chunk.data(), message_bytes);
    MPI_Ssend(chunk.data(), static_cast<int>(spool.gcount()), MPI_BYTE, 0, output_tag, MPI_COMM_WORLD);
  } while (spool.gcount() > 0);
  if (spool.bad()) throw DataError("cannot read a temporary file back");
}

/// Keeps receiving after a failed write, since the senders would wait for ever.
void receive_spools(int ranks, const Writer& write) {
  std::string chunk(message_bytes, '\0');
  std::exception_ptr error;
  for (int sender = 1; sender < ranks;) {
    MPI_Status status;
    int count = 0;
    MPI_Recv(chunk.data(), message_bytes, MPI_BYTE, sender, output_tag, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    if (count == 0) ++sender;
    try {
      if (!error) write(std::string_view(chunk.data(), count));
    } catch (...) {
      error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace

bool Cluster::has_mpi() { return true; }

// Starting MPI takes a noticeable moment, so a lone process does not.
Cluster::Cluster(int& argc, char**& argv) : is_started_(launched_ranks(argc, argv) > 0) {
  if (!is_started_) return;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (size_ < launched_ranks(argc, argv)) {
    MPI_Finalize();
    throw UsageError(
        "the launcher belongs to another MPI than this ccc was built with, so every rank would do the "
        "whole job. Use that MPI's own mpirun, or give --independent for separate jobs");
  }
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_here_);
  MPI_Comm_free(&machine);
}

Cluster::~Cluster() {
  if (is_started_) MPI_Finalize();
}

bool Cluster::has_failure() const {
  int is_waiting = 0;
  if (size_ > 1) MPI_Iprobe(MPI_ANY_SOURCE, failure_tag, MPI_COMM_WORLD, &is_waiting, MPI_STATUS_IGNORE);
  return is_waiting != 0;
}

void Cluster::together(const std::function<void()>& work) const {
  if (size_ == 1) return work();
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    // A rank that has heard of a failure was probably just cancelled by it.
    if (!has_failure()) error = std::current_exception();
  }
  std::vector<MPI_Request> notices(error ? size_ : 0);
  for (int other = 0; error && other < size_; ++other)
    MPI_Isend(nullptr, 0, MPI_BYTE, other, failure_tag, MPI_COMM_WORLD, &notices[other]);
  const int own = error ? exit_status(error) : -1;
  std::vector<int> statuses(size_);
  MPI_Allgather(&own, 1, MPI_INT, statuses.data(), 1, MPI_INT, MPI_COMM_WORLD);
  int first = -1;
  for (int other = size_ - 1; other >= 0; --other) {
    if (statuses[other] < 0) continue;
    MPI_Recv(nullptr, 0, MPI_BYTE, other, failure_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    first = other;
  }
  MPI_Waitall(static_cast<int>(notices.size()), notices.data(), MPI_STATUSES_IGNORE);
  if (first == rank_) std::rethrow_exception(error);
  if (first >= 0) throw QuietExit{statuses[first]};
}

void Cluster::broadcast(void* data, std::size_t bytes, int root) const {
  for (std::size_t done = 0; size_ > 1 && done < bytes; done += message_bytes) {
    MPI_Bcast(static_cast<char*>(data) + done, static_cast<int>(std::min<std::size_t>(message_bytes, bytes - done)),
              MPI_BYTE, root, MPI_COMM_WORLD);
  }
}

void Cluster::pass_to_first(void* data, std::size_t bytes, int sender) const {
  for (std::size_t done = 0; done < bytes; done += message_bytes) {
    char* chunk = static_cast<char*>(data) + done;
    const int count = static_cast<int>(std::min<std::size_t>(message_bytes, bytes - done));
    if (rank_ == sender) MPI_Send(chunk, count, MPI_BYTE, 0, gather_tag, MPI_COMM_WORLD);
    if (rank_ == 0) MPI_Recv(chunk, count, MPI_BYTE, sender, gather_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

void Cluster::write_in_order(const std::function<void(const Writer&)>& produce, const Writer& write) const {
  if (size_ == 1) return produce(write);
  std::fstream spool;
  together([&] {
    if (rank_ == 0) return produce(write);
    spool = open_spool();
    produce([&](std::string_view bytes) {
      if (spool.write(bytes.data(), std::ssize(bytes)).flush()) return;
      throw DataError(
          text("cannot write a temporary file: ", std::strerror(errno), ". Set TMPDIR to a folder with more room."));
    });
  });
  together([&] { rank_ == 0 ? receive_spools(size_, write) : send_spool(spool); });
}

}  // namespace cli

#else

namespace cli {

bool Cluster::has_mpi() { return false; }

Cluster::Cluster(int& argc, char**& argv) {
  if (launched_ranks(argc, argv) > 1)
    throw UsageError(
        "this ccc was built without MPI, so every rank would do the whole job. For separate jobs, give --independent");
}

Cluster::~Cluster() = default;
bool Cluster::has_failure() const { return false; }
void Cluster::together(const std::function<void()>& work) const { work(); }
void Cluster::broadcast(void* /*data*/, std::size_t /*bytes*/, int /*root*/) const {}
void Cluster::pass_to_first(void* /*data*/, std::size_t /*bytes*/, int /*sender*/) const {}
void Cluster::write_in_order(const std::function<void(const Writer&)>& produce, const Writer& write) const {
  produce(write);
}

}  // namespace cli

#endif
