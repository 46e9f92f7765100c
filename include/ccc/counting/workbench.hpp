// What a call counts with: its policy, the kernels that it has compiled, and their workspace.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/counting/path.hpp>
#include <ccc/runtime/buffer.hpp>

namespace ccc::detail {

template <class Exec>
struct Workbench {
  Exec exec;
  const Policy& policy;
  std::int64_t most_bytes;
  Progress& progress;
  Workspace<Exec> workspace{};
};

struct LocalLimits {
  int max_k = WidestScratch::max_k;
  int cells = WidestScratch::cells;
};

/// Kernels come as a pointer, so that everything above them compiles once for all policies and tags.
template <class Exec>
struct Method {
  Policy policy;
  void (*count)(Workbench<Exec>&, const PairBatch&, const PairTraits&) = nullptr;
  decltype(count) count_by_tables = nullptr;
  LocalLimits local{};
};

}  // namespace ccc::detail
