#include "modules.hpp"

#include "text.hpp"

#include <ccc/types/shapes.hpp>

#include <cmath>
#include <map>

namespace engine {
namespace {

enum class Direction { together, neither, opposed };

struct Link {
  std::int32_t x;
  std::int32_t y;
  double weight;
  Direction direction;
};

using Links = std::vector<Link>;
using Parts = std::vector<std::int32_t>;  ///< By feature.

/// Opposed links keep two parts apart once they have this share of the others' weight.
constexpr double opposition = 0.1;

Direction direction_of(std::string_view shape) {
  using enum ccc::Shape;
  if (shape == name(rising) || shape == name(both_high) || shape == name(both_low)) return Direction::together;
  const bool is_opposed = shape == name(falling) || shape == name(high_x_low_y) || shape == name(low_x_high_y);
  return is_opposed ? Direction::opposed : Direction::neither;
}

/// Those that are among the strongest of either feature. Opposed ones are counted apart.
Links nearest_links(const Network& network, std::int32_t neighbors) {
  constexpr double most_evidence = 1000;  // a copy of a feature is not to outweigh its whole module
  Links all;
  for (std::size_t i = 0; i < network.evidence.size(); ++i) {
    const Direction direction = network.shapes.empty() ? Direction::neither : direction_of(network.shapes.at(i));
    if (network.evidence[i] > 0)
      all.push_back({network.ends.at(2 * i), network.ends.at(2 * i + 1), network.evidence[i], direction});
  }
  std::stable_sort(all.begin(), all.end(), [](const Link& a, const Link& b) { return a.weight > b.weight; });
  Links kept;
  std::array<Parts, 2> counts{Parts(network.features), Parts(network.features)};
  for (Link link : all) {
    link.weight = std::min(link.weight, most_evidence);
    Parts& seen = counts.at(link.direction == Direction::opposed ? 1 : 0);
    if (std::min(seen.at(link.x)++, seen.at(link.y)++) < neighbors) kept.push_back(link);
  }
  return kept;
}

Parts communities(const Links& links, Direction last_taken, const Leiden& leiden) {
  std::vector<std::int32_t> ends;
  std::vector<double> weights;
  for (const Link& link : links) {
    if (link.direction <= last_taken) ends.insert(ends.end(), {link.x, link.y}), weights.push_back(link.weight);
  }
  return leiden(ends, weights);
}

struct Bond {
  double links = 0;
  double weight = 0;
  double opposed_weight = 0;
  [[nodiscard]] bool is_opposed() const { return opposed_weight > opposition * weight; }
};

/// By the lesser part and the greater one, which is the same for the links within a part.
std::map<std::pair<std::int32_t, std::int32_t>, Bond> bonds_of(const Links& links, const Parts& parts) {
  std::map<std::pair<std::int32_t, std::int32_t>, Bond> bonds;
  for (const Link& link : links) {
    Bond& bond = bonds[std::minmax(parts.at(link.x), parts.at(link.y))];
    if (link.direction == Direction::opposed) {
      bond.opposed_weight += link.weight;
    } else {
      bond.links += 1, bond.weight += link.weight;
    }
  }
  return bonds;
}

/// Features that bend with two opposed programmes tie them into one community, which the other links divide again.
void divide_opposed(const Links& links, const Leiden& leiden, Parts& parts) {
  auto bonds = bonds_of(links, parts);
  const Parts finer = communities(links, Direction::together, leiden);
  std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> numbers;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::pair key(parts[i], bonds[{parts[i], parts[i]}].is_opposed() ? finer.at(i) : -1);
    parts[i] = numbers.try_emplace(key, numbers.size()).first->second;
  }
}

/// Over 1 if two parts are linked as much as the best halves of a random graph. With d links a node, those keep
/// 1 - 1.53 / sqrt(d) of the links that any two halves have .
double closeness(const Bond& a, const Bond& b, const Bond& between, double features) {
  constexpr double spread = 1.75;  // with a margin for small graphs
  constexpr double least_share = 0.3;
  const double of_a = 2 * a.weight + between.weight;
  const double of_b = 2 * b.weight + between.weight;
  const double degree = 2 * (a.links + b.links + between.links) / features;
  return between.weight * (of_a + of_b) / (of_a * of_b) / std::max(least_share, 1 - spread / std::sqrt(degree));
}

/// Modularity divides even a random graph. Each round joins the closest parts, each with one other at most.
bool join_close_parts(const Links& links, double resolution, Parts& parts) {
  const auto bonds = bonds_of(links, parts);
  std::vector<double> sizes(parts.size());
  for (const std::int32_t part : parts) ++sizes[part];
  std::vector<Bond> within(parts.size());
  for (const auto& [key, bond] : bonds) {
    if (key.first == key.second) within[key.first] = bond;
  }
  std::multimap<double, std::pair<std::int32_t, std::int32_t>, std::greater<>> ranked;
  for (const auto& [key, bond] : bonds) {
    if (key.first == key.second || bond.is_opposed()) continue;
    const double own = closeness(within[key.first], within[key.second], bond, sizes[key.first] + sizes[key.second]);
    if (own > resolution) ranked.emplace(own, key);
  }
  Parts joined(parts.size(), -1);
  for (const auto& [own, key] : ranked) {
    if (joined[key.first] < 0 && joined[key.second] < 0) joined[key.first] = joined[key.second] = key.first;
  }
  for (std::int32_t& part : parts) part = joined[part] < 0 ? part : joined[part];
  return !ranked.empty();
}

/// One link in twenty may be false, so a member needs two that hold it in its module.
void keep_holding_links(Links& links, const Parts& parts) {
  std::erase_if(links,
                [&](const Link& own) { return parts[own.x] != parts[own.y] || own.direction == Direction::opposed; });
  for (bool is_changed = true; is_changed;) {
    std::vector<std::int32_t> held(parts.size());
    for (const Link& link : links) ++held[link.x], ++held[link.y];
    is_changed = std::erase_if(links, [&](const Link& own) { return std::min(held[own.x], held[own.y]) < 2; }) > 0;
  }
}

}  // namespace

Modules find_modules(const Network& network, const ModuleOptions& options, const Leiden& leiden) {
  if (!(options.resolution > 0)) refuse("the resolution must be above 0, not ", options.resolution);
  Links links = nearest_links(network, options.neighbors);
  Parts parts = communities(links, Direction::neither, leiden);
  divide_opposed(links, leiden, parts);
  while (join_close_parts(links, options.resolution, parts)) continue;
  keep_holding_links(links, parts);

  Modules found{.numbers = Parts(parts.size()), .strengths = std::vector<double>(parts.size())};
  for (const Link& link : links) found.strengths[link.x] += link.weight, found.strengths[link.y] += link.weight;
  std::vector<Parts> members(parts.size());
  for (std::int32_t i = 0; i < network.features; ++i) {
    if (found.strengths[i] > 0) members[parts[i]].push_back(i);
  }
  std::stable_sort(members.begin(), members.end(), [](const Parts& a, const Parts& b) { return a.size() > b.size(); });
  for (std::int32_t number = 1; const Parts& own : members) {
    double best = 0;
    for (const std::int32_t i : own) best = std::max(best, found.strengths[i]);
    const bool counts = std::ssize(own) >= options.min_size;
    for (const std::int32_t i : own)
      found.numbers[i] = counts ? number : 0, found.strengths[i] = counts ? found.strengths[i] / best : 0;
    ++number;
  }
  return found;
}

}  // namespace engine
