// Messages from their parts.
#pragma once

#include <sstream>
#include <string>

namespace engine {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

}  // namespace engine
