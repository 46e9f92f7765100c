#include "join.hpp"

#include "text.hpp"

#include <cmath>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace engine {
namespace {

constexpr std::int64_t least_matches = 3;

std::optional<std::string> first_repeat(const Names& names) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) return name;
  }
  return std::nullopt;
}

/// Each of `longer` with its id among `shorter`, or with `by_prefix` its longest beginning there.
Matches look_up(const Names& longer, const Names& shorter, bool by_prefix) {
  std::unordered_map<std::string_view, std::int64_t> places;
  for (std::int64_t i = 0; i < std::ssize(shorter); ++i) places.emplace(shorter[i], i);
  Matches matches{.in_first = {}, .in_second = {}, .is_by_prefix = by_prefix};
  for (std::int64_t i = 0; i < std::ssize(longer); ++i) {
    std::string_view id = longer[i];
    while (by_prefix && !id.empty() && !places.contains(id)) {
      const std::size_t separator = id.find_last_of("-_. :");
      id = id.substr(0, separator == std::string_view::npos ? 0 : separator);
    }
    // A measurement such as 1.5 begins with the id 1 by chance.
    if (by_prefix && id.find_first_not_of("0123456789+-.") == std::string_view::npos) continue;
    if (const auto found = places.find(id); found != places.end())
      matches.in_first.push_back(i), matches.in_second.push_back(found->second);
  }
  return matches;
}

Matches by_order(const Table& first, const Table& second, const std::string& reason) {
  if (first.values.objects() != second.values.objects())
    refuse(first.title, " has ", first.values.objects(), " objects, and ", second.title, " has ",
           second.values.objects(), reason);
  return {.in_first = all_places(first.values.objects()), .in_second = all_places(first.values.objects())};
}

/// A feature's values as ids: words that all differ, or whole numbers that do under a name such as `patient_id`.
Names ids_in(const Table& table, std::int64_t feature) {
  const std::string name = lower_case(table.feature(feature));
  const auto labels = table.categories.find(feature);
  const bool is_text = labels != table.categories.end();
  if (is_text ? std::ssize(labels->second) < table.values.objects() : name != "id" && !name.ends_with("_id")) return {};
  Names ids;
  for (const double value : table.values.column(feature)) {
    if (value != std::floor(value)) return {};
    ids.push_back(is_text ? labels->second.at(static_cast<std::size_t>(value)) : text(std::llround(value)));
  }
  return first_repeat(ids) ? Names() : ids;
}

void promote(Table& table, std::int64_t feature, Names ids) {
  Places others = all_places(table.values.features());
  others.erase(others.begin() + feature);
  table = table.take(others, all_places(table.values.objects()));
  table.objects = std::move(ids);
}

/// Data frames without row names keep their ids in a column.
void find_id_columns(Table& first, Table& second) {
  for (std::int64_t j = 0; j < std::ssize(second.features); ++j) {
    Names ids = ids_in(second, j);
    if (ids.empty()) continue;
    const std::int64_t i =
        std::find(first.features.begin(), first.features.end(), second.features[j]) - first.features.begin();
    Names own = i < std::ssize(first.features) ? ids_in(first, i) : Names();
    if (own.empty() && (!second.objects.empty() || match_ids(first.objects, ids).size() < least_matches)) continue;
    if (!own.empty()) promote(first, i, std::move(own));
    return promote(second, j, std::move(ids));
  }
  for (std::int64_t i = 0; i < std::ssize(first.features) && first.objects.empty() && !second.objects.empty(); ++i) {
    if (Names ids = ids_in(first, i); match_ids(ids, second.objects).size() >= least_matches)
      return promote(first, i, std::move(ids));
  }
}

std::string unmatched(const Table& table, const Places& matched,
                      const std::function<bool(const std::string&)>& is_wanted) {
  const std::unordered_set staying(matched.begin(), matched.end());
  Names ids;
  for (std::int64_t i = 0; i < std::ssize(table.objects); ++i) {
    if (!staying.contains(i) && is_wanted(table.objects[i])) ids.push_back(table.objects[i]);
  }
  return ids.empty() ? "" : text("; ", ids.size(), " only in ", table.title, ": ", shown(ids));
}

}  // namespace

Matches match_ids(const Names& first, const Names& second) {
  Matches matches = look_up(first, second, false);
  if (matches.size() >= least_matches) return matches;
  if (Matches samples_first = look_up(first, second, true); samples_first.size() >= least_matches) return samples_first;
  const Matches samples_second = look_up(second, first, true);
  if (samples_second.size() < least_matches) return matches;
  Places order = all_places(samples_second.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return samples_second.in_second[a] < samples_second.in_second[b]; });
  matches = {.in_first = {}, .in_second = {}, .is_by_prefix = true};
  for (const std::int64_t i : order)
    matches.in_first.push_back(samples_second.in_second[i]), matches.in_second.push_back(samples_second.in_first[i]);
  return matches;
}

Matches join(Table& first, Table& second, bool misses_unmatched,
             const std::function<bool(const std::string&)>& is_wanted, const Front& front) {
  find_id_columns(first, second);
  if (first.objects.empty() || second.objects.empty()) {
    const std::string lack = (first.objects.empty() ? first : second).title + " has no object ids";
    Matches matches =
        by_order(first, second, front.expects_ids ? ", but " + lack + ". Add a first column named id." : "");
    if (front.expects_ids) front.warn(lack + ", so objects are matched by their order");
    if (first.objects.empty()) first.objects = second.objects;
    return matches;
  }
  const bool are_same = first.objects == second.objects;
  for (const Table* table : {&first, &second}) {
    if (const auto id = are_same ? std::nullopt : first_repeat(table->objects))
      refuse("the id ", shown(*id), " is repeated in ", table->title, ", so the tables cannot be joined");
  }
  Matches matches = are_same ? by_order(first, second, "") : match_ids(first.objects, second.objects);
  const std::string missed =
      unmatched(first, matches.in_first, is_wanted) + unmatched(second, matches.in_second, is_wanted);
  const std::string report = text(matches.size(), " objects matched by id", missed);
  if (matches.size() < least_matches)
    refuse(report, ". At least 3 must match. Ids are text, so mind leading zeros and case.");
  if (matches.is_by_prefix) {
    const auto distinct = [](const Places& places) { return std::unordered_set(places.begin(), places.end()).size(); };
    const std::size_t fewer = std::min(distinct(matches.in_first), distinct(matches.in_second));
    front.warn(text(matches.size(), " objects matched ", fewer, " by the beginnings of their ids, such as ",
                    shown(first.objects[matches.in_first[0]]), " and ", shown(second.objects[matches.in_second[0]]),
                    missed,
                    std::cmp_less(fewer, matches.size())
                        ? ". Those that share a match are not independent, but tests take them to be"
                        : ""));
  } else if (misses_unmatched) {
    (missed.empty() ? front.detail : front.warn)(report);
  }
  return matches;
}

Matches pair_up(const Table& first, const Table& second) {
  Matches matches = by_order(first, second, "");
  if (first.objects == second.objects || first.objects.size() != second.objects.size()) return matches;
  if (std::unordered_set(first.objects.begin(), first.objects.end()) !=
      std::unordered_set(second.objects.begin(), second.objects.end()))
    return matches;
  if (const auto id = first_repeat(first.objects))
    refuse("the objects stand in different orders, and the id ", shown(*id), " is repeated");
  return look_up(first.objects, second.objects, false);
}

}  // namespace engine
