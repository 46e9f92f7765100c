#include "object_list.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace engine {
namespace {

bool fits(const std::string& pattern, const std::string& id) {
  return fnmatch(pattern.c_str(), id.c_str(), FNM_NOESCAPE) == 0;
}

/// The command puts an apostrophe before a name that looks like a formula.
std::string unguarded(const std::string& name) { return name.substr(name.starts_with('\'') ? 1 : 0); }

}  // namespace

bool is_pattern(const std::string& entry) { return entry.find_first_of("*?[") != std::string::npos; }

ObjectList::ObjectList(const Names& entries) : entries_(entries) {
  for (const std::string& entry : entries) {
    ids_.insert({entry, unguarded(entry)});
    if (is_pattern(entry)) patterns_.push_back(entry);
  }
}

bool ObjectList::takes(const std::string& id) const {
  return ids_.contains(id) ||
         std::any_of(patterns_.begin(), patterns_.end(), [&](const std::string& pattern) { return fits(pattern, id); });
}

const std::string* ObjectList::first_unused(const Names& ids) const {
  const std::unordered_set<std::string_view> known(ids.begin(), ids.end());
  for (const std::string& entry : entries_) {
    if (known.contains(entry) || known.contains(unguarded(entry)) || entry.starts_with('#')) continue;  // or a remark
    if (!is_pattern(entry) ||
        std::none_of(ids.begin(), ids.end(), [&](const std::string& id) { return fits(entry, id); }))
      return &entry;
  }
  return nullptr;
}

}  // namespace engine
