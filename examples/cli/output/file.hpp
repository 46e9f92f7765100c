// Output that appears whole or not at all.
#pragma once

#include <string>
#include <string_view>

struct gzFile_s;

namespace cli {

/// Text is best written in pieces of about this size.
inline constexpr std::size_t chunk_bytes = 1 << 16;

/// Writes to a file without a name, or with a temporary one, which `commit` moves into place.
/// A path that ends in .gz is gzipped. An empty path or "-" is standard output.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] bool is_stream() const { return target_.empty(); }
  void write(std::string_view bytes);
  /// Gets everything onto the disk, so that `commit` cannot fail for lack of space.
  void flush();
  void commit();

 private:
  [[noreturn]] void fail() const;
  void open_beside_target();

  std::string name_;
  std::string target_;  ///< Empty for a stream, which is written in place.
  std::string temporary_;
  bool is_linked_ = false;
  int descriptor_ = -1;
  gzFile_s* gzip_ = nullptr;
};

}  // namespace cli
