// Which pairs of features a call is about.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/features.hpp>
#include <ccc/pair_index.hpp>

#include <memory>
#include <vector>

namespace ccc {

/// An ordered set of pairs, or a range of one. It is a cheap handle that keeps its features alive.
template <class Memory = Kokkos::DefaultExecutionSpace::memory_space>
class Pairs {
 public:
  using memory_space = Memory;

  /// What gives them their evidence.
  [[nodiscard]] Test test() const { return set_.test; }
  [[nodiscard]] std::int64_t size() const { return set_.size(); }
  /// Where this range begins in the whole set. 0 unless it came from `range` or `part`.
  [[nodiscard]] std::int64_t offset() const { return set_.first; }

  /// The features of this range's pair i.
  PairIndex operator[](std::int64_t i) const {
    detail::require(i >= 0 && i < size(), "there is no pair ", i, " among ", size());
    return set_.at(set_.first + i);
  }

  /// This range's pairs [first, last).
  [[nodiscard]] Pairs range(std::int64_t first, std::int64_t last) const {
    detail::require(0 <= first && first <= last && last <= size(), "the range [", first, ", ", last,
                    ") is not within the ", size(), " pairs");
    auto set = set_;
    set.first = set_.first + first;
    set.last = set_.first + last;
    set.whole = {};
    return Pairs(std::move(set));
  }

  /// One of `parts` consecutive ranges of about equal work.
  [[nodiscard]] Pairs part(std::int64_t index, std::int64_t parts) const {
    detail::require(0 <= index && index < parts, "there is no part ", index, " of ", parts);
    auto set = set_;
    set.first = detail::work_boundary(set_, index, parts);
    set.last = detail::work_boundary(set_, index + 1, parts);
    if (set.whole.size() == 0) set.whole = {set_.first, set_.last};
    return Pairs(std::move(set));
  }

  /// The same pairs, but undefined where a categorical feature has one category, or no two objects alike, among the
  /// pair's objects. The reference scores two such features 1. Selections always take pairs this way.
  [[nodiscard]] Pairs informative() const {
    auto set = set_;
    set.skips_trivial = true;
    return Pairs(std::move(set));
  }

  /// The same pairs, with those at these indices of the whole set undefined: never selected, and no tests.
  [[nodiscard]] Pairs skipping(std::vector<std::int64_t> indices) const {
    if (set_.skipped) indices.insert(indices.end(), set_.skipped->begin(), set_.skipped->end());
    std::sort(indices.begin(), indices.end());
    auto set = set_;
    set.skipped = std::make_shared<const std::vector<std::int64_t>>(std::move(indices));
    return Pairs(std::move(set));
  }

 private:
  friend struct detail::Access;
  explicit Pairs(detail::PairSet<Memory> set) : set_(std::move(set)) {}

  detail::PairSet<Memory> set_;
};

/// All pairs within a set, in condensed order.
template <class Memory>
Pairs<Memory> all_pairs(const Features<Memory>& features) {
  return detail::Access::make<Pairs<Memory>>(detail::triangle_set(detail::Access::set(features)));
}

/// Each feature of x against each of y, in row-major order.
template <class Memory>
Pairs<Memory> cross_pairs(const Features<Memory>& x, const Features<Memory>& y) {
  using detail::Access;
  return Access::make<Pairs<Memory>>(detail::cross_set(Access::set(x), Access::set(y)));
}

/// The listed pairs of a feature of x and a feature of y, in the list's order.
template <class Memory>
Pairs<Memory> listed_pairs(const Features<Memory>& x, const Features<Memory>& y, const std::vector<PairIndex>& list) {
  const auto set = detail::Access::set(cross_pairs(x, y));
  std::vector<detail::ListedPair> listed;
  listed.reserve(list.size());
  for (const PairIndex& pair : list) {
    detail::require(0 <= pair.x && pair.x < x.size() && 0 <= pair.y && pair.y < y.size(), "listed pair ", listed.size(),
                    " is (", pair.x, ", ", pair.y, "), but there are ", x.size(), " and ", y.size(), " features");
    listed.push_back({static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)});
  }
  return detail::Access::make<Pairs<Memory>>(set.with_list(std::move(listed)));
}

/// The listed pairs within one set.
template <class Memory>
Pairs<Memory> listed_pairs(const Features<Memory>& features, const std::vector<PairIndex>& list) {
  return listed_pairs(features, features, list);
}

}  // namespace ccc
