// Splits text into records and their cells, with quotes as in RFC 4180.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Where a record begins.
struct Position {
  std::size_t offset = 0;
  std::size_t line = 1;
};

using Cells = std::vector<std::string_view>;

/// Literal quotes protect no delimiter, and are dropped only where they enclose a whole cell.
enum class Quotes { protecting, literal };

class RecordReader {
 public:
  /// With a space as the delimiter, any run of spaces separates two cells.
  RecordReader(std::string_view text, char delimiter, std::string file, Position start = {},
               Quotes quotes = Quotes::protecting)
      : text_(text), delimiter_(delimiter), quotes_(quotes), file_(std::move(file)), next_(start) {}

  /// Moves to the next record that has a cell with something in it.
  bool next();

  /// Passes over a line that was read by other means.
  void skip_line(std::size_t next_offset) { next_ = {next_offset, next_.line + 1}; }

  /// Without quotes and padding. Valid until the next record.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] Position position() const { return current_; }
  [[nodiscard]] Position next_position() const { return next_; }
  /// Whether the line begins with '#' outside quotes.
  [[nodiscard]] bool has_hash() const { return has_hash_; }
  /// Whether it is plainly a remark. Others, like "#SampleID" or a mouse "#1", may be a header or a row.
  [[nodiscard]] bool is_remark() const;
  /// The start of a message about a cell, counted from 0.
  [[nodiscard]] std::string place_of(std::size_t cell) const;

 private:
  void split_plain(std::string_view line);
  void split_quoted();
  std::string_view read_quoted(std::size_t& at);

  std::string_view text_;
  char delimiter_;
  Quotes quotes_;
  std::string file_;
  Position current_;
  Position next_;
  bool has_hash_ = false;
  Cells cells_;
  std::deque<std::string> unescaped_;
};

/// Cells up to the last that is not empty.
std::size_t used_width(const Cells& cells);
std::size_t count_filled(const Cells& cells);

}  // namespace cli
