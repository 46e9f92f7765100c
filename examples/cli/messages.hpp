// Errors, and the notes that go to standard error.
#pragma once

#include <engine/text.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

using engine::text;

/// Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A flag that may get past an error. It is tried on the input before it is advised.
struct Remedy {
  enum Flag { features, numeric, categorical, missing_value } flag;
  std::vector<std::string> values;
  std::string occasion;  ///< Such as "If features are in rows".
};

/// Exit status 1.
struct DataError : std::runtime_error {
  explicit DataError(const std::string& message, std::vector<Remedy> ways_out = {})
      : std::runtime_error(message), remedies(std::move(ways_out)) {}

  std::vector<Remedy> remedies;
};

/// Ends the program without a message: the reader has left, or another rank gives the reason.
struct QuietExit {
  int status;
};

/// A cell or a name within a message: quoted, short, and harmless to a terminal.
inline std::string shown(std::string_view cell) {
  std::size_t length = std::min<std::size_t>(cell.size(), 60);
  while (length > 0 && length < cell.size() && (cell[length] & 0xc0) == 0x80) --length;
  std::string result = "'";
  for (const char letter : cell.substr(0, length)) result += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  return result + (length < cell.size() ? "...'" : "'");
}

/// The first few of some names.
inline std::string shown(const std::vector<std::string>& names, std::size_t most = 5) {
  std::string result;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) result += (i > 0 ? ", " : "") + shown(names[i]);
  return names.size() > most ? text(result, " and ", names.size() - most, " more") : result;
}

/// A flag's value within a message: whole, and as a shell takes it.
inline std::string as_argument(std::string_view value) {
  std::string result = "'";
  for (const char letter : value)
    result += letter == '\'' ? "'\\''" : std::string(1, static_cast<unsigned char>(letter) < ' ' ? '?' : letter);
  return result + "'";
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
