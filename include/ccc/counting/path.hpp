// The one interface of the counting paths.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/pair_traits.hpp>
#include <ccc/runtime/progress.hpp>

#include <concepts>

namespace ccc::detail {

/// A path is made from a batch's traits and the most workspace that it may have, and allocates nothing. `counting`
/// and `scratch` are the policies that name it. Its `nanoseconds` are for the whole batch.
template <class Path, class Exec>
concept CountingPath = std::constructible_from<Path, const Exec&, const PairTraits&, std::int64_t> &&
    requires(const Path& path, const PairBatch& batch, char* workspace, Progress& progress) {
  { Path::counting } -> std::convertible_to<Counting>;
  { Path::scratch } -> std::convertible_to<Scratch>;
  { path.applies() } -> std::same_as<bool>;
  { path.nanoseconds() } -> std::same_as<double>;
  { path.workspace_bytes() } -> std::same_as<std::int64_t>;
  path.run(batch, workspace, progress);
};

}  // namespace ccc::detail
