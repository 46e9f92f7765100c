#include "input/source.hpp"

#include "input/foreign.hpp"
#include "input/npy.hpp"
#include "messages.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#ifdef CCC_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>

namespace cli {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view gzip_magic = "\x1f\x8b";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr char end_of_file_mark = '\x1a';  // from DOS

/// Where `before` ends.
std::string place_after(const std::string& file, std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto is_delimiter = [tabs = line.find('\t') != std::string_view::npos](char letter) {
    return tabs ? letter == '\t' : letter == ',' || letter == ';';
  };
  return place(file, 1 + std::count(before.begin(), before.end(), '\n'),
               1 + std::count_if(line.begin(), line.end(), is_delimiter));
}

/// Appends to `text` as much as is valid in this encoding, and says whether all was.
bool convert(std::string_view bytes, const char* encoding, std::string& text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw DataError(std::string("this system cannot decode ") + encoding);
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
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

/// ASCII without a zero byte or a lone CR, in one pass that vectorises.
bool is_plain_text(std::string_view bytes) {
  if (bytes.empty()) return true;
  const auto is_odd = [](char letter, char next) {
    return static_cast<char>(static_cast<int>(static_cast<signed char>(letter) <= 0) |
                             (static_cast<int>(letter == '\r') & static_cast<int>(next != '\n')));
  };
  char any = is_odd(bytes.back(), '\0');
  for (std::size_t i = 1; i < bytes.size(); ++i) any = static_cast<char>(any | is_odd(bytes[i - 1], bytes[i]));
  return any == 0 && bytes.back() != end_of_file_mark;
}

/// Checks the lines from `line_start` on, and moves it towards the last of them.
void check_line_lengths(std::string_view bytes, std::size_t& line_start, const std::string& file) {
  while (bytes.size() - line_start > max_line_bytes && !is_npy(bytes)) {
    const std::size_t end = bytes.substr(line_start, max_line_bytes + 1).find_last_of("\r\n");
    if (end == std::string_view::npos) {
      throw DataError(text(place_after(file, bytes.substr(0, line_start)), "the line is past the limit of ",
                           max_line_bytes >> 20, " MiB. Is this a table?"));
    }
    line_start += end + 1;
  }
}

std::string read_stream(const std::string& path, std::size_t memory) {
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
    bytes.reserve(std::min(memory, 4 * size));
    prefer_huge_pages(bytes.data(), bytes.capacity(), memory);
  }
  std::string chunk(chunk_bytes, '\0');
  std::size_t line_start = 0;
  for (int count = 0; (count = gzread(stream.get(), chunk.data(), chunk_bytes)) > 0;) {
    const std::string_view piece(chunk.data(), count);
    if (bytes.empty()) refuse_foreign_formats(piece, file);
    check_memory(file, bytes.size() + piece.size(), memory);
    bytes += piece;
    check_line_lengths(bytes, line_start, file);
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

/// Over twice as fast as a stream. Nothing unless the file is one sound member that fits: the stream says what is
/// wrong.
std::optional<Bytes> inflate_at_once([[maybe_unused]] std::string_view packed, [[maybe_unused]] std::size_t memory) {
#ifdef CCC_HAS_LIBDEFLATE
  std::size_t size = 0;  // the last four bytes have it
  for (std::size_t i = 1; i <= 4 && i < packed.size(); ++i)
    size = size << 8 | static_cast<unsigned char>(packed[packed.size() - i]);
  if (size + packed.size() > memory || size > 1100 * packed.size()) return std::nullopt;
  const std::shared_ptr<char[]> bytes(new char[size]);
  prefer_huge_pages(bytes.get(), size, memory);
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::size_t taken = 0;
  if (inflater &&
      libdeflate_gzip_decompress_ex(inflater.get(), packed.data(), packed.size(), bytes.get(), size, &taken, nullptr) ==
          LIBDEFLATE_SUCCESS &&
      taken == packed.size())
    return Bytes(bytes, {bytes.get(), size});
#endif
  return std::nullopt;
}

std::string as_utf8(std::string_view bytes, const std::string& file) {
  const char* encoding = wide_encoding(bytes);
  std::string decoded;
  if (encoding == nullptr && !convert(bytes, "UTF-8", decoded)) {
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    encoding = "WINDOWS-1252";
    decoded.clear();
  }
  if (encoding != nullptr && !convert(bytes, encoding, decoded)) {
    throw DataError(
        text(place_after(file, decoded), "this is neither UTF-8 nor ", encoding, " text. Save the table as UTF-8."));
  }
  while (decoded.starts_with(byte_order_mark)) decoded.erase(0, byte_order_mark.size());
  return decoded;
}

}  // namespace

std::string valid_utf8(std::string_view name) {
  std::string valid;
  if (!convert(name, "UTF-8", valid)) valid.clear(), convert(name, "ISO-8859-1", valid);
  return valid;
}

std::string file_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void check_memory(const std::string& file, std::size_t bytes, std::size_t memory) {
  if (bytes <= memory) return;
  throw DataError(text(file, " needs more than the ", memory,
                       " bytes of memory that are allowed. Raise --memory, or give a smaller table."));
}

Bytes read_bytes(const std::string& path, std::size_t memory) {
  std::optional<Bytes> mapped = path == "-" ? std::nullopt : Bytes::map(path);
  if (mapped && mapped->view().starts_with(gzip_magic)) mapped = inflate_at_once(mapped->view(), memory);
  if (!mapped) return Bytes(read_stream(path, memory));
  check_memory(path, mapped->view().size(), memory);
  refuse_foreign_formats(mapped->view(), path);
  std::size_t line_start = 0;
  check_line_lengths(mapped->view(), line_start, path);
  return *mapped;
}

Bytes decode_text(const Bytes& source, const std::string& file) {
  if (is_plain_text(source.view())) return source;
  std::string bytes = as_utf8(source.view(), file);
  if (bytes.ends_with(end_of_file_mark)) bytes.pop_back();
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    throw DataError(place_after(file, std::string_view(bytes).substr(0, zero)) +
                    "a zero byte shows that this is not text. Save the table as TSV or CSV.");
  }
  // A lone CR ends a line, as on classic Macs.
  for (std::size_t i = bytes.find('\r'); i != std::string::npos; i = bytes.find('\r', i + 1)) {
    if (bytes[i + 1] != '\n') bytes[i] = '\n';
  }
  return Bytes(std::move(bytes));
}

}  // namespace cli
