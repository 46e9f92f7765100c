// How much of the host's memory this process may take: the machine's, or less in a container or a batch job.
#pragma once

#include <ccc/types/checks.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <memory>
#include <string>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace ccc::detail {

/// Sorting and the SIMD tiles jump about in large host blocks, where small pages cost faults and TLB misses.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

inline constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// Empty if the file is missing. It spares every user the compile time of <fstream>.
CCC_RARE inline std::string read_small_file(const std::string& path) {
  std::string text;
  if (std::FILE* file = std::fopen(path.c_str(), "r")) {
    text.resize(8192);
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
  }
  return text;
}

/// The number that follows `key` in a text, or else `absent`, as for the word "max".
CCC_RARE inline std::size_t number_after(const std::string& text, const std::string& key, std::size_t absent) {
  if (const std::size_t found = text.find(key); found != std::string::npos)
    std::from_chars(text.data() + found + key.size(), text.data() + text.size(), absent);
  return absent;
}

struct GroupMemory {
  std::size_t limit = no_limit;
  std::size_t free =
      no_limit;  ///< Beside what all of the group's processes hold. Cached files yield, and shared memory does not.
};

/// The least among this process's control groups of Linux, of either version, and their ancestors. `groups` is the text
/// of /proc/self/cgroup. A container sees its own group at the mount point itself.
CCC_RARE inline GroupMemory control_group_memory(const std::string& groups, const std::string& mount) {
  const std::string lines = "\n" + groups;
  GroupMemory least;
  const auto visit = [&](const std::string& key, const char* folder, const char* file, const char* held_key,
                         const char* shared_key) {
    const std::size_t found = lines.find(key);
    if (found == std::string::npos) return;
    const std::size_t path = found + key.size();
    for (std::string group = lines.substr(path, lines.find('\n', path) - path);; group.erase(group.rfind('/'))) {
      const auto read = [&](const char* name) {
        return read_small_file(std::string(mount).append(folder).append(group).append(name));
      };
      if (const std::size_t limit = number_after(read(file), "", no_limit); limit < no_limit / 4) {
        const std::string stat = "\n" + read("/memory.stat");
        const std::size_t held = number_after(stat, held_key, 0) + number_after(stat, shared_key, 0);
        least = {.limit = std::min(least.limit, limit), .free = std::min(least.free, limit - std::min(limit, held))};
      }
      if (!group.starts_with('/')) return;
    }
  };
  visit("\n0::", "", "/memory.max", "\nanon ", "\nshmem ");
  visit("\n0::", "", "/memory.high", "\nanon ", "\nshmem ");
  visit(":memory:", "/memory", "/memory.limit_in_bytes", "\ntotal_rss ", "\ntotal_shmem ");
  return least;
}

CCC_RARE inline GroupMemory own_group_memory() {
  return control_group_memory(read_small_file("/proc/self/cgroup"), "/sys/fs/cgroup");
}

inline std::size_t host_limit() {
  static const std::size_t limit = own_group_memory().limit;
  return limit;
}

#ifdef _SC_PHYS_PAGES

inline std::size_t bytes_of_pages(long pages) { return static_cast<std::size_t>(pages) * sysconf(_SC_PAGESIZE); }

inline std::size_t machine_bytes() {
  static const std::size_t bytes = bytes_of_pages(sysconf(_SC_PHYS_PAGES));
  return bytes;
}

/// The page cache counts as used although it yields on demand, hence the floor. macOS tells no more than that.
inline std::size_t free_machine_bytes() {
#ifdef _SC_AVPHYS_PAGES
  return std::max(bytes_of_pages(sysconf(_SC_AVPHYS_PAGES)), machine_bytes() / 2);
#else
  return machine_bytes() / 2;
#endif
}

/// What this process holds, less the pages of mapped files, which yield too.
inline std::size_t own_bytes() {
  long resident = 0;
  long of_files = 0;
  const int fields = std::sscanf(read_small_file("/proc/self/statm").c_str(), "%*d %ld %ld", &resident, &of_files);
  return fields == 2 ? bytes_of_pages(resident - of_files) : 0;
}

#else

inline std::size_t machine_bytes() { return std::size_t{8} << 30; }
inline std::size_t free_machine_bytes() { return machine_bytes() / 2; }
inline std::size_t own_bytes() { return 0; }

#endif

inline std::size_t free_host_bytes(std::size_t limit = host_limit()) {
  const std::size_t free = free_machine_bytes();
  if (limit >= machine_bytes()) return free;
  // Reading the groups' files takes longer than a small call does, so the answer serves for a moment.
  using Clock = std::chrono::steady_clock;
  static thread_local Clock::time_point stale_at;
  static thread_local std::size_t free_in_group = no_limit;
  if (Clock::now() >= stale_at)
    free_in_group = own_group_memory().free, stale_at = Clock::now() + std::chrono::milliseconds(50);
  return std::min({free, free_in_group, limit - std::min(limit, own_bytes())});
}

}  // namespace ccc::detail
