// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "input/sheet.hpp"

namespace cli {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

inline bool is_npy(std::string_view bytes) { return bytes.starts_with(npy_magic); }

Sheet parse_npy(std::string_view bytes, const std::string& file, const MissingMarks& missing, std::size_t memory,
                Messages& messages);

}  // namespace cli
