// The ids and patterns behind --objects.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

namespace cli {

class ObjectList {
 public:
  /// `list` is a file with an entry on each line, or else entries joined by commas.
  ObjectList(const std::string& list, std::size_t memory);

  [[nodiscard]] bool takes(const std::string& id) const;
  /// The places of the listed ids, ascending. `what` says in an error what an id must be.
  [[nodiscard]] std::vector<std::size_t> find_in(const std::vector<std::string>& ids, const std::string& what) const;

 private:
  struct Entry {
    std::string text;
    std::string place;
    bool may_be_remark;
  };

  std::vector<Entry> entries_;
  std::unordered_set<std::string> ids_;
  std::vector<std::string> patterns_;
};

}  // namespace cli
