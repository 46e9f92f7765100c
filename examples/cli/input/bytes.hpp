// A file's contents: a string, or a mapping of the file itself, which costs neither a copy nor fresh pages.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cli {

class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string owned);
  Bytes(std::shared_ptr<const void> owner, std::string_view view) : owner_(std::move(owner)), view_(view) {}

  /// Nothing, unless this is a regular file with something in it that the system can map.
  static std::optional<Bytes> map(const std::string& path);

  [[nodiscard]] std::string_view view() const { return view_; }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

/// Asks for huge pages under a large, untouched block. Small pages' faults cost more than parsing does.
void prefer_huge_pages(void* data, std::size_t bytes, std::size_t memory);

/// Gives back what many small blocks took, which would otherwise stay beside all that --memory counts.
void release_freed_memory();
/// From now on. Blocks of changing sizes would leave holes that count against --memory too.
void release_large_blocks_at_once();

}  // namespace cli
