// Which way a second table lies, going by the ids of the first.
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
Reading second_reading(const Sheet& sheet, const engine::Table& first, Messages& messages);

}  // namespace cli
