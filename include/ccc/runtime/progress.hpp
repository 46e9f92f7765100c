// Turns the nested steps of a call into one rising fraction for the caller's callback.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/types/errors.hpp>
#include <ccc/types/policy.hpp>

#include <algorithm>
#include <chrono>
#include <functional>

namespace ccc::detail {

class Progress {
 public:
  explicit Progress(const Policy& policy) : callback_(policy.progress) {}

  /// While it lives, fractions refer to the part [from, to] of the enclosing step.
  class Step {
   public:
    Step(Progress& progress, double from, double to)
        : progress_(progress), outer_start_(progress.start_), outer_width_(progress.width_) {
      progress.start_ += from * outer_width_;
      progress.width_ *= to - from;
    }
    /// The part that `count` of `total` units make up, after `done` of them.
    Step(Progress& progress, std::int64_t done, std::int64_t count, std::int64_t total)
        : Step(progress, ratio(done, total), ratio(done + count, total)) {}
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() {
      progress_.start_ = outer_start_;
      progress_.width_ = outer_width_;
    }

   private:
    Progress& progress_;
    double outer_start_;
    double outer_width_;
  };

  [[nodiscard]] bool is_watched() const { return static_cast<bool>(callback_); }

  /// Reports `done` of the current step's `total`, unless the last report was a moment ago.
  CCC_OUT_OF_LINE void poll(std::int64_t done, std::int64_t total) {
    if (!callback_ || std::chrono::steady_clock::now() < next_report_) return;
    reported_ = std::clamp(start_ + width_ * ratio(done, total), reported_, 1.0);
    if (!callback_(reported_)) throw Cancelled();
    next_report_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  }

  /// Between launches that are too short to wait for each. It waits only when a report is due.
  template <class Exec>
  void poll_behind(const Exec& exec, std::int64_t done, std::int64_t total) {
    if (!callback_ || std::chrono::steady_clock::now() < next_report_) return;
    exec.fence();
    poll(done, total);
  }

  void finish() {
    if (callback_ && !callback_(1.0)) throw Cancelled();
  }

  /// Runs work(first, last) over [0, items), in slices short enough to poll between them.
  template <class Exec, class Work>
  void paced(const Exec& exec, std::int64_t items, double host_nanoseconds_per_item, const Work& work) {
    std::int64_t slice = items;
    if (is_watched()) {
      const double threads = on_host<Exec> ? exec.concurrency() : device_speed_in_host_threads;
      const double per_thread = std::max(1.0, nanoseconds_between_polls / host_nanoseconds_per_item);
      slice = static_cast<std::int64_t>(std::min(per_thread * threads, static_cast<double>(items)));
    }
    for (std::int64_t first = 0; first < items; first += slice) {
      if (first > 0) exec.fence();
      poll(first, items);
      work(first, std::min(first + slice, items));
    }
  }

 private:
  static double ratio(std::int64_t done, std::int64_t total) {
    return done >= total ? 1.0 : static_cast<double>(done) / static_cast<double>(total);
  }

  std::function<bool(double)> callback_;
  double start_ = 0;
  double width_ = 1;
  double reported_ = 0;
  std::chrono::steady_clock::time_point next_report_{};
};

}  // namespace ccc::detail
