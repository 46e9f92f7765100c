// How much of the host's memory this process may take: the machine's, or less in a container or a batch job.
#pragma once

#include <ccc/types/checks.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <string>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace ccc::detail {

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

/// The lowest limit of a control group and its ancestors. A container sees its own group at the mount point itself.
CCC_RARE inline std::size_t lowest_limit(const std::string& mount, std::string group, const char* file) {
  std::size_t lowest = no_limit;
  for (;; group.erase(group.rfind('/'))) {
    const std::string text = read_small_file(std::string(mount).append(group).append(file));
    std::size_t limit = no_limit;  // stays so for the word "max"
    std::from_chars(text.data(), text.data() + text.size(), limit);
    lowest = std::min(lowest, limit);
    if (!group.starts_with('/')) return lowest;
  }
}

/// Under Linux's control groups of either version. `groups` is the text of /proc/self/cgroup.
CCC_RARE inline std::size_t control_group_limit(const std::string& groups, const std::string& mount) {
  const std::string lines = "\n" + groups;
  const auto limit_for = [&](const std::string& key, const char* folder, const char* file) {
    const std::size_t found = lines.find(key);
    if (found == std::string::npos) return no_limit;
    const std::size_t path = found + key.size();
    return lowest_limit(mount + folder, lines.substr(path, lines.find('\n', path) - path), file);
  };
  return std::min(limit_for("\n0::", "", "/memory.max"), limit_for(":memory:", "/memory", "/memory.limit_in_bytes"));
}

inline std::size_t host_limit() {
  static const std::size_t limit = control_group_limit(read_small_file("/proc/self/cgroup"), "/sys/fs/cgroup");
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
  return std::min(free, limit - std::min(limit, own_bytes()));
}

}  // namespace ccc::detail
