// A compressed sparse matrix of the caller's.
#pragma once

#include <cstdint>

namespace ccc {

/// Line i, a feature or an object, has the entries [offsets(i), offsets(i + 1)). The Views lie in one memory space.
/// `sparse_by_feature` and `sparse_by_object` make one.
template <class Offsets, class Indices, class Values>
struct Sparse {
  std::int64_t features;
  std::int64_t objects;
  bool is_by_object;
  Offsets offsets;
  Indices indices;
  Values values;
};

}  // namespace ccc
