#include "input/name_list.hpp"

#include "input/records.hpp"
#include "input/source.hpp"

#include <engine/object_list.hpp>

#include <filesystem>

namespace cli {
namespace {

NameList split_names(std::string_view content, const std::string& file, bool is_inline) {
  NameList list;
  for (RecordReader reader(content, is_inline ? ',' : '\t', file); reader.next();) {
    for (std::size_t cell = 0; cell < (is_inline ? used_width(reader.cells()) : 1); ++cell)
      list.places.emplace(list.names.emplace_back(reader.cells()[cell]), reader.place_of(cell));
  }
  return list;
}

}  // namespace

NameList read_name_list(const std::string& path, std::size_t memory) {
  return split_names(decode_text(read_bytes(path, memory), file_name(path)).view(), file_name(path), false);
}

NameList read_object_list(const std::string& list, std::size_t memory) {
  std::error_code ignored;
  const bool is_inline =
      (list.find(',') != std::string::npos || engine::is_pattern(list)) && !std::filesystem::exists(list, ignored);
  return is_inline ? split_names(list, "--objects", true) : read_name_list(list, memory);
}

}  // namespace cli
