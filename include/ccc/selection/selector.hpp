// Has the execution space discard pairs under the shortlist's cutoffs, and offers it the rest.
#pragma once

#include <ccc/selection/need.hpp>
#include <ccc/selection/shortlist.hpp>

namespace ccc::detail {

template <class Exec>
class Selector {
  using Memory = typename Exec::memory_space;

 public:
  Selector(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, double largest_p_value,
           const Room& room, std::int64_t block_pairs, std::int64_t reserved_pairs)
      : exec_(exec),
        pairs_(pairs.size()),
        shortlist_(pairs, selection),
        least_value_(selection.min.value_or(0)),
        largest_p_value_(largest_p_value),
        candidates_("ccc::select::candidates", candidate_capacity<Exec>(room.spare, block_pairs)),
        found_("ccc::select::found", 1),
        cutoffs_("ccc::select::cutoffs", selection.neighbors ? pairs.x->size() : 0),
        allowed_bytes_(reserved_pairs * selected_pair_bytes + room.spare.host / 4 * 3),
        budget_(room.budget.host),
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
