// Reads the plain rows of a large table on several threads, ahead of the one that takes all rows in order.
#pragma once

#include "input/plain_row.hpp"

namespace cli {

class ReadAhead {
 public:
  explicit ReadAhead(const Sheet& sheet) : sheet_(sheet) {}

  /// As read_plain_row, for offsets that ascend.
  std::optional<PlainRow> row_at(std::size_t offset);
  /// Of the row that was asked for last.
  std::span<double> values() { return values_of(next_); }

 private:
  void read_from(std::size_t offset);
  std::span<double> values_of(std::size_t line) {
    return std::span(values_).subspan(line * sheet_.columns(), sheet_.columns());
  }

  const Sheet& sheet_;
  std::vector<std::size_t> starts_;  ///< Of lines. One within a quoted cell is read in vain.
  std::vector<std::optional<PlainRow>> rows_;
  std::vector<double> values_;
  std::size_t next_ = 0;
};

}  // namespace cli
