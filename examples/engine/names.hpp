// Finds features by the names that people know them by.
#pragma once

#include "front.hpp"
#include "table.hpp"

#include <unordered_map>

namespace engine {

/// A feature answers to its name, and failing that to an alias, to either half of `TP53 (7157)`, or to an Ensembl id
/// without its version.
class NameIndex {
 public:
  explicit NameIndex(const Table& table);

  /// Ascending, or null.
  [[nodiscard]] const Places* find(const std::string& name) const;
  /// A sentence that offers a name with a small difference, or nothing.
  [[nodiscard]] std::string suggest(const std::string& name) const;

 private:
  std::unordered_map<std::string, Places> exact_;
  std::unordered_map<std::string, Places> others_;
};

/// The features that a list names, ascending. A name that is absent is only counted, unless all are.
Places find_listed(const Table& table, const Names& list, const std::string& option, const Front& front);

/// Each feature of x with those of y that have its name. Without `is_exact`, other names that they answer to count too.
std::vector<ccc::PairIndex> find_namesakes(const Table& x, const Table& y, bool is_exact);

/// The names under which results appear: those of the alias with this title, where it has one.
Names labels_of(const Table& table, const std::string& title);

}  // namespace engine
