#include "output/progress_bar.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace cli {

ProgressBar::~ProgressBar() {
  if (is_shown_) clear();
}

void ProgressBar::clear() {
  if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressBar::count_draws(std::int64_t draws, std::int64_t open_pairs) {
  draws_ = ", " + std::to_string(draws) + " draws, " + std::to_string(open_pairs) + " pairs open";
}

void ProgressBar::update(double fraction) {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!is_shown_ || seconds < 0.3 || fraction <= 0) return;
  constexpr int width = 16;
  std::string bar(static_cast<std::size_t>(fraction * width), '#');
  bar.resize(width, '.');
  const auto left = static_cast<long>(std::min(1e9, seconds * (1 - fraction) / fraction + 0.5));
  std::fprintf(stderr, "\r%s [%s] %3.0f%%, %ld:%02ld:%02ld left%s\033[K", task_.c_str(), bar.c_str(), 100 * fraction,
               left / 3600, left / 60 % 60, left % 60, draws_.c_str());
  is_drawn_ = true;
}

}  // namespace cli
