#include "input/object_list.hpp"

#include "input/records.hpp"
#include "input/source.hpp"
#include "messages.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>

namespace cli {
namespace {

bool is_pattern(const std::string& entry) { return entry.find_first_of("*?[") != std::string::npos; }

bool fits(const std::string& pattern, const std::string& id) {
  return fnmatch(pattern.c_str(), id.c_str(), FNM_NOESCAPE) == 0;
}

/// Our own output puts an apostrophe before a name that looks like a formula.
std::string unguarded(const std::string& name) { return name.substr(name.starts_with('\'') ? 1 : 0); }

}  // namespace

ObjectList::ObjectList(const std::string& list, std::size_t memory) {
  std::error_code ignored;
  const bool is_inline =
      (list.find(',') != std::string::npos || is_pattern(list)) && !std::filesystem::exists(list, ignored);
  const Bytes content = is_inline ? Bytes(list) : decode_text(read_bytes(list, memory), file_name(list));
  const std::string file = is_inline ? "--objects" : file_name(list);
  for (RecordReader reader(content.view(), is_inline ? ',' : '\t', file); reader.next();) {
    for (std::size_t cell = 0; cell < (is_inline ? used_width(reader.cells()) : 1); ++cell) {
      const std::string entry(reader.cells()[cell]);
      entries_.push_back({.text = entry, .place = reader.place_of(cell), .may_be_remark = reader.has_hash()});
      ids_.insert({entry, unguarded(entry)});
      if (is_pattern(entry)) patterns_.push_back(entry);
    }
  }
}

bool ObjectList::takes(const std::string& id) const {
  return ids_.contains(id) ||
         std::any_of(patterns_.begin(), patterns_.end(), [&](const std::string& pattern) { return fits(pattern, id); });
}

std::vector<std::size_t> ObjectList::find_in(const std::vector<std::string>& ids, const std::string& what) const {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < ids.size(); ++i) places.emplace(ids[i], i);
  std::set<std::size_t> kept;
  for (const Entry& entry : entries_) {
    const auto exact = places.find(places.contains(entry.text) ? entry.text : unguarded(entry.text));
    bool is_found = exact != places.end();
    if (is_found) kept.insert(exact->second);
    for (std::size_t i = 0; exact == places.end() && is_pattern(entry.text) && i < ids.size(); ++i) {
      if (fits(entry.text, ids[i])) kept.insert(i), is_found = true;
    }
    if (is_found || entry.may_be_remark) continue;
    throw DataError(text(entry.place, shown(entry.text), is_pattern(entry.text) ? " fits no " : " is no ", what,
                         ". Correct or remove it."));
  }
  return {kept.begin(), kept.end()};
}

}  // namespace cli
