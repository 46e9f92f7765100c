#include "input/read_ahead.hpp"

#include <algorithm>
#include <future>

namespace cli {

std::optional<PlainRow> ReadAhead::row_at(std::size_t offset) {
  while (next_ < starts_.size() && starts_[next_] < offset) ++next_;
  if (next_ == starts_.size() || starts_[next_] != offset) read_from(offset);
  return rows_[next_];
}

void ReadAhead::read_from(std::size_t offset) {
  constexpr std::size_t bytes_per_thread = 1 << 18;  // enough to repay its start
  constexpr std::size_t least_rounds = 32;           // so that what is held here is small beside the table
  const std::string_view content = sheet_.content.view();
  const std::size_t threads = std::min<std::size_t>(sheet_.threads, content.size() / least_rounds / bytes_per_thread);
  const std::size_t bytes = threads > 1 ? threads * bytes_per_thread : 1;
  const std::size_t end = std::min(offset + bytes, content.size());
  next_ = 0;
  starts_.assign(1, offset);
  // Blank lines must not each get a row of values.
  while (starts_.size() * (sheet_.columns() + 1) < bytes && (offset = content.find('\n', offset)) < end - 1)
    starts_.push_back(++offset);
  rows_.resize(starts_.size());
  values_.resize(std::max(values_.size(), starts_.size() * sheet_.columns()));

  const std::size_t shares = std::clamp<std::size_t>(threads, 1, starts_.size());
  const auto read_share = [&](std::size_t share) {
    for (std::size_t line = share * starts_.size() / shares; line < (share + 1) * starts_.size() / shares; ++line)
      rows_[line] = read_plain_row(sheet_, starts_[line], values_of(line));
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t share = 1; share < shares; ++share) helpers.push_back(std::async(read_share, share));
  read_share(0);
  for (auto& helper : helpers) helper.get();
}

}  // namespace cli
