// The limits of containers and batch jobs, read from control groups that the tests lay out in a folder.
#include "support.hpp"

#include <sys/mman.h>

#include <filesystem>
#include <fstream>

namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

ccc::detail::GroupMemory memory_under(const std::string& groups, const Files& files) {
  std::string mount = std::filesystem::temp_directory_path() / "ccc-test-XXXXXX";
  REQUIRE(mkdtemp(mount.data()) != nullptr);
  for (const auto& [name, text] : files) {
    const auto path = std::filesystem::path(mount) / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  const auto memory = ccc::detail::control_group_memory(groups, mount);
  std::filesystem::remove_all(mount);
  return memory;
}

std::size_t limit_under(const std::string& groups, const Files& files) { return memory_under(groups, files).limit; }

}  // namespace

TEST_CASE("the lowest limit among a control group and its ancestors holds") {
  const Files batch{{"slurm/memory.max", "9000000000"},
                    {"slurm/job_7/memory.max", "5000000000"},
                    {"slurm/job_7/step_0/memory.max", "max"},
                    {"slurm/job_8/memory.max", "4096"}};
  CHECK(limit_under("0::/slurm/job_7/step_0\n", batch) == 5'000'000'000);
  CHECK(limit_under("0::/slurm/job_8", batch) == 4096);
  CHECK(limit_under("0::/slurm/job_9\n", batch) == 9'000'000'000);
  CHECK(limit_under("0::/\n", {{"memory.max", "8192"}}) == 8192);
}

TEST_CASE("the limit at which a group is throttled holds too, and what its other processes hold is not free") {
  const Files job{{"job/memory.max", "9000"},
                  {"job/memory.stat", "anon 7100\nfile 1000\nshmem 400\ninactive_anon 1"},
                  {"job/rank/memory.high", "5000"},
                  {"job/rank/memory.stat", "anon 1000"}};
  CHECK(memory_under("0::/job/rank\n", job).limit == 5000);
  CHECK(memory_under("0::/job/rank\n", job).free == 1500);
  CHECK(memory_under("4:memory:/\n", {{"memory/memory.limit_in_bytes", "800"},
                                      {"memory/memory.stat", "rss 1\nshmem 9\ntotal_rss 200\ntotal_shmem 100"}})
            .free == 500);
}

TEST_CASE("control groups of the first version set limits too") {
  const std::string groups = "10:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n";
  const Files on_machine{{"memory/memory.limit_in_bytes", "9223372036854771712"},
                         {"memory/docker/abc/memory.limit_in_bytes", "8192"},
                         {"memory/other/memory.limit_in_bytes", "4096"}};
  CHECK(limit_under(groups, on_machine) == 8192);
  CHECK(limit_under(groups, {{"memory/memory.limit_in_bytes", "12288"}}) == 12'288);  // from inside the container
}

TEST_CASE("control groups that are absent or unreadable set no limit") {
  CHECK(limit_under("", {{"memory.max", "4096"}}) == ccc::detail::no_limit);
  CHECK(limit_under("0::/user\n", {}) == ccc::detail::no_limit);
  for (const char* text : {"max", "", "-1", "99999999999999999999999"}) {
    CHECK(limit_under("0::/user\n", {{"user/memory.max", text}}) == ccc::detail::no_limit);
  }
}

#ifdef __linux__
TEST_CASE("under a limit, what the process holds is not free") {
  constexpr std::size_t block = std::size_t{64} << 20;
  const std::size_t limit = ccc::detail::own_bytes() + 2 * block;
  const auto free_blocks = [&] { return static_cast<double>(ccc::detail::free_host_bytes(limit)) / block; };
  CHECK(std::abs(free_blocks() - 2) < 0.25);
  void* held = mmap(nullptr, block, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  CHECK(std::abs(free_blocks() - 1) < 0.25);
  CHECK(munmap(held, block) == 0);
  CHECK(ccc::detail::free_host_bytes(4096) == 0);
  CHECK(ccc::detail::free_host_bytes() <= ccc::host_memory_limit());
}
#endif
