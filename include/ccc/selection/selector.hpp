// Keeps the best pairs seen so far, and the cutoffs with which the execution space discards the rest.
#pragma once

#include <ccc/selection.hpp>
#include <ccc/selection/filter.hpp>

namespace ccc::detail {

/// A selected pair's bytes on the host, from candidate to result.
inline constexpr std::size_t selected_pair_bytes = 2 * sizeof(Candidate) + sizeof(SelectedPair) + 32;

inline void check_selection(const Selection& selection) {
  require(!selection.min || !is_nan(*selection.min), "the least coefficient must not be NaN");
  require(selection.top.value_or(1) >= 1, "top must be at least 1, not ", selection.top.value_or(1));
  require(selection.neighbors.value_or(1) >= 1, "neighbors must be at least 1, not ", selection.neighbors.value_or(1));
  if (selection.p_values) check_permutations(selection.p_values->permutations);
  if (!selection.fdr) return;
  require(*selection.fdr > 0 && *selection.fdr <= 1, "the FDR level must be above 0 and at most 1, not ",
          *selection.fdr);
  require(selection.p_values.has_value(), "an FDR level needs permutations");
}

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
  [[nodiscard]] double top_cutoff() const { return top_cutoff_; }
  [[nodiscard]] const std::vector<double>* neighbor_cutoffs() const {
    return neighbors_ ? &neighbors_->cutoffs() : nullptr;
  }
  [[nodiscard]] std::int64_t held() const {
    return neighbors_ ? neighbors_->held() : std::min(top_, std::ssize(held_));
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
    top_cutoff_ = held_.back().value;
  }

  const PairSet<Memory>& pairs_;
  std::int64_t top_;
  double top_cutoff_ = -1;
  std::vector<Candidate> held_;
  std::optional<NeighborHeaps> neighbors_;
};

/// What a selection is sure to hold. Results that depend on the data come out of what is spare.
struct SelectionNeed {
  std::int64_t reserved_pairs = 0;
  Footprint state{};
};

inline constexpr Footprint candidate_bytes{sizeof(Candidate), 3 * sizeof(Candidate)};

template <class Exec>
SelectionNeed selection_need(const Selection& selection, std::int64_t x_features, std::int64_t pairs) {
  SelectionNeed need;
  if (!selection.min && !selection.fdr) {
    need.reserved_pairs = selection.neighbors
                              ? std::min(2 * pairs, x_features * std::min(*selection.neighbors, max_features))
                              : std::min(pairs, selection.top.value_or(pairs));
  }
  constexpr std::int64_t beyond_any_memory = std::int64_t{1} << 54;
  need.state = Footprint{sizeof(std::uint64_t), 0} + candidate_bytes +
               Footprint{0, selected_pair_bytes} * std::min(need.reserved_pairs, beyond_any_memory);
  if (selection.neighbors) need.state = need.state + Footprint{sizeof(double), 48} * x_features;
  if (selection.p_values)
    need.state = need.state + PValueTally<Exec>::footprint(selection.p_values->permutations, pairs);
  return need;
}

template <class Exec>
std::int64_t candidate_capacity(const Plan& plan) {
  const Footprint share{plan.spare.space / 4, plan.spare.host / 4};
  return 1 + units_within<Exec>(share, candidate_bytes, std::min(selection_candidates, plan.block_pairs) - 1);
}

template <class Exec>
class Selector {
  using Memory = typename Exec::memory_space;

 public:
  Selector(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, double largest_p_value,
           const Plan& plan, std::int64_t reserved_pairs)
      : exec_(exec),
        pairs_(pairs.size()),
        shortlist_(pairs, selection),
        least_value_(selection.min.value_or(0)),
        largest_p_value_(largest_p_value),
        candidates_("ccc::select::candidates", candidate_capacity<Exec>(plan)),
        found_("ccc::select::found", 1),
        cutoffs_("ccc::select::cutoffs", selection.neighbors ? pairs.x->size() : 0),
        allowed_bytes_(reserved_pairs * selected_pair_bytes + plan.spare.host / 4 * 3),
        budget_(plan.budget.host),
        slice_(candidates_.size()) {}

  /// Filters the block in slices that grow as the cutoffs tighten.
  void add(const Block& block, Progress& progress) {
    for (std::int64_t first = 0; first < block.size;) {
      const std::int64_t last = std::min(block.size, first + slice_);
      const std::int64_t found = filter(block, first, last);
      if (found > candidates_.size()) {
        slice_ = std::max(candidates_.size(), (last - first) / 4);
        continue;
      }
      if (2 * found <= candidates_.size()) slice_ = std::max(slice_, 2 * (last - first));
      first = last;
      if (found == 0) continue;
      shortlist_.offer(download(exec_, candidates_, 0, found));
      are_cutoffs_stale_ = true;
      check_room(block.first + last);
      progress.poll(1, 1);
    }
  }

  std::vector<Candidate> finish(Progress& progress) { return shortlist_.finish(progress); }

 private:
  void check_room(std::int64_t pairs_seen) const {
    const std::size_t bytes = shortlist_.held() * selected_pair_bytes;
    if (bytes <= allowed_bytes_) return;
    throw OverBudget("the selection, which keeps " + std::to_string(shortlist_.held()) + " of the first " +
                         std::to_string(pairs_seen) + " of " + std::to_string(pairs_) + " pairs, already",
                     budget_ + (bytes - allowed_bytes_), budget_,
                     "select fewer pairs, raise the memory budget, or stream the results");
  }

  std::int64_t filter(const Block& block, std::int64_t first, std::int64_t last) {
    if (const auto* cutoffs = shortlist_.neighbor_cutoffs(); cutoffs != nullptr && are_cutoffs_stale_) {
      upload_into(exec_, cutoffs_, cutoffs->data(), std::ssize(*cutoffs));
      are_cutoffs_stale_ = false;
    }
    fill(exec_, found_.data(), 1, std::uint64_t{0});
    launch_runs("ccc::select::filter", exec_, first, last,
                FilterPairs{block.cursor, block.results.doubles(), block.results.p_values, least_value_,
                            largest_p_value_, shortlist_.top_cutoff(), cutoffs_.data(), shortlist_.is_symmetric(),
                            candidates_.data(), static_cast<std::uint64_t>(candidates_.size()), found_.data()});
    return static_cast<std::int64_t>(download(exec_, found_)[0]);
  }

  Exec exec_;
  std::int64_t pairs_;
  Shortlist<Memory> shortlist_;
  double least_value_;
  double largest_p_value_;
  Buffer<Candidate, Memory> candidates_;
  Buffer<std::uint64_t, Memory> found_;
  Buffer<double, Memory> cutoffs_;
  std::size_t allowed_bytes_;  ///< The selected pairs' share of the host's budget.
  std::size_t budget_;
  std::int64_t slice_;
  bool are_cutoffs_stale_ = true;
};

}  // namespace ccc::detail
