// What a sheet's columns are, if its features are in rows.
#pragma once

#include "input/quantities.hpp"
#include "input/sheet.hpp"

namespace cli {

/// A few repeats are a fault among ids. Many make a categorical feature.
bool mostly_differ(const std::vector<std::string>& cells);

/// Of the columns beside the ids, by their places in the header.
struct Roles {
  Roles(const Sheet& sheet, std::size_t ids);

  std::vector<std::size_t> values;
  std::vector<std::size_t> known;  ///< To describe the rows, or the values.
  std::vector<std::size_t> text;   ///< With any other name, or a name that says little.
  std::vector<Family> families;    ///< Among the values, if the same samples stand under several quantities.
  bool is_about_features = false;  ///< Some name says that the rows are genes or the like.

 private:
  void take_strays(const Sheet& sheet);
};

}  // namespace cli
