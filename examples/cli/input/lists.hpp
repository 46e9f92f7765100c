// The lists of names behind --objects and --pairs.
#pragma once

#include "input/table.hpp"

#include <utility>

namespace cli {

using PairList = std::vector<std::pair<std::size_t, std::size_t>>;

/// `list` is a file with an id on each line, or else ids joined by commas. The result ascends.
/// `what` says in an error what an id must be.
std::vector<std::size_t> read_object_list(const std::string& list, const std::vector<std::string>& ids,
                                          const std::string& what, std::size_t memory);

/// The first two cells of each line name a feature of x and one of y. A header is optional.
PairList read_pair_list(const std::string& path, const Table& x, const Table& y, std::size_t memory,
                        Messages& messages);

}  // namespace cli
