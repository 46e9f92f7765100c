#include "input/hdf5_guard.hpp"

#include "messages.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace cli::hdf5 {
namespace {

std::array<char, 4096> last_words{};  // not on the heap, which may be what is broken
std::atomic<bool> has_moved_on;

void give_up(int signal_number) {
  if (signal_number == SIGVTALRM && has_moved_on.exchange(false)) return;
  const std::string_view words(last_words.data());
  [[maybe_unused]] const auto written = write(STDERR_FILENO, words.data(), words.size());
  _exit(1);
}

void prepare_last_words(const std::string& words) {
  last_words.fill('\0');
  text("ccc: error: ", words, '\n').copy(last_words.data(), last_words.size() - 1);
}

/// On a stack of their own, since a loop in the file may have used up the usual one.
void catch_crashes() {
  static std::array<char, 1 << 16> room;
  stack_t stack{};
  stack.ss_sp = room.data(), stack.ss_size = room.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = give_up, action.sa_flags = SA_ONSTACK | SA_RESTART;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGVTALRM}) sigaction(number, &action, nullptr);
}

}  // namespace

DamageGuard::DamageGuard(const std::string& file, [[maybe_unused]] std::size_t memory) {
  prepare_last_words(file + " stopped the HDF5 library. The file is damaged: copy or write it again.");
  catch_crashes();
  has_moved_on = true;
  getrlimit(RLIMIT_DATA, &earlier_limit_);
#ifdef __linux__
  std::error_code absent;
  const std::size_t file_bytes = std::filesystem::file_size(file, absent) % (std::size_t{1} << 48);
  constexpr std::size_t best_compression = 1100;  // of gzip
  constexpr std::size_t least_memory = 16 << 20;  // for the library's own caches
  std::size_t pages = 0;                          // the sixth number is that of the data
  std::ifstream("/proc/self/statm") >> pages >> pages >> pages >> pages >> pages >> pages;
  rlimit limit = earlier_limit_;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages * sysconf(_SC_PAGESIZE) + least_memory +
                                                        std::min(memory, 8 * best_compression * file_bytes));
  if (pages > 0) setrlimit(RLIMIT_DATA, &limit);

  // No call on a sound file lasts from one tick to the next. Only this thread's work counts, and no wait for a disk.
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL, event.sigev_signo = SIGVTALRM;
  if (timer_t timer{}; timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) {
    const timespec tick{.tv_sec = static_cast<std::time_t>(std::min<std::size_t>(1 + (file_bytes >> 20), 60)),
                        .tv_nsec = 0};
    const itimerspec ticks{.it_interval = tick, .it_value = tick};
    timer_settime(timer, 0, &ticks, nullptr);
    timer_.reset(timer, timer_delete);
  }
#endif
}

/// The handlers stay, since a broken heap may show only later.
DamageGuard::~DamageGuard() {
  setrlimit(RLIMIT_DATA, &earlier_limit_);
  prepare_last_words(
      "the program crashed after it read HDF5, as a damaged file can make it. If other programs read the file, please "
      "report this.");
}

void DamageGuard::note_progress() { has_moved_on = true; }

}  // namespace cli::hdf5
