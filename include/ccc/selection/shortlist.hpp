// The best pairs seen so far.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/selection/sort_pairs.hpp>

namespace ccc::detail {

/// The strongest `size` pairs of each feature, as heaps with the weakest on top.
class NeighborHeaps {
 public:
  NeighborHeaps(std::int64_t features, std::int64_t size, IsStronger order)
      : size_(size), order_(order), heaps_(features), cutoffs_(features) {}

  void offer(std::int64_t feature, const SelectedPair& pair) {
    if (!order_.standing(pair).beats(cutoffs_[feature])) return;
    std::vector<SelectedPair>& heap = heaps_[feature];
    if (std::ssize(heap) < size_) {
      heap.push_back(pair);
      ++held_;
    } else {
      std::pop_heap(heap.begin(), heap.end(), order_);
      heap.back() = pair;
    }
    std::push_heap(heap.begin(), heap.end(), order_);
    if (std::ssize(heap) == size_) cutoffs_[feature] = order_.standing(heap.front());
  }

  [[nodiscard]] const std::vector<Standing>& cutoffs() const { return cutoffs_; }
  [[nodiscard]] std::int64_t held() const { return held_; }

  /// Each pair once.
  std::vector<SelectedPair> finish() {
    std::vector<SelectedPair> all;
    all.reserve(held_);
    for (std::int64_t feature = 0; feature < std::ssize(heaps_); ++feature) {
      for (const SelectedPair& pair : std::exchange(heaps_[feature], {})) {
        const bool is_held_by_x = !cutoffs_[pair.x].beats(order_.standing(pair));
        if (pair.x == feature || !is_held_by_x) all.push_back(pair);
      }
    }
    return all;
  }

 private:
  std::int64_t size_;
  IsStronger order_;
  std::int64_t held_ = 0;
  std::vector<std::vector<SelectedPair>> heaps_;
  std::vector<Standing> cutoffs_;
};

template <class Memory>
IsStronger order_of(const PairSet<Memory>& pairs, const Selection& selection) {
  return {.by_evidence = selection.sort == Sort::evidence && pairs.has_evidence()};
}

/// Applies `neighbors`, or else `top`, to pairs that come in any order.
class Shortlist {
 public:
  template <class Memory>
  Shortlist(const PairSet<Memory>& pairs, const Selection& selection)
      : order(order_of(pairs, selection)),
        is_symmetric(pairs.order.is_triangle || (pairs.listed && pairs.x == pairs.y)),
        top_(selection.top.value_or(no_index)) {
    if (selection.neighbors) neighbors_.emplace(pairs.x->size(), *selection.neighbors, order);
  }

  [[nodiscard]] const Standing& top_cutoff() const { return top_cutoff_; }
  [[nodiscard]] const std::vector<Standing>* neighbor_cutoffs() const {
    return neighbors_ ? &neighbors_->cutoffs() : nullptr;
  }
  [[nodiscard]] std::int64_t held() const {
    return neighbors_ ? neighbors_->held() : std::min<std::int64_t>(top_, std::ssize(held_));
  }

  void expect(std::int64_t pairs) { reserve_pairs(held_, pairs); }

  void offer(std::span<const SelectedPair> pairs) {
    if (!neighbors_) {
      held_.insert(held_.end(), pairs.begin(), pairs.end());
      if (std::ssize(held_) - top_ >= top_ / 8) keep_top();
      return;
    }
    for (const SelectedPair& pair : pairs) {
      neighbors_->offer(pair.x, pair);
      if (is_symmetric && pair.y != pair.x) neighbors_->offer(pair.y, pair);
    }
  }

  /// Each pair once, in any order.
  std::vector<SelectedPair> finish() {
    if (neighbors_) return neighbors_->finish();
    if (std::ssize(held_) > top_) keep_top();
    return std::exchange(held_, {});
  }

  const IsStronger order;
  const bool is_symmetric;

 private:
  void keep_top() {
    std::nth_element(held_.begin(), held_.begin() + top_ - 1, held_.end(), order);
    held_.resize(top_);
    top_cutoff_ = order.standing(held_.back());
  }

  std::int64_t top_;
  Standing top_cutoff_;
  std::vector<SelectedPair> held_;
  std::optional<NeighborHeaps> neighbors_;
};

}  // namespace ccc::detail
