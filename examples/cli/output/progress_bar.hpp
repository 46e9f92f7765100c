// One line on a terminal, with the time left. It stays away for the first moments, and clears itself.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace cli {

class ProgressBar {
 public:
  ProgressBar(std::string task, bool is_shown) : task_(std::move(task)), is_shown_(is_shown) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(double fraction);
  /// For drawing whose end is not known. It shows beside the next update.
  void count_draws(std::int64_t draws, std::int64_t open_pairs);
  /// Makes way for a message.
  static void clear();

 private:
  std::string task_;
  bool is_shown_;
  std::string draws_;
  static inline bool is_drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace cli
