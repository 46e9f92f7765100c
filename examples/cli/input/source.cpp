#include "input/source.hpp"

#include "input/npy.hpp"
#include "messages.hpp"

#include <iconv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>

namespace cli {
namespace {

using namespace std::string_view_literals;

/// Where `before` ends.
std::string place_after(const std::string& file, std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto is_delimiter = [tabs = line.find('\t') != std::string_view::npos](char letter) {
    return tabs ? letter == '\t' : letter == ',' || letter == ';';
  };
  return place(file, 1 + std::count(before.begin(), before.end(), '\n'),
               1 + std::count_if(line.begin(), line.end(), is_delimiter));
}

void refuse_other_formats(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw DataError(file + " is a spreadsheet or a zip archive. Save the sheet as CSV, or unpack the archive.");
  }
  if ((bytes.starts_with("BZh") && bytes.size() > 10 && bytes.substr(4).starts_with("1AY&SY")) ||
      bytes.starts_with("\xfd"
                        "7zXZ") ||
      bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("\x1f\x8b")) {
    throw DataError(file + " is compressed twice, or not with gzip. Unpack it first, or pipe it in and name '-'.");
  }
  if (bytes.starts_with("\x89HDF")) throw DataError(file + " is HDF5. Export the matrix as TSV, GCT or .npy.");
}

/// Appends to `text` as much as is valid in this encoding, and says whether all was.
bool convert(std::string& bytes, const char* encoding, std::string& text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw DataError(std::string("this system cannot decode ") + encoding);
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  std::string chunk(std::size_t{1} << 16, '\0');
  bool is_valid = true;
  while (in_left > 0 && is_valid) {
    char* out = chunk.data();
    std::size_t out_left = chunk.size();
    is_valid = iconv(converter, &in, &in_left, &out, &out_left) != static_cast<std::size_t>(-1) || errno == E2BIG;
    text.append(chunk.data(), out);
  }
  iconv_close(converter);
  return is_valid;
}

const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0) || (bytes[0] == 0) != (bytes[2] == 0)) return nullptr;
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

bool is_ascii(std::string_view bytes) {
  char all = 0;
  for (const char letter : bytes) all = static_cast<char>(all | letter);
  return (all & 0x80) == 0;
}

}  // namespace

std::string file_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

void check_memory(const std::string& file, std::size_t bytes, std::size_t memory) {
  if (bytes <= memory) return;
  throw DataError(text(file, " needs more than the ", memory,
                       " bytes of memory that are allowed. Raise --memory, or give a smaller table."));
}

std::string read_bytes(const std::string& path, std::size_t memory) {
  const std::string file = file_name(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!stream) throw DataError(text("cannot read ", file, ": ", std::strerror(errno)));
  constexpr unsigned chunk_bytes = 1 << 18;
  gzbuffer(stream.get(), chunk_bytes / 2);

  std::string bytes;
  std::error_code has_no_size;
  if (const std::size_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    check_memory(file, size, memory);
    bytes.reserve(gzdirect(stream.get()) != 0 ? size : std::min(memory, 4 * size));
    prefer_huge_pages(bytes.data(), bytes.capacity());
  }
  std::string chunk(chunk_bytes, '\0');
  std::size_t line_start = 0;
  for (int count = 0; (count = gzread(stream.get(), chunk.data(), chunk_bytes)) > 0;) {
    const std::string_view piece(chunk.data(), count);
    if (bytes.empty()) refuse_other_formats(piece, file);
    check_memory(file, bytes.size() + piece.size(), memory);
    if (const std::size_t end = piece.find_last_of("\r\n"); end != std::string_view::npos)
      line_start = bytes.size() + end + 1;
    bytes += piece;
    if (bytes.size() - line_start > max_line_bytes && !is_npy(bytes)) {
      throw DataError(text(place_after(file, std::string_view(bytes).substr(0, line_start)),
                           "the line is past the limit of ", max_line_bytes >> 20, " MiB. Is this a table?"));
    }
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) throw DataError(text("cannot read ", file, ": ", std::strerror(errno)));
  if (status != Z_OK) {
    throw DataError(text(place_after(file, bytes), "the gzip data is ", status == Z_BUF_ERROR ? "truncated" : "damaged",
                         ". Copy or download the file again."));
  }
  return bytes;
}

std::string decode_text(std::string bytes, const std::string& file) {
  const char* encoding = wide_encoding(bytes);
  if (encoding != nullptr || !is_ascii(bytes)) {
    std::string decoded;
    if (encoding == nullptr && !convert(bytes, "UTF-8", decoded)) {
      if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
      encoding = "WINDOWS-1252";
      decoded.clear();
    }
    if (encoding != nullptr && !convert(bytes, encoding, decoded)) {
      throw DataError(
          text(place_after(file, decoded), "this is neither UTF-8 nor ", encoding, " text. Save the table as UTF-8."));
    }
    bytes = std::move(decoded);
    while (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  }
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // DOS's end-of-file mark
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    throw DataError(place_after(file, std::string_view(bytes).substr(0, zero)) +
                    "a zero byte shows that this is not text. Save the table as TSV or CSV.");
  }
  // A lone CR ends a line, as on classic Macs.
  for (std::size_t i = bytes.find('\r'); i != std::string::npos; i = bytes.find('\r', i + 1)) {
    if (bytes[i + 1] != '\n') bytes[i] = '\n';
  }
  return bytes;
}

}  // namespace cli
