// Has the execution space discard the pairs that cannot be selected, and offers the rest to the shortlist.
#pragma once

#include <ccc/selection/need.hpp>
#include <ccc/selection/shortlist.hpp>

namespace ccc::detail {

/// What a selector works with. A mean of groups has no evidence, and most selections draw nothing in their pass.
struct Judges {
  Tester* evidence;
  Tester* drawn;
  double largest_p_value;  ///< Of the drawn ones if there are any, or else of the evidence.
};

template <class Exec>
class Selector {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Selector(const Exec& exec, const PairSet<Memory>& pairs, const Selection& selection, const Judges& judges,
                    const Room& room, std::int64_t block_pairs, Counting counting, Progress& progress)
      : exec_(exec),
        pairs_(pairs),
        selection_(selection),
        judges_(judges),
        progress_(progress),
        shortlist_(pairs, selection),
        bounds_(exec, pairs, selection, {room.spare.space / parts_of_spare, room.spare.host / parts_of_spare}, counting,
                progress),
        capacity_(survivor_capacity<Exec>(room.spare, block_pairs)),
        survivors_("ccc::select::survivors", capacity_ * Survivors::bytes()),
        gathered_("ccc::select::pairs", capacity_),
        found_(exec),
        neighbor_cutoffs_("ccc::select::cutoffs", selection.neighbors ? pairs.x->size() : 0),
        allowed_bytes_(selection_need(selection, pairs.x->size(), pairs.size()).reserved_pairs * selected_pair_bytes +
                       room.spare.host / parts_of_spare * parts_for_selected),
        budget_(room.budget.host),
        slice_(capacity_) {
    if (!selection.fdr || selection.top || selection.neighbors) return;
    // At most that share of the tests pass.
    const double expected = judges.largest_p_value / *selection.fdr * static_cast<double>(pairs.size());
    shortlist_.expect(std::llround(std::min(expected, static_cast<double>(allowed_bytes_) / selected_pair_bytes)));
  }

  void add(const Block& block) {
    screen(block);
    launch_runs("ccc::select::count", exec_, 0, block.size,
                CountUndefined{.block = block, .skips_self = selection_.skips_self, .count = found_.cleared()},
                std::max(tuning<Exec>.run_length, least_counted_run));
    tests_ += block.size - found_.read();
    // Even by chance, the top pairs have about this much evidence. If too few do, the block is taken again.
    const bool is_first_of_top = seen_ == 0 && shortlist_.order.by_evidence && selection_.top && !selection_.neighbors;
    hoped_evidence_ = is_first_of_top
                          ? std::log10(hoped_share * static_cast<double>(tests_) / static_cast<double>(*selection_.top))
                          : 0;
    comb(block);
    if (std::exchange(hoped_evidence_, 0) > least_evidence() && shortlist_.held() < selection_.top) {
      shortlist_.finish();
      comb(block);
    }
    seen_ += block.size;
  }

  [[nodiscard]] std::int64_t tests() const { return tests_; }
  std::vector<SelectedPair> finish() { return shortlist_.finish(); }

 private:
  void screen(const Block& block) {
    const Progress::Step step(progress_, 0.0, 0.0);
    const bool minds_evidence = judges_.evidence && (shortlist_.order.by_evidence || selection_.fdr);
    if (minds_evidence || !bounds_.empty()) ceilings_.reserve("ccc::select::ceilings", block.size);
    if (judges_.evidence) judges_.evidence->screen(block, minds_evidence ? ceilings_.data() : nullptr);
    if (!minds_evidence && !bounds_.empty()) fill(exec_, ceilings_.data(), block.size, 0.0F);
    unscreened_ = block.size / pairs_per_dot;
  }

  /// Takes a block in combs, each as fine as all before it together, so that the cutoffs tighten early.
  void comb(const Block& block) {
    std::int64_t stride = first_stride(block.size);
    filter(block, {.stride = stride}, 0);
    for (; stride > 1; stride /= 2) filter(block, {.stride = stride, .phase = stride / 2}, 1);
  }

  [[nodiscard]] std::int64_t first_stride(std::int64_t size) const {
    const std::int64_t held = most_held(selection_, pairs_.x->size(), pairs_.size());
    std::int64_t stride = size / std::max(seen_, 2 * held);
    // Against another set, each row starts from nothing.
    if (selection_.neighbors && !shortlist_.is_symmetric && !pairs_.listed)
      stride = pairs_.order.columns / std::max(Comb::run, 2 * std::min(*selection_.neighbors, max_features));
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(stride, 1))));
  }

  /// In slices that grow while few pairs survive. `before` combs of this size are done.
  void filter(const Block& block, const Comb& teeth, std::int64_t before) {
    const Progress::Step step(progress_, before, 1, teeth.stride);
    const Survivors survivors = Survivors::packed(survivors_.data(), capacity_);
    for (std::int64_t first = 0, size = teeth.size(block.size); first < size;) {
      const std::int64_t last = std::min(size, first + slice_);
      const Cutoffs now = cutoffs();
      launch_runs("ccc::select::filter", exec_, first, last,
                  FilterPairs{.block = block,
                              .comb = teeth,
                              .cutoffs = now,
                              .ceilings = ceilings_.data(),

                              .survivors = survivors,
                              .capacity = capacity_,
                              .found = found_.cleared()});
      const std::int64_t found = found_.read();
      if (found > capacity_) {
        slice_ = std::max(capacity_, (last - first) / 4);
        continue;
      }
      if (2 * found <= capacity_) slice_ = std::max(slice_, 2 * (last - first));
      const Progress::Step part(progress_, first, last - first, size);
      // Bounds are checked pair by pair, until so many pairs survive that a product for the whole block pays.
      if (unscreened_ >= 0 && (unscreened_ -= found) < 0 && bounds_.screen(block, ceilings_.data())) continue;
      if (found > 0) judge(survivors, found, now, block.cursor.offset);
      progress_.poll(1, 1);
      first = last;
    }
  }

  void judge(const Survivors& survivors, std::int64_t count, const Cutoffs& cutoffs, std::int64_t offset) {
    const Block block = survivors.block(count);
    {
      const Progress::Step step(progress_, 0.0, 0.1);
      bounds_.settle(block, survivors.wanted);
    }
    const Progress::Step step(progress_, 0.1, 1.0);
    if (judges_.drawn) {
      judges_.drawn->find(block, survivors.wanted);
      launch_runs("ccc::select::mark_unlikely", exec_, 0, count,
                  MarkUnlikely{.survivors = survivors, .largest = judges_.largest_p_value});
    }
    if (judges_.evidence) judges_.evidence->find(block, survivors.wanted);
    launch_runs("ccc::select::gather", exec_, 0, count,
                GatherPairs{.survivors = survivors,
                            .cutoffs = cutoffs,
                            .offset = offset,
                            .has_evidence = judges_.evidence != nullptr,
                            .has_draws = judges_.drawn != nullptr,
                            .shapes = pairs_.test == Test::coefficient ? 0 : selection_.shapes & ~bit(Shape::none),
                            .pairs = gathered_.data(),
                            .found = found_.cleared()});
    const std::int64_t found = found_.read();
    if (found == 0) return;
    if constexpr (on_host<Exec>) {
      shortlist_.offer({gathered_.data(), static_cast<std::size_t>(found)});
    } else {
      arrived_.reserve("ccc::select::arrived", std::min(capacity_, 2 * found));
      copy_bytes(exec_, arrived_.bytes(0, found), gathered_.bytes(0, found));
      exec_.fence();
      shortlist_.offer({arrived_.data(), static_cast<std::size_t>(found)});
    }
    are_cutoffs_stale_ = true;
    check_room();
  }

  CCC_RARE void check_room() const {
    const std::size_t bytes = shortlist_.held() * selected_pair_bytes;
    if (bytes <= allowed_bytes_) return;
    throw OverBudget("the selection, which keeps " + std::to_string(shortlist_.held()) + " of the first " +
                         std::to_string(tests_) + " of " + std::to_string(pairs_.size()) + " pairs, already",
                     budget_ + (bytes - allowed_bytes_), budget_,
                     "select fewer pairs, raise the memory budget, or stream the results");
  }

  /// Under this, no pair can pass the FDR level.
  [[nodiscard]] double least_evidence() const {
    if (!selection_.fdr || selection_.p_values) return 0;
    double p_value = judges_.largest_p_value;
    if (selection_.top || selection_.neighbors) {
      // A strong coefficient with little evidence must still take its place among the strongest.
      if (!shortlist_.order.by_evidence) return 0;
      const std::int64_t most =
          std::min(selection_.top.value_or(no_index), most_held(selection_, pairs_.x->size(), no_index / 2));
      p_value = *selection_.fdr * std::min(1.0, static_cast<double>(most) / static_cast<double>(tests_));
    }
    return *selection_.fdr == 1 ? 0 : below_rounding(-std::log10(p_value));
  }

  Cutoffs cutoffs() {
    if (const auto* own = shortlist_.neighbor_cutoffs(); own != nullptr && std::exchange(are_cutoffs_stale_, false)) {
      upload_into(exec_, neighbor_cutoffs_, own->data(), std::ssize(*own));
    }
    return {.order = shortlist_.order,
            .least = std::max(0.0, selection_.min.value_or(0)),
            .greatest = selection_.max.value_or(1),
            .least_evidence = std::max(least_evidence(), hoped_evidence_),
            .top = shortlist_.top_cutoff(),
            .neighbors = neighbor_cutoffs_.data(),
            .is_symmetric = shortlist_.is_symmetric};
  }

  Exec exec_;
  const PairSet<Memory>& pairs_;
  Selection selection_;
  Judges judges_;
  Progress& progress_;
  Shortlist shortlist_;
  Bounds<Exec> bounds_;
  std::int64_t capacity_;
  Buffer<float, Memory> ceilings_;
  Buffer<char, Memory> survivors_;
  Buffer<SelectedPair, Memory> gathered_;
  Buffer<SelectedPair, Kokkos::HostSpace> arrived_;
  Counter<Exec> found_;
  Buffer<Standing, Memory> neighbor_cutoffs_;
  std::size_t allowed_bytes_;  ///< The selected pairs' share of the host's budget.
  std::size_t budget_;
  std::int64_t slice_;
  std::int64_t unscreened_ = 0;
  std::int64_t seen_ = 0;
  std::int64_t tests_ = 0;
  double hoped_evidence_ = 0;
  bool are_cutoffs_stale_ = true;
};

}  // namespace ccc::detail
