// A list of pairs, from the names of their features.
#pragma once

#include "names.hpp"

#include <unordered_set>

namespace engine {

class PairList {
 public:
  /// With all the features that each name stands for. `place` says where a name stands, if it is ambiguous.
  void add(const Places& xs, const Places& ys, const std::function<std::string(int side)>& place);
  /// Says what was odd about the list.
  std::vector<ccc::PairIndex> finish(const std::string& title, const Front& front);

  std::vector<ccc::PairIndex> pairs;

 private:
  std::unordered_set<std::int64_t> expanded_;
  std::string first_ambiguous_;
};

/// Of two names for each pair.
std::vector<ccc::PairIndex> pairs_named(const Table& table, const Names& names, const Front& front);

}  // namespace engine
