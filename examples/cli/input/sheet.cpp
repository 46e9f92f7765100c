#include "input/sheet.hpp"

#include "input/delimited.hpp"
#include "input/npy.hpp"
#include "input/source.hpp"

namespace cli {

std::vector<std::string> Sheet::cells_of(std::size_t row) const {
  RecordReader reader(content.view(), layout.delimiter, file, positions[row]);
  reader.next();
  return {reader.cells().begin() + static_cast<std::ptrdiff_t>(layout.margin), reader.cells().end()};
}

Sheet parse_sheet(Bytes bytes, const std::string& file, std::size_t memory, Messages& messages) {
  if (is_npy(bytes.view())) return parse_npy(bytes.view(), file, memory, messages);
  bytes = decode_text(bytes, file);  // frees what was not UTF-8
  return parse_delimited(std::move(bytes), file, memory, messages);
}

Sheet read_sheet(const std::string& path, std::size_t memory, Messages& messages) {
  return parse_sheet(read_bytes(path, memory), file_name(path), memory, messages);
}

}  // namespace cli
