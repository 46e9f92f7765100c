#include "input/bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cli {
namespace {

void report_lost_pages(int /*signal_number*/) {
  constexpr std::string_view message = "ccc: error: a file was cut short or lost while it was read. Run again.\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

}  // namespace

Bytes::Bytes(std::string owned) {
  auto owner = std::make_shared<const std::string>(std::move(owned));
  view_ = *owner;
  owner_ = std::move(owner);
}

std::optional<Bytes> Bytes::map(const std::string& path) {
  std::error_code ignored;
  // Asked first, since opening a named pipe twice would lose its writer.
  const int descriptor =
      std::filesystem::is_regular_file(path, ignored) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return std::nullopt;
  struct stat status {};
  const std::size_t size = fstat(descriptor, &status) == 0 ? status.st_size : 0;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (data == MAP_FAILED) return std::nullopt;  // NOLINT(performance-no-int-to-ptr)
  std::signal(SIGBUS, report_lost_pages);
  return Bytes(std::shared_ptr<void>(data, [size](void* mapped) { munmap(mapped, size); }),
               {static_cast<const char*>(data), size});
}

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes,
                       [[maybe_unused]] std::size_t memory) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  constexpr std::size_t least_memory = 128 * page;  // so that the unused part of the last page counts for little
  if (memory >= least_memory && std::align(page, page, data, bytes) != nullptr)
    madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void release_large_blocks_at_once() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 128 << 10);  // NOLINT(concurrency-mt-unsafe)
#endif
}

}  // namespace cli
