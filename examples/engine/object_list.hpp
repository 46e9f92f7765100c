// The ids and patterns that name the objects to use.
#pragma once

#include "table.hpp"

#include <unordered_set>

namespace engine {

class ObjectList {
 public:
  explicit ObjectList(const Names& entries);

  [[nodiscard]] bool takes(const std::string& id) const;
  /// The first entry that takes none of the ids, or null.
  [[nodiscard]] const std::string* first_unused(const Names& ids) const;

 private:
  const Names& entries_;
  std::unordered_set<std::string> ids_;
  Names patterns_;
};

bool is_pattern(const std::string& entry);

}  // namespace engine
