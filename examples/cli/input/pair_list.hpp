// The list of names behind --pairs.
#pragma once

#include <engine/pair_list.hpp>

namespace cli {

/// The first two cells of each line name a feature of the table. A header is optional.
std::vector<ccc::PairIndex> read_pair_list(const std::string& path, const engine::Table& table, std::size_t memory,
                                           const engine::Front& front);

}  // namespace cli
