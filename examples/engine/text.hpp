// Messages from their parts.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace engine {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(text(parts...));
}

/// The shortest text that reads back as the same number.
inline std::string shortest(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr};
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
inline std::string shown(const std::vector<std::string>& names, std::size_t most = 5) {
  std::string result;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) result += (i > 0 ? ", " : "") + shown(names[i]);
  return names.size() > most ? text(result, " and ", names.size() - most, " more") : result;
}

inline std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

inline std::vector<std::string> split_commas(const std::string& word) {
  std::vector<std::string> items;
  std::istringstream stream(word);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

}  // namespace engine
