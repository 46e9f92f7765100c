// The one place where the version is written. CMake and the Python package read it from here.
#pragma once

namespace ccc {

inline constexpr const char* version = "0.1.0";

}  // namespace ccc
