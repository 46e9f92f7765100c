// Brings the objects of two tables together.
#pragma once

#include "front.hpp"
#include "table.hpp"

namespace engine {

/// The same object in each of two tables, in the first's order.
struct Matches {
  Places in_first;
  Places in_second;
  bool is_by_prefix = false;

  [[nodiscard]] std::int64_t size() const { return std::ssize(in_first); }
};

/// By equal ids. With fewer than three of those, the ids of one side may begin those of the other, up to a separator,
/// as a patient's does those of their samples.
Matches match_ids(const Names& first, const Names& second);

/// By ids, or else by order. A column that holds the ids of both tables becomes their ids. An object that is not
/// `is_wanted` is not missed.
Matches join(Table& first, Table& second, bool misses_unmatched,
             const std::function<bool(const std::string&)>& is_wanted, const Front& front);

/// By order, as the reference pairs them, unless the two have the same ids in another order.
Matches pair_up(const Table& first, const Table& second);

}  // namespace engine
