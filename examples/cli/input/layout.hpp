// Finds the table within a text: its delimiter, its header, and where its rows begin.
#pragma once

#include "input/records.hpp"
#include "messages.hpp"

#include <optional>

namespace cli {

struct Layout {
  char delimiter = '\t';
  Quotes quotes = Quotes::protecting;
  Position body;
  std::size_t header_line = 0;
  std::vector<std::string> header;           ///< A name for each cell of a row. The first is empty above row names.
  std::size_t margin = 0;                    ///< Empty cells to the left of the table.
  std::size_t annotations = 0;               ///< Cells between a row's first and its values.
  std::optional<std::size_t> declared_rows;  ///< By a GCT file's size line.
  std::size_t size_line = 0;
};

char find_delimiter(std::string_view text, const std::string& file);
Layout find_layout(std::string_view text, const std::string& file, Messages& messages);

}  // namespace cli
