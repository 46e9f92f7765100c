// Brings a second table onto the objects of the first.
#pragma once

#include "input/table.hpp"

namespace cli {

/// The way in which a sheet has the most of these ids: in its header, or in a column.
struct Match {
  Settled settled;
  std::size_t count = 0;
};

Match match_ids(const Sheet& sheet, const std::vector<std::string>& ids);

/// The ids that a sheet's objects have under a reading, if it has any.
std::vector<std::string> object_ids(const Sheet& sheet, const Reading& reading);

/// Where no ids match, a second table lies whichever way has the first's number of objects.
Reading second_reading(const Sheet& sheet, const Table& first, Messages& messages);

/// For each object of x its place in y, or nothing. Without ids they are matched by order.
std::vector<std::optional<std::size_t>> places_in(Table& x, Table& y, Messages& messages);

/// Leaves both with the objects that they share, in the order of x. Only `wanted` ones are missed.
void join(Table& x, Table& y, const ObjectList* wanted, Messages& messages);

}  // namespace cli
