// From a sheet and its reading to a table.
#pragma once

#include "input/table.hpp"

#include <set>

namespace cli {

/// Features whose kind the user has declared.
struct Kinds {
  std::set<std::string> categorical{};
  std::set<std::string> numeric{};
  std::set<std::string> labelled{};  ///< The annotations that options name.
  bool seeks_units = false;
  bool has_aliases = false;  ///< Whether the text that describes the features is wanted.
};

Table make_table(Sheet sheet, const Reading& reading, const Kinds& kinds, std::size_t memory, Messages& messages);

}  // namespace cli
