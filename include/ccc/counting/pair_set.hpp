// The storage behind ccc::Pairs, and the work that its pairs take.
#pragma once

#include <ccc/counting/pair_batch.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/types/differences.hpp>
#include <ccc/types/shapes.hpp>

#include <memory>
#include <vector>

namespace ccc::detail {

/// The pairs [first, last) of an order or of a list.
template <class Memory>
struct PairSet {
  std::shared_ptr<const FeatureSet<Memory>> x;
  std::shared_ptr<const FeatureSet<Memory>> y;
  PairOrder order{};
  std::shared_ptr<const std::vector<ListedPair>> listed{};
  std::int64_t first = 0;
  std::int64_t last = 0;
  IndexRange whole{};                                          ///< The range that this is a part of, if any.
  bool skips_trivial = false;                                  ///< See Pairs::informative.
  std::shared_ptr<const std::vector<std::int64_t>> skipped{};  ///< Ascending indices of pairs that count as undefined.
  std::shared_ptr<const ShuffledScores> differences{};         ///< The null by which groups are compared, if they are.

  Route route{};
  Test test = Test::coefficient;
  std::shared_ptr<const std::vector<std::int32_t>> units{};  ///< By object, from 0.

  [[nodiscard]] std::int64_t size() const { return last - first; }
  [[nodiscard]] bool has_gaps() const { return x->has_gaps() || y->has_gaps(); }
  [[nodiscard]] std::size_t feature_bytes() const { return x->bytes() + (x == y ? 0 : y->bytes()); }
  [[nodiscard]] std::int32_t min_objects() const { return std::max(x->least_objects(), y->least_objects()); }

  [[nodiscard]] bool is_grouped() const { return !x->groups.empty(); }
  /// Whether they have p-values without draws of their own.
  [[nodiscard]] bool has_evidence() const { return !is_grouped() || differences; }

  [[nodiscard]] std::int32_t unit_count() const {
    return units ? 1 + *std::max_element(units->begin(), units->end()) : 0;
  }

  /// Takes a test, as far as it applies.
  CCC_RARE void ask_for(Test wanted, bool is_drawn = false) {
    require(wanted != Test::shapes || (!is_grouped() && !is_drawn),
            "groups and permutations test the coefficient, and have no shapes");
    require(!units || (wanted != Test::coefficient && !is_grouped() && !is_drawn),
            "units need the shapes, and no permutations");
    const bool lacks_coefficient = units || (x->adjusted && !x->adjusted->overload.empty());
    test = is_grouped() || is_drawn                     ? Test::coefficient
           : wanted == Test::joint && lacks_coefficient ? Test::shapes
                                                        : wanted;
  }

  /// The same pairs on the objects of each group that both sets can use. Without groups all objects are one.
  [[nodiscard]] CCC_RARE std::vector<PairSet> by_group() const {
    std::vector<PairSet> all(is_grouped() ? 0 : 1, *this);
    for (const auto& of_x : x->groups) {
      for (const auto& of_y : y->groups) {
        if (of_x->label != of_y->label) continue;
        all.push_back(*this);
        all.back().x = of_x;
        all.back().y = of_y;
      }
    }
    return all;
  }

  /// Whether the smooth features of both sets meet by ranks, beside tables for the rest.
  [[nodiscard]] bool has_two_routes() const { return x->adjusted && x->adjusted->ranked && y->adjusted->ranked; }

  /// The pairs on the sets that each method of adjustment works on, with those that it takes. Ranks come first.
  [[nodiscard]] CCC_RARE std::vector<PairSet> routes() const {
    if (!has_two_routes()) return {*this};
    std::vector<PairSet> both(2, *this);
    both[0].x = x->adjusted->ranked, both[0].y = y->adjusted->ranked;
    both[0].route = {x->infos.data(), y->infos.data(), true}, both[1].route = {x->infos.data(), y->infos.data(), false};
    return both;
  }

  [[nodiscard]] NullWidth null_width() const {
    return x->adjusted ? NullWidth{x->adjusted->leaks, y->adjusted->leaks, x->adjusted->slack, x->adjusted->design.rank}
                       : NullWidth{};
  }

  /// The grid of whichever set has numeric features.
  [[nodiscard]] const std::shared_ptr<const StoredGrid<Memory>>& grid() const {
    return x->grid->host.k().empty() ? y->grid : x->grid;
  }

  /// Other pairs of the same features.
  [[nodiscard]] PairSet with_list(std::vector<ListedPair> list) const {
    const std::int64_t count = std::ssize(list);
    return {.x = x,
            .y = y,
            .listed = std::make_shared<const std::vector<ListedPair>>(std::move(list)),
            .last = count,
            .skips_trivial = skips_trivial,
            .differences = differences,
            .test = test,
            .units = units};
  }

  [[nodiscard]] PairIndex at(std::int64_t index) const {
    return listed ? PairIndex{(*listed)[index].x, (*listed)[index].y} : order.at(index);
  }
};

template <class Memory>
PairSet<Memory> triangle_set(const std::shared_ptr<const FeatureSet<Memory>>& x) {
  return {.x = x, .y = x, .order = {.columns = x->size(), .is_triangle = true}, .last = choose_two(x->size())};
}

template <class Memory>
PairSet<Memory> cross_set(const std::shared_ptr<const FeatureSet<Memory>>& x,
                          const std::shared_ptr<const FeatureSet<Memory>>& y) {
  check_compatible(*x, *y);
  return {.x = x, .y = y, .order = {.columns = y->size()}, .last = std::int64_t{x->size()} * y->size()};
}

template <class Memory>
CCC_RARE bool has_categorical_pair(const PairSet<Memory>& pairs) {
  const auto is_so = [](const FeatureInfo& info) {
    return info.is_categorical && !is_trivial(info.cells, info.present);
  };
  const auto count = [&](const FeatureSet<Memory>& set) {
    return std::count_if(set.host_infos.begin(), set.host_infos.end(), is_so);
  };
  if (!pairs.listed) return count(*pairs.x) > (pairs.x == pairs.y ? 1 : 0) && count(*pairs.y) > 0;
  return std::any_of(pairs.listed->begin(), pairs.listed->end(), [&](ListedPair pair) {
    return is_so(pairs.x->host_infos[pair.x]) && is_so(pairs.y->host_infos[pair.y]) &&
           (pairs.x != pairs.y || pair.x != pair.y);
  });
}

/// The relative cost of a pair, by its features' families.
constexpr std::int64_t pair_weight(Family x, Family y) {
  if (x == Family::undefined || y == Family::undefined) return 1;
  if (is_numeric(x) && is_numeric(y)) return x == Family::regular && y == Family::regular ? 16 : 64;
  return has_gaps(x) || has_gaps(y) ? 1024 : 128;
}

/// A run is a row's pairs, or one listed pair.
template <class Memory>
std::int64_t run_end(const PairSet<Memory>& pairs, std::int64_t index) {
  return pairs.listed ? index + 1 : std::min(pairs.last, pairs.order.index(pairs.at(index).x, pairs.order.columns));
}

/// Of `count` pairs within one run.
template <class Memory>
std::int64_t run_work(const PairSet<Memory>& pairs, std::int64_t index, std::int64_t count) {
  const PairIndex start = pairs.at(index);
  std::int64_t work = 0;
  for (int family = 0; family < family_count; ++family) {
    const auto members = pairs.y->members_of(Family(family));
    const auto inside = std::lower_bound(members.begin(), members.end(), start.y + count) -
                        std::lower_bound(members.begin(), members.end(), start.y);
    work += inside * pair_weight(pairs.x->host_infos[start.x].family, Family(family));
  }
  return work;
}

template <class Memory>
Int128 total_work(const PairSet<Memory>& pairs) {
  Int128 total = 0;
  for (std::int64_t i = pairs.first; i < pairs.last; i = run_end(pairs, i))
    total += run_work(pairs, i, run_end(pairs, i) - i);
  return total;
}

/// The first pair before which lies at least `part` / `parts` of the work.
template <class Memory>
std::int64_t work_boundary(const PairSet<Memory>& pairs, std::int64_t part, std::int64_t parts) {
  if (part == 0 || part == parts || pairs.size() == 0) return part == 0 ? pairs.first : pairs.last;
  Int128 left = total_work(pairs) * part / parts;
  for (std::int64_t i = pairs.first;; i = run_end(pairs, i)) {
    const std::int64_t count = run_end(pairs, i) - i;
    if (run_work(pairs, i, count) >= left) {
      std::int64_t taken = 0;
      while (run_work(pairs, i, taken) < left) ++taken;
      return i + taken;
    }
    left -= run_work(pairs, i, count);
  }
}

}  // namespace ccc::detail
