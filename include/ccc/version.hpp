// CMake reads the version from here. The Python and R packages repeat it, and their tests compare.
#pragma once

namespace ccc {

inline constexpr const char* version = "0.3.0";

}  // namespace ccc
