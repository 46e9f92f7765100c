// Lists of ids or names in a file.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cli {

struct NameList {
  std::vector<std::string> names;
  std::map<std::string, std::string> places;  ///< For messages.
};

/// The first cell of each line.
NameList read_name_list(const std::string& path, std::size_t memory);

/// `list` is such a file, or else ids and patterns joined by commas.
NameList read_object_list(const std::string& list, std::size_t memory);

}  // namespace cli
