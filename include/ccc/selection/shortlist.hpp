// The best pairs seen so far.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/progress.hpp>
#include <ccc/selection/filter.hpp>
#include <ccc/types/selection.hpp>

namespace ccc::detail {

struct IsStronger {
  bool operator()(const Candidate& a, const Candidate& b) const {
    return a.value != b.value ? a.value > b.value : a.index < b.index;
  }
};

/// The strongest `size` candidates of each feature, as heaps with the weakest on top.
class NeighborHeaps {
 public:
  NeighborHeaps(std::int64_t features, std::int64_t size) : size_(size), heaps_(features), cutoffs_(features, -1) {}

  void offer(std::int64_t feature, const Candidate& candidate) {
    if (candidate.value < cutoffs_[feature]) return;
    std::vector<Candidate>& heap = heaps_[feature];
    if (std::ssize(heap) < size_) {
      heap.push_back(candidate);
      ++held_;
    } else if (IsStronger{}(candidate, heap.front())) {
      std::pop_heap(heap.begin(), heap.end(), IsStronger{});
      heap.back() = candidate;
    } else {
      return;
    }
    std::push_heap(heap.begin(), heap.end(), IsStronger{});
    if (std::ssize(heap) == size_) cutoffs_[feature] = heap.front().value;
  }

  [[nodiscard]] const std::vector<double>& cutoffs() const { return cutoffs_; }
  [[nodiscard]] std::int64_t held() const { return held_; }

  void move_to(std::vector<Candidate>& all) {
    all.reserve(held_);
    for (std::vector<Candidate>& heap : heaps_) {
      all.insert(all.end(), heap.begin(), heap.end());
      heap = std::vector<Candidate>();
    }
  }

 private:
  std::int64_t size_;
  std::int64_t held_ = 0;
  std::vector<std::vector<Candidate>> heaps_;
  std::vector<double> cutoffs_;
};

/// Applies `neighbors`, or else `top`, to candidates that come in any order.
template <class Memory>
class Shortlist {
 public:
  Shortlist(const PairSet<Memory>& pairs, const Selection& selection)
      : pairs_(pairs), top_(selection.top.value_or(std::numeric_limits<std::int64_t>::max())) {
    if (selection.neighbors) neighbors_.emplace(pairs.x->size(), *selection.neighbors);
  }

  [[nodiscard]] bool is_symmetric() const {
    return pairs_.order.is_triangle || (pairs_.listed && pairs_.x == pairs_.y);
  }
  [[nodiscard]] const Candidate& top_cutoff() const { return top_cutoff_; }
  [[nodiscard]] const std::vector<double>* neighbor_cutoffs() const {
    return neighbors_ ? &neighbors_->cutoffs() : nullptr;
  }
  [[nodiscard]] std::int64_t held() const {
    return neighbors_ ? neighbors_->held() : std::min<std::int64_t>(top_, std::ssize(held_));
  }

  void offer(const std::vector<Candidate>& candidates) {
    if (!neighbors_) {
      held_.insert(held_.end(), candidates.begin(), candidates.end());
      if (std::ssize(held_) - top_ >= top_ / 4) keep_top();
      return;
    }
    for (const Candidate& candidate : candidates) {
      const PairIndex pair = pairs_.at(candidate.index);
      neighbors_->offer(pair.x, candidate);
      if (is_symmetric() && pair.y != pair.x) neighbors_->offer(pair.y, candidate);
    }
  }

  /// By ascending index, each once.
  std::vector<Candidate> finish(Progress& progress) {
    if (neighbors_) {
      neighbors_->move_to(held_);
    } else if (std::ssize(held_) > top_) {
      keep_top();
    }
    progress.sort(held_, [](const Candidate& a, const Candidate& b) { return a.index < b.index; });
    const auto same_pair = [](const Candidate& a, const Candidate& b) { return a.index == b.index; };
    held_.erase(std::unique(held_.begin(), held_.end(), same_pair), held_.end());
    return std::move(held_);
  }

 private:
  void keep_top() {
    std::nth_element(held_.begin(), held_.begin() + top_ - 1, held_.end(), IsStronger{});
    held_.resize(top_);
    top_cutoff_ = held_.back();
  }

  const PairSet<Memory>& pairs_;
  std::int64_t top_;
  Candidate top_cutoff_ = Cutoffs{}.top;
  std::vector<Candidate> held_;
  std::optional<NeighborHeaps> neighbors_;
};

}  // namespace ccc::detail
