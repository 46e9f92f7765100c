#include "input/pair_list.hpp"

#include "input/source.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace cli {
namespace {

using Features = std::vector<std::int64_t>;

/// Finds the features that print as a name, or failing that, those that have it.
class NameIndex {
 public:
  explicit NameIndex(const std::vector<std::string>& names) {
    for (std::int64_t i = 0; i < std::ssize(names); ++i) {
      printed_[guarded(names[i])].push_back(i);
      if (guarded(names[i]) != names[i]) unguarded_[names[i]].push_back(i);
    }
  }

  [[nodiscard]] const Features* find(std::string_view cell) const {
    for (std::string name(cell);; name.erase(0, 1)) {
      if (const auto found = printed_.find(name); found != printed_.end()) return &found->second;
      if (const auto found = unguarded_.find(name); found != unguarded_.end()) return &found->second;
      if (!name.starts_with('\'')) return nullptr;
    }
  }

 private:
  std::unordered_map<std::string, Features> printed_;
  std::unordered_map<std::string, Features> unguarded_;
};

/// The header that `ccc pairs` writes, which is one even where features are named x and y.
bool is_own_header(const Cells& cells) {
  return cells.size() > 2 && cells[0] == "x" && cells[1] == "y" && cells[2] == "ccc";
}

std::int64_t unordered_key(ccc::PairIndex pair) { return std::min(pair.x, pair.y) << 32 | std::max(pair.x, pair.y); }

std::size_t count_repeats(const PairList& pairs) {
  std::vector<std::int64_t> keys(pairs.size());
  std::transform(pairs.begin(), pairs.end(), keys.begin(), unordered_key);
  std::sort(keys.begin(), keys.end());
  return keys.end() - std::unique(keys.begin(), keys.end());
}

/// Each pair of two features that a line with an ambiguous name may mean, once, and in the table's order.
void add_every_meaning(PairList& pairs, const Features& xs, const Features& ys) {
  for (const std::int64_t x : xs) {
    for (const std::int64_t y : ys) {
      if (&xs != &ys || x < y) pairs.push_back({.x = std::min(x, y), .y = std::max(x, y)});
    }
  }
}

}  // namespace

PairList read_pair_list(const std::string& path, const Table& table, std::size_t memory, Messages& messages) {
  const std::string file = file_name(path);
  const Bytes bytes = decode_text(read_bytes(path, memory), file);
  const std::string_view content = bytes.view();
  PairList pairs;
  const auto make_room = [&](std::size_t count) {
    if (count <= pairs.capacity()) return;
    count = std::max(count, 2 * pairs.capacity());
    check_memory(file, content.size() + count * (sizeof(ccc::PairIndex) + sizeof(std::int64_t)), memory);
    pairs.reserve(count);
  };
  make_room(1 + std::count(content.begin(), content.end(), '\n'));
  const NameIndex index(table.features);
  std::unordered_set<std::int64_t> expanded;
  std::string first_ambiguous;
  bool may_be_header = true;
  for (RecordReader reader(content, find_delimiter(content, file), file); reader.next();) {
    const Cells& cells = reader.cells();
    const Features* xs = index.find(cells[0]);
    if (reader.has_hash() && xs == nullptr) continue;
    if (cells.size() < 2)
      throw DataError(reader.place_of(1) + "a pair needs two names. Separate them with a tab or a comma.");
    const Features* ys = index.find(cells[1]);
    if (std::exchange(may_be_header, false) && (is_own_header(cells) || (xs == nullptr && ys == nullptr))) {
      messages.notes.push_back(text(file, ", line ", reader.position().line, ": skipped as a header"));
    } else if (xs == nullptr || ys == nullptr) {
      const std::size_t cell = xs == nullptr ? 0 : 1;
      throw DataError(
          text(reader.place_of(cell), shown(cells[cell]), " is no feature of ", table.file, ". Correct or remove it."));
    } else if (xs->size() * ys->size() == 1) {
      make_room(pairs.size() + 1);
      pairs.push_back({.x = xs->front(), .y = ys->front()});
    } else if (expanded.insert(unordered_key({.x = xs->front(), .y = ys->front()})).second) {
      const std::size_t cell = xs->size() > 1 ? 0 : 1;
      if (first_ambiguous.empty()) first_ambiguous = reader.place_of(cell) + shown(cells[cell]);
      make_room(pairs.size() + xs->size() * ys->size());
      add_every_meaning(pairs, *xs, *ys);
    }
  }
  if (pairs.empty()) throw DataError(file + " lists no pairs of these features.");
  if (!first_ambiguous.empty())
    messages.warnings.push_back(first_ambiguous + " stands for every feature that prints so, as do any others like it");
  if (const std::size_t repeats = count_repeats(pairs); repeats > 0) {
    messages.warnings.push_back(text(file, ": ", repeats, " of its ", pairs.size(),
                                     " pairs repeat an earlier one, and each counts as a test of its own"));
  }
  return pairs;
}

}  // namespace cli
