// Which pairs of features a call is about.
#pragma once

#include <ccc/detail/pair_job.hpp>
#include <ccc/features.hpp>

#include <array>
#include <memory>
#include <vector>

namespace ccc {

namespace detail {

/// The pairs [first, last) of an order or of a list.
template <class Memory>
struct PairSet {
  std::shared_ptr<const FeatureSet<Memory>> x;
  std::shared_ptr<const FeatureSet<Memory>> y;
  PairOrder order{};
  std::shared_ptr<const std::vector<ListedPair>> listed{};
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] std::int64_t size() const { return last - first; }
  [[nodiscard]] bool has_gaps() const { return x->has_gaps() || y->has_gaps(); }
  [[nodiscard]] std::size_t feature_bytes() const { return x->bytes() + (x == y ? 0 : y->bytes()); }

  /// The grid of whichever set has numeric features.
  [[nodiscard]] const std::shared_ptr<const StoredGrid<Memory>>& grid() const {
    return x->grid->host.k().empty() ? y->grid : x->grid;
  }

  [[nodiscard]] PairIndex at(std::int64_t index) const {
    return listed ? PairIndex{(*listed)[index].x, (*listed)[index].y} : order.at(index);
  }
};

/// The relative cost of a pair, by its features' groups.
constexpr std::int64_t pair_weight(Group x, Group y) {
  if (x == Group::undefined || y == Group::undefined) return 1;
  if (has_gaps(x) || has_gaps(y)) return 1024;
  return x == Group::regular && y == Group::regular ? 16 : 128;
}

/// The first pair before which lies at least `part` / `parts` of the work.
template <class Memory>
std::int64_t work_boundary(const PairSet<Memory>& pairs, std::int64_t part, std::int64_t parts) {
  if (part == 0 || part == parts || pairs.size() == 0) return part == 0 ? pairs.first : pairs.last;
  // A run is a row's pairs, or one listed pair.
  const auto run_end = [&](std::int64_t index) {
    return pairs.listed ? index + 1 : std::min(pairs.last, pairs.order.index(pairs.at(index).x, pairs.order.columns));
  };
  const auto run_work = [&](std::int64_t index, std::int64_t count) {
    const PairIndex start = pairs.at(index);
    std::int64_t work = 0;
    for (int group = 0; group < group_count; ++group) {
      const auto members = pairs.y->members_of(Group(group));
      const auto inside = std::lower_bound(members.begin(), members.end(), start.y + count) -
                          std::lower_bound(members.begin(), members.end(), start.y);
      work += inside * pair_weight(pairs.x->host_infos[start.x].group, Group(group));
    }
    return work;
  };
  Int128 total = 0;
  for (std::int64_t i = pairs.first; i < pairs.last; i = run_end(i)) total += run_work(i, run_end(i) - i);
  Int128 left = total * part / parts;
  for (std::int64_t i = pairs.first;; i = run_end(i)) {
    const std::int64_t count = run_end(i) - i;
    if (run_work(i, count) >= left) {
      std::int64_t taken = 0;
      while (run_work(i, taken) < left) ++taken;
      return i + taken;
    }
    left -= run_work(i, count);
  }
}

}  // namespace detail

/// An ordered set of pairs, or a range of one. It is a cheap handle that keeps its features alive.
template <class Memory = Kokkos::DefaultExecutionSpace::memory_space>
class Pairs {
 public:
  using memory_space = Memory;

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
    return Pairs(std::move(set));
  }

  /// One of `parts` consecutive ranges of about equal work.
  [[nodiscard]] Pairs part(std::int64_t index, std::int64_t parts) const {
    detail::require(0 <= index && index < parts, "there is no part ", index, " of ", parts);
    return range(detail::work_boundary(set_, index, parts) - offset(),
                 detail::work_boundary(set_, index + 1, parts) - offset());
  }

 private:
  friend struct detail::Access;
  explicit Pairs(detail::PairSet<Memory> set) : set_(std::move(set)) {}

  detail::PairSet<Memory> set_;
};

namespace detail {

template <class Exec>
using PairsOn = Pairs<typename Exec::memory_space>;

}  // namespace detail

/// All pairs within a set, in condensed order.
template <class Memory>
Pairs<Memory> all_pairs(const Features<Memory>& features) {
  const auto& set = detail::Access::set(features);
  return detail::Access::make<Pairs<Memory>>(
      detail::PairSet<Memory>{set, set, {features.size(), true}, {}, 0, pair_count(features.size())});
}

/// Each feature of x against each of y, in row-major order.
template <class Memory>
Pairs<Memory> cross_pairs(const Features<Memory>& x, const Features<Memory>& y) {
  using detail::Access;
  detail::check_compatible(*Access::set(x), *Access::set(y));
  return Access::make<Pairs<Memory>>(
      detail::PairSet<Memory>{Access::set(x), Access::set(y), {y.size(), false}, {}, 0, x.size() * y.size()});
}

/// The listed pairs of a feature of x and a feature of y, in the list's order.
template <class Memory>
Pairs<Memory> listed_pairs(const Features<Memory>& x, const Features<Memory>& y, const std::vector<PairIndex>& list) {
  auto set = detail::Access::set(cross_pairs(x, y));
  std::vector<detail::ListedPair> listed;
  listed.reserve(list.size());
  for (const PairIndex& pair : list) {
    detail::require(0 <= pair.x && pair.x < x.size() && 0 <= pair.y && pair.y < y.size(), "listed pair ", listed.size(),
                    " is (", pair.x, ", ", pair.y, "), but there are ", x.size(), " and ", y.size(), " features");
    listed.push_back({static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)});
  }
  set.last = std::ssize(listed);
  set.listed = std::make_shared<const std::vector<detail::ListedPair>>(std::move(listed));
  return detail::Access::make<Pairs<Memory>>(std::move(set));
}

template <class Memory>
Pairs<Memory> listed_pairs(const Features<Memory>& features, const std::vector<PairIndex>& list) {
  return listed_pairs(features, features, list);
}

}  // namespace ccc
