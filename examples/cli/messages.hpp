// Errors, and the notes that go to standard error.
#pragma once

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Exit status 1.
struct DataError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ends the program without a message: the reader has left, or another rank gives the reason.
struct QuietExit {
  int status;
};

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

/// A cell or a name within a message: quoted, short, and harmless to a terminal.
inline std::string shown(std::string_view cell) {
  std::size_t length = std::min<std::size_t>(cell.size(), 60);
  while (length > 0 && length < cell.size() && (cell[length] & 0xc0) == 0x80) --length;
  std::string result = "'";
  for (const char letter : cell.substr(0, length)) result += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  return result + (length < cell.size() ? "...'" : "'");
}

/// The first few of some names.
inline std::string shown(const std::vector<std::string>& names) {
  std::string result;
  for (std::size_t i = 0; i < names.size() && i < 5; ++i) result += (i > 0 ? ", " : "") + shown(names[i]);
  return names.size() > 5 ? text(result, " and ", names.size() - 5, " more") : result;
}

inline std::string place(const std::string& file, std::size_t line, std::size_t column) {
  return text(file, ", line ", line, ", column ", column, ": ");
}

/// `--quiet` drops the notes and keeps the warnings.
struct Messages {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

}  // namespace cli
