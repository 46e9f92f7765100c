#include "output/file.hpp"

#include "messages.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

namespace cli {
namespace {

/// Temporary files that have names, for the signal handler: a matrix and its two lists of names at most.
std::array<std::atomic<const char*>, 3> named_temporaries;

void remove_temporaries(int signal_number) {
  for (const auto& name : named_temporaries) {
    if (const char* path = name.load()) unlink(path);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void swap_temporary(const char* from, const char* to) {
  for (auto& name : named_temporaries) {
    const char* expected = from;
    if (name.compare_exchange_strong(expected, to)) return;
  }
}

std::string descriptor_path(int descriptor) { return text("/proc/self/fd/", descriptor); }

/// Unlike std::filesystem::canonical, it also follows a link to a file that is yet to be.
std::filesystem::path behind_links(std::filesystem::path path) {
  while (std::filesystem::is_symlink(path)) path = path.parent_path() / std::filesystem::read_symlink(path);
  return std::filesystem::absolute(path);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path.empty() || path == "-" ? "standard output" : path) {
  struct stat older {};
  const bool exists = stat(path.c_str(), &older) == 0;
  if (name_ != path || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(older.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
    target_ = behind_links(path);
    open_beside_target();
    if (exists && descriptor_ >= 0) fchmod(descriptor_, older.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
  if (lower_case(path).ends_with(".gz") && (gzip_ = gzdopen(dup(descriptor_), "wb3")) == nullptr) fail();
}

void OutputFile::open_beside_target() {
  const std::filesystem::path folder = std::filesystem::path(target_).parent_path();
  temporary_ = folder / text(".ccc-", std::hex, std::random_device()(), "-", getpid(), ".part");
#ifdef O_TMPFILE
  // A file without a name is gone even after SIGKILL.
  if (access("/proc/self/fd", R_OK) == 0) descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
#endif
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal_number, remove_temporaries) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  is_linked_ = descriptor_ >= 0;
  if (is_linked_) swap_temporary(nullptr, temporary_.c_str());
}

OutputFile::~OutputFile() {
  if (gzip_ != nullptr) gzclose(gzip_);
  if (descriptor_ >= 0) close(descriptor_);
  if (is_linked_) unlink(temporary_.c_str());
  swap_temporary(temporary_.c_str(), nullptr);
}

void OutputFile::fail() const {
  if (errno == EPIPE) throw QuietExit{0};
  throw DataError(text("cannot write ", name_, ": ", std::strerror(errno)));
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 30));
    const ssize_t written =
        gzip_ != nullptr ? gzwrite(gzip_, bytes.data(), size) : ::write(descriptor_, bytes.data(), size);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) fail();
    bytes.remove_prefix(written);
  }
}

void OutputFile::flush() {
  if (gzip_ != nullptr && gzclose(std::exchange(gzip_, nullptr)) != Z_OK) fail();
  if (target_.empty()) return;
  if (fsync(descriptor_) != 0) fail();
  if (!is_linked_ &&
      linkat(AT_FDCWD, descriptor_path(descriptor_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
  is_linked_ = true;
}

void OutputFile::commit() {
  flush();
  if (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  is_linked_ = false;
}

}  // namespace cli
