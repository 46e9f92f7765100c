#include "input/pair_list.hpp"

#include "input/cells.hpp"
#include "input/records.hpp"
#include "input/source.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace cli {
namespace {

/// Finds the features that print as a name, or failing that, those that answer to it.
class PrintedNames {
 public:
  explicit PrintedNames(const engine::Table& table) : known(table) {
    for (std::int64_t i = 0; i < std::ssize(table.features); ++i) printed_[guarded(table.features[i])].push_back(i);
  }

  [[nodiscard]] const engine::Places* find(std::string_view cell) const {
    for (std::string name(cell);; name.erase(0, 1)) {
      if (const auto found = printed_.find(name); found != printed_.end()) return &found->second;
      if (const engine::Places* found = known.find(name)) return found;
      if (!name.starts_with('\'')) return nullptr;
    }
  }

  const engine::NameIndex known;

 private:
  std::unordered_map<std::string, engine::Places> printed_;
};

/// The header that `ccc pairs` writes, which is one even where features are named x and y.
bool is_own_header(const Cells& cells) {
  return cells.size() > 2 && cells[0] == "x" && cells[1] == "y" && cells[2] == "ccc";
}

}  // namespace

std::vector<ccc::PairIndex> read_pair_list(const std::string& path, const engine::Table& table, std::size_t memory,
                                           const engine::Front& front) {
  const std::string file = file_name(path);
  const Bytes bytes = decode_text(read_bytes(path, memory), file);
  const std::string_view content = bytes.view();
  engine::PairList list;
  std::vector<ccc::PairIndex>& pairs = list.pairs;
  const auto make_room = [&](std::size_t count) {
    if (count <= pairs.capacity()) return;
    count = std::max(count, 2 * pairs.capacity());
    check_memory(file, content.size() + count * (sizeof(ccc::PairIndex) + sizeof(std::int64_t)), memory);
    pairs.reserve(count);
  };
  make_room(1 + std::count(content.begin(), content.end(), '\n'));
  const PrintedNames index(table);
  bool may_be_header = true;
  for (RecordReader reader(content, find_delimiter(content, file), file); reader.next();) {
    const Cells& cells = reader.cells();
    const engine::Places* xs = index.find(cells[0]);
    if (reader.has_hash() && xs == nullptr) continue;
    if (cells.size() < 2)
      throw DataError(reader.place_of(1) + "a pair needs two names. Separate them with a tab or a comma.");
    const engine::Places* ys = index.find(cells[1]);
    if (std::exchange(may_be_header, false) && (is_own_header(cells) || (xs == nullptr && ys == nullptr))) {
      front.detail(text(file, ", line ", reader.position().line, ": skipped as a header"));
    } else if (xs == nullptr || ys == nullptr) {
      const std::size_t cell = xs == nullptr ? 0 : 1;
      throw DataError(text(reader.place_of(cell), shown(cells[cell]), " is no feature of ", table.title,
                           ". Correct or remove it.", index.known.suggest(std::string(cells[cell]))));
    } else {
      make_room(pairs.size() + xs->size() * ys->size());
      list.add(*xs, *ys, [&](int side) { return reader.place_of(side) + shown(cells[side]); });
    }
  }
  return list.finish(file, front);
}

}  // namespace cli
