// The list of names behind --pairs.
#pragma once

#include "input/table.hpp"

#include <ccc/types/results.hpp>

namespace cli {

using PairList = std::vector<ccc::PairIndex>;

/// The first two cells of each line name a feature of the table. A header is optional.
PairList read_pair_list(const std::string& path, const Table& table, std::size_t memory, Messages& messages);

}  // namespace cli
