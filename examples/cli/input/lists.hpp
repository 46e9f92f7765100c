// The lists of names behind --objects and --pairs.
#pragma once

#include "input/table.hpp"

#include <utility>

namespace cli {

/// `list` is a file with an id on each line, or else ids joined by commas. The result ascends.
std::vector<std::size_t> read_object_list(const std::string& list, const Table& table, std::size_t memory);

/// The first two cells of each line name a feature of x and one of y. A header is optional.
std::vector<std::pair<std::size_t, std::size_t>> read_pair_list(const std::string& path, const Table& x, const Table& y,
                                                                std::size_t memory, Messages& messages);

}  // namespace cli
