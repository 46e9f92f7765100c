// From a path to UTF-8 text: standard input, gzip and character encodings.
#pragma once

#include "input/bytes.hpp"

#include <cstddef>
#include <string>

namespace cli {

inline constexpr std::size_t max_line_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_cell_bytes = std::size_t{1} << 20;

/// How messages call this path.
std::string file_name(const std::string& path);

/// The file's bytes, unzipped. "-" is standard input.
Bytes read_bytes(const std::string& path, std::size_t memory);

/// UTF-8 without a byte-order mark, whose lines end in LF or CRLF. Refuses what is not text.
Bytes decode_text(const Bytes& source, const std::string& file);

/// Throws if `bytes` are more than `memory`.
void check_memory(const std::string& file, std::size_t bytes, std::size_t memory);

/// A file's name may be any bytes. Those that are no UTF-8 are taken for Latin-1.
std::string valid_utf8(std::string_view name);

}  // namespace cli
