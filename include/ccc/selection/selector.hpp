// Has the execution space discard pairs under the shortlist's cutoffs, and offers it the rest.
#pragma once

#include <ccc/selection/need.hpp>
#include <ccc/selection/shortlist.hpp>

namespace ccc::detail {

template <class Exec>
class Selector {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Selector(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, double largest_p_value,
                    const Room& room, std::int64_t block_pairs, std::int64_t reserved_pairs)
      : exec_(exec),
        pairs_(pairs.size()),
        shortlist_(pairs, selection),
        least_value_(std::max(0.0, selection.min.value_or(0))),
        largest_p_value_(largest_p_value),
        candidates_("ccc::select::candidates", candidate_capacity<Exec>(room.spare, block_pairs)),
        found_(exec),
        neighbor_cutoffs_("ccc::select::cutoffs", selection.neighbors ? pairs.x->size() : 0),
        allowed_bytes_(reserved_pairs * selected_pair_bytes + room.spare.host / 4 * 3),
        budget_(room.budget.host),
        slice_(candidates_.size()) {}

  /// Filters the pairs in slices that grow as the cutoffs tighten. `bounds` are those that are still to apply.
  void add(const Scored& scored, Bounds<Exec>* bounds, Progress& progress) {
    is_in_order_ &= scored.indices == nullptr && scored.cursor.renaming.x == nullptr;
    const Progress::Step after(progress, 1.0, 1.0);
    for (std::int64_t first = 0; first < scored.size;) {
      const std::int64_t last = std::min(scored.size, first + slice_);
      const Cutoffs now = cutoffs();
      if (bounds != nullptr) bounds->apply(scored, {first, last}, now, progress);
      launch_runs("ccc::select::filter", exec_, first, last,
                  FilterPairs{.scored = scored,
                              .cutoffs = now,
                              .largest_p_value = largest_p_value_,
                              .candidates = candidates_.data(),
                              .capacity = candidates_.size(),
                              .found = found_.cleared()});
      const std::int64_t found = found_.read();
      if (found > candidates_.size()) {
        slice_ = std::max(candidates_.size(), (last - first) / 4);
        continue;
      }
      if (2 * found <= candidates_.size()) slice_ = std::max(slice_, 2 * (last - first));
      seen_ += last - first;
      first = last;
      if (found == 0) continue;
      shortlist_.offer(download(exec_, candidates_, 0, found));
      are_cutoffs_stale_ = true;
      check_room();
      progress.poll(1, 1);
    }
  }

  std::vector<Candidate> finish(Progress& progress) { return shortlist_.finish(progress); }

 private:
  CCC_RARE void check_room() const {
    const std::size_t bytes = shortlist_.held() * selected_pair_bytes;
    if (bytes <= allowed_bytes_) return;
    throw OverBudget("the selection, which keeps " + std::to_string(shortlist_.held()) + " of the first " +
                         std::to_string(seen_) + " of " + std::to_string(pairs_) + " pairs, already",
                     budget_ + (bytes - allowed_bytes_), budget_,
                     "select fewer pairs, raise the memory budget, or stream the results");
  }

  Cutoffs cutoffs() {
    if (const auto* own = shortlist_.neighbor_cutoffs(); own != nullptr && std::exchange(are_cutoffs_stale_, false)) {
      upload_into(exec_, neighbor_cutoffs_, own->data(), std::ssize(*own));
    }
    return {.least_value = least_value_,
            .top = shortlist_.top_cutoff(),
            .neighbors = neighbor_cutoffs_.data(),
            .is_symmetric = shortlist_.is_symmetric(),
            .is_in_order = is_in_order_};
  }

  Exec exec_;
  std::int64_t pairs_;
  Shortlist<Memory> shortlist_;
  double least_value_;
  double largest_p_value_;
  Buffer<Candidate, Memory> candidates_;
  Counter<Exec> found_;
  Buffer<double, Memory> neighbor_cutoffs_;
  std::size_t allowed_bytes_;  ///< The selected pairs' share of the host's budget.
  std::size_t budget_;
  std::int64_t slice_;
  std::int64_t seen_ = 0;
  bool are_cutoffs_stale_ = true;
  bool is_in_order_ = true;
};

}  // namespace ccc::detail
