#include "pair_list.hpp"

#include "text.hpp"

namespace engine {
namespace {

std::int64_t unordered_key(ccc::PairIndex pair) { return std::min(pair.x, pair.y) << 32 | std::max(pair.x, pair.y); }

}  // namespace

void PairList::add(const Places& xs, const Places& ys, const std::function<std::string(int side)>& place) {
  if (xs.size() * ys.size() == 1) return pairs.push_back({.x = xs.front(), .y = ys.front()});
  if (!expanded_.insert(unordered_key({.x = xs.front(), .y = ys.front()})).second) return;
  if (first_ambiguous_.empty()) first_ambiguous_ = place(xs.size() > 1 ? 0 : 1);
  // Each pair of two features that the names may mean, once, and in the table's order.
  for (const std::int64_t x : xs) {
    for (const std::int64_t y : ys) {
      if (&xs != &ys || x < y) pairs.push_back({.x = std::min(x, y), .y = std::max(x, y)});
    }
  }
}

std::vector<ccc::PairIndex> PairList::finish(const std::string& title, const Front& front) {
  if (pairs.empty()) refuse(title, " lists no pairs of these features.");
  if (!first_ambiguous_.empty())
    front.warn(first_ambiguous_ + " stands for every feature that prints so, as do any others like it");
  std::vector<std::int64_t> keys(pairs.size());
  std::transform(pairs.begin(), pairs.end(), keys.begin(), unordered_key);
  std::sort(keys.begin(), keys.end());
  if (const auto repeats = keys.end() - std::unique(keys.begin(), keys.end()); repeats > 0)
    front.warn(text(title, ": ", repeats, " of its ", pairs.size(),
                    " pairs repeat an earlier one, and each counts as a test of its own"));
  return std::move(pairs);
}

std::vector<ccc::PairIndex> pairs_named(const Table& table, const Names& names, const Front& front) {
  const NameIndex index(table);
  const auto features = [&](const std::string& name) -> const Places& {
    const Places* found = index.find(name);
    if (found == nullptr)
      refuse(front.spell("pairs", ""), ": ", shown(name), " is no feature of ", table.title, ".", index.suggest(name));
    return *found;
  };
  PairList list;
  for (std::size_t i = 0; i + 1 < names.size(); i += 2)
    list.add(features(names[i]), features(names[i + 1]), [&](int side) { return shown(names[i + side]); });
  return list.finish(front.spell("pairs", ""), front);
}

}  // namespace engine
