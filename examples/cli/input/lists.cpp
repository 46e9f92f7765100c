#include "input/lists.hpp"

#include "input/source.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

namespace cli {
namespace {

class NameIndex {
 public:
  NameIndex(const std::vector<std::string>& names, std::string what) : what_(std::move(what)) {
    for (std::size_t i = 0; i < names.size(); ++i) places_.emplace(names[i], i);
  }

  [[nodiscard]] bool contains(std::string_view name) const { return places_.contains(unguarded(name)); }

  [[nodiscard]] std::size_t find(const RecordReader& reader, std::size_t cell) const {
    const std::string_view name = unguarded(reader.cells()[cell]);
    if (const std::size_t count = places_.count(name); count != 1) {
      throw DataError(text(reader.place_of(cell), shown(name), count == 0 ? " is no " : " names more than one ", what_,
                           ". Correct or remove it."));
    }
    return places_.find(name)->second;
  }

 private:
  /// Our own output puts an apostrophe before a name that looks like a formula.
  [[nodiscard]] std::string_view unguarded(std::string_view name) const {
    return name.starts_with('\'') && !places_.contains(name) ? name.substr(1) : name;
  }

  std::unordered_multimap<std::string_view, std::size_t> places_;
  std::string what_;
};

std::string read_text(const std::string& path, std::size_t memory) {
  return std::string(decode_text(read_bytes(path, memory), file_name(path)).view());
}

/// The header that `ccc pairs` writes, which is one even where features are named x and y.
bool is_own_header(const Cells& cells) {
  return cells.size() > 2 && cells[0] == "x" && cells[1] == "y" && cells[2] == "ccc";
}

std::size_t count_repeats(PairList pairs, bool ignores_order) {
  for (auto& [first, second] : pairs) {
    if (ignores_order && second < first) std::swap(first, second);
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs.end() - std::unique(pairs.begin(), pairs.end());
}

}  // namespace

std::vector<std::size_t> read_object_list(const std::string& list, const std::vector<std::string>& ids,
                                          const std::string& what, std::size_t memory) {
  std::error_code ignored;
  const bool is_inline = list.find(',') != std::string::npos && !std::filesystem::exists(list, ignored);
  const std::string content = is_inline ? list : read_text(list, memory);
  const NameIndex objects(ids, what);
  std::set<std::size_t> kept;
  for (RecordReader reader(content, is_inline ? ',' : '\t', is_inline ? "--objects" : file_name(list));
       reader.next();) {
    if (reader.has_hash() && !objects.contains(reader.cells()[0])) continue;
    for (std::size_t cell = 0; cell < (is_inline ? used_width(reader.cells()) : 1); ++cell)
      kept.insert(objects.find(reader, cell));
  }
  return {kept.begin(), kept.end()};
}

PairList read_pair_list(const std::string& path, const Table& x, const Table& y, std::size_t memory,
                        Messages& messages) {
  const std::string content = read_text(path, memory);
  const std::string file = file_name(path);
  const NameIndex xs(x.features, "feature of " + x.file);
  const NameIndex ys(y.features, "feature of " + y.file);
  PairList pairs;
  bool may_be_header = true;
  for (RecordReader reader(content, find_delimiter(content, file), file); reader.next();) {
    const Cells& cells = reader.cells();
    if (reader.has_hash() && !xs.contains(cells[0])) continue;
    if (cells.size() < 2)
      throw DataError(reader.place_of(1) + "a pair needs two names. Separate them with a tab or a comma.");
    if (std::exchange(may_be_header, false) &&
        (is_own_header(cells) || (!xs.contains(cells[0]) && !ys.contains(cells[1])))) {
      messages.notes.push_back(text(file, ", line ", reader.position().line, ": skipped as a header"));
    } else {
      const std::size_t first = xs.find(reader, 0);
      pairs.emplace_back(first, ys.find(reader, 1));
    }
  }
  if (pairs.empty()) throw DataError(file + " lists no pairs of these features.");
  if (const std::size_t repeats = count_repeats(pairs, &x == &y); repeats > 0) {
    messages.warnings.push_back(text(file, ": ", repeats, " of its ", pairs.size(),
                                     " pairs repeat an earlier one, and each counts as a test of its own"));
  }
  return pairs;
}

}  // namespace cli
