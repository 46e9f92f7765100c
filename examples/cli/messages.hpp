// Errors, and the notes that go to standard error.
#pragma once

#include <engine/front.hpp>
#include <engine/text.hpp>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

using engine::lower_case;
using engine::shown;
using engine::text;

/// Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A flag that may get past an error. It is tried on the input before it is advised.
struct Remedy {
  enum Flag { features, numeric, categorical, missing_value, objects } flag;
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

inline std::string spell_flag(std::string option, const std::string& value) {
  std::replace(option.begin(), option.end(), '_', '-');
  if (value == "true" || value == "false") return (value == "true" ? "--" : "--no-") + option;
  return text("--", option, value.empty() ? "" : " ", value);
}

/// For the engine's part in reading.
inline engine::Front front_for(Messages& messages) {
  const engine::Say note = [&messages](const std::string& line) { messages.notes.push_back(line); };
  const engine::Say warn = [&messages](const std::string& line) { messages.warnings.push_back(line); };
  return {.warn = warn, .note = note, .detail = note, .spell = spell_flag, .expects_ids = true};
}

}  // namespace cli
