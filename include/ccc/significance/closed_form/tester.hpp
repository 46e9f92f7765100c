// The closed form as a method: from a block's coefficients to their evidence.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/progress.hpp>
#include <ccc/significance/closed_form/profiles.hpp>

namespace ccc::detail {

/// Pairs of the same two patterns often have the same coefficient too, so recent results are remembered. A GPU's
/// threads share the slots without a lock: words of two different results fail the check.
struct Memo {
  std::uint64_t check = 0;
  double evidence = 0;  ///< Negated where it is only an upper bound.

  /// NaN unless it has the key's evidence, or a bound of it that is under `least`.
  [[nodiscard]] KOKKOS_FUNCTION double recall(std::uint64_t key, double least) const {
    const double held = peek(&evidence);
    const bool is_exact = bits_of(held) >> 63 == 0;
    return (peek(&check) ^ bits_of(held)) == key && (is_exact || -held < least) ? fabs(held) : not_a_number;
  }

  KOKKOS_FUNCTION void keep(std::uint64_t key, double found, double least) {
    const double held = found >= least ? found : -found;
    check = key ^ bits_of(held);
    evidence = held;
  }
};

struct FindEvidence {
  PairProfiles profiles;
  AdjustedTable adjusted_x;
  AdjustedTable adjusted_y;
  NullWidth width;
  Route route;
  PairCursor cursor;
  Results in;
  const double* wanted;  ///< By pair, if less evidence than this is of no interest.

  [[nodiscard]] KOKKOS_FUNCTION bool takes(std::int64_t i) const {
    return route.x == nullptr || route.takes(cursor.pair(i).x, cursor.pair(i).y);
  }

  /// Without scratch, a pair that needs it gives NaN.
  KOKKOS_FUNCTION double operator()(std::int64_t i, const TailScratch& scratch, Memo* memo, std::int64_t slots) const {
    double coefficient = in.doubles()[i];
    const double least = wanted == nullptr ? 0 : wanted[i];
    if (!(coefficient > 0) || least == out_of_reach) return is_nan(coefficient) ? not_a_number : 0;
    const PairIndex pair = cursor.pair(i);
    const auto x = static_cast<std::int32_t>(pair.x);
    const auto y = static_cast<std::int32_t>(pair.y);
    const std::int32_t common = profiles.objects(in, i, x, y);
    const Profile* of_x = profiles.stored(profiles.x, x, common);
    const Profile* of_y = profiles.stored(profiles.y, y, common);
    if (scratch.weights == nullptr && (of_x == nullptr || of_y == nullptr)) return not_a_number;
    const Profile own_x = of_x == nullptr ? profiles.dropped(x, y, 0, scratch.weights) : Profile{};
    const Profile own_y = of_y == nullptr ? profiles.dropped(x, y, 1, scratch.weights) : Profile{};
    if (of_x == nullptr) of_x = &own_x;
    if (of_y == nullptr) of_y = &own_y;

    if (adjusted_x.is_by_tables())
      return pair_evidence(*of_x, *of_y, profiles.grid, coefficient, scratch, least, {&adjusted_x, x, width(x, y)},
                           {&adjusted_y, y, width(x, y)});
    coefficient *= width.scale(x, y, common);
    const std::uint64_t key = mix(of_x->signature + of_y->signature + mix(bits_of(coefficient)));
    Memo* slot = slots == 0 ? nullptr : memo + key % slots;
    // Lanes must stay in step, and might not see a slot alike.
    double found = slot == nullptr || scratch.lanes.count > 1 ? not_a_number : slot->recall(key, least);
    if (!is_nan(found)) return found;
    found = pair_evidence(*of_x, *of_y, profiles.grid, coefficient, scratch, least);
    if (slot != nullptr && !is_nan(found)) slot->keep(key, found, least);
    return found;
  }
};

/// On a GPU, scratch would leave room for few threads. So all first try without, and then some workers take what is
/// left.
struct FindEvidenceOnDevice {
  FindEvidence find;
  IndexRange range;
  std::int64_t workers;
  std::int32_t lanes;  ///< Of each worker.
  double* scratch;
  Memo* memo;
  std::int64_t slots;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t worker = thread / lanes;
    const TailScratch own{.weights = scratch == nullptr ? nullptr : scratch + worker * find.profiles.layout.doubles(),
                          .lanes = {.own = static_cast<std::int32_t>(thread % lanes), .count = lanes}};
    for (std::int64_t i = range.first + worker; i < range.last; i += workers) {
      // Each worker skips to its next pair first, so that those of a warp then work at the same time.
      while (i < range.last && ((scratch != nullptr && !is_nan(find.in.evidence[i])) || !find.takes(i))) i += workers;
      if (i >= range.last) return;
      const double found = find(i, own, memo, slots);
      own.lanes.meet();
      if (own.lanes.own == 0) find.in.evidence[i] = found;
    }
  }
};

struct WriteCeilings {
  PairProfiles profiles;
  Route route;
  Block block;
  float* ceilings;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    block.cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
      if (!route.takes(x, y)) return;
      const double value = block.results.doubles()[i];
      ceilings[i] =
          value > 0 ? ceiling_of_log(profiles.log_least(x, y, profiles.objects(block.results, i, x, y), value)) : 0;
    });
  }
};

struct ClosedFormPlan {
  EvidenceScratch scratch{};
  std::int64_t partitions = 1;
  std::int64_t threads = 1;
  std::int64_t memos = 1;  ///< One for each CPU thread, or for a whole GPU.
  std::int64_t memo_slots = 0;
  bool stores_untied = false;
};

template <class Exec>
CCC_RARE ClosedFormPlan plan_closed_form(const Exec& exec, const JobSize& job, Shares<Exec>& share) {
  const PairSize& size = job.each;
  ClosedFormPlan plan{.partitions = std::max<std::int64_t>(size.partitions, 1)};
  if (size.has_gaps) plan.scratch = {.partitions = plan.partitions, .dropping = size.dropping_slice()};
  const std::size_t profile_bytes = sizeof(Profile) + plan.partitions * sizeof(Moments);
  share(1, Footprint{profile_bytes, 0} * job.features, 1);
  const std::size_t scratch_bytes = sizeof(double) * plan.scratch.doubles();
  const std::int64_t most_threads = on_host<Exec> ? exec.concurrency() : device_evidence_bytes / scratch_bytes;
  plan.threads = share(16, {scratch_bytes, 0}, std::min(most_threads, job.pairs));
  plan.memos = on_host<Exec> ? plan.threads : 1;
  plan.memo_slots =
      share(32, Footprint{sizeof(Memo), 0} * plan.memos, std::min(tuning<Exec>.memo_slots, job.pairs / 2), 0);
  const Footprint untied = Footprint{profile_bytes + 4 * (size.grid_cells + 1), 0} * (size.objects + 1);
  if (size.has_gaps && size.partitions > 0 && job.pairs >= pairs_per_untied_profile * size.objects)
    plan.stores_untied = share(16, untied, 1, 0) == 1;
  return plan;
}

template <class Exec>
class ClosedForm final : public Tester {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE ClosedForm(const Exec& exec, const PairSet<Memory>& pairs, const ClosedFormPlan& plan, Progress& progress)
      : exec_(exec),
        plan_(plan),
        progress_(progress),

        adjusted_x_(pairs.x->adjustment()),
        adjusted_y_(pairs.y->adjustment()),
        width_(pairs.null_width()),
        route_(pairs.route),
        scratch_("ccc::evidence::scratch", plan.threads * plan.scratch.doubles()),
        memo_("ccc::evidence::memo", plan.memos * plan.memo_slots) {
    const Grid grid = pairs.grid()->view();
    const std::int64_t features = pairs.x->size() + (pairs.x == pairs.y ? 0 : pairs.y->size());
    const std::int64_t untied = plan.stores_untied ? pairs.x->objects + 1 : 0;
    stored_ = {"ccc::evidence::profiles", features + untied};
    moments_ = {"ccc::evidence::moments", stored_.size() * plan.partitions};
    untied_starts_ = {"ccc::evidence::starts", untied * (grid.cells + 1)};
    const auto profile = [&](const FeatureSet<Memory>& set, std::int64_t first) {
      const ProfiledSet own{.table = set.table(), .profiles = stored_.data() + first};
      launch("ccc::evidence::profiles", exec, set.size(),
             WriteProfiles{.set = own,
                           .adjusted = set.adjustment(),
                           .moments = moments_.data() + first * plan.partitions,
                           .partitions = static_cast<std::int32_t>(plan.partitions)});
      return own;
    };
    profiles_.untied = untied == 0 ? nullptr : stored_.data() + features;
    profiles_.grid = grid;
    profiles_.layout = plan.scratch;
    profiles_.has_gaps = pairs.has_gaps();
    profiles_.x = profile(*pairs.x, 0);
    profiles_.y = pairs.x == pairs.y ? profiles_.x : profile(*pairs.y, pairs.x->size());
    launch("ccc::evidence::untied_profiles", exec, untied,
           WriteUntiedProfiles{.grid = grid,
                               .profiles = stored_.data() + features,
                               .moments = moments_.data() + features * plan.partitions,
                               .starts = untied_starts_.data()});
    fill(exec, memo_.data(), memo_.size(), Memo{});
  }

  ~ClosedForm() override { exec_.fence(); }

  void screen(const Block& block, float* ceilings) override {
    if (ceilings != nullptr)
      launch_runs("ccc::evidence::ceilings", exec_, 0, block.size,
                  WriteCeilings{.profiles = profiles_, .route = route_, .block = block, .ceilings = ceilings});
  }

  void find(const Block& block, const double* wanted) override {
    const FindEvidence kernel{.profiles = profiles_,
                              .adjusted_x = adjusted_x_,
                              .adjusted_y = adjusted_y_,
                              .width = width_,
                              .route = route_,
                              .cursor = block.cursor,
                              .in = block.results,
                              .wanted = wanted};
    const double nanoseconds =
        evidence_nanoseconds + (profiles_.has_gaps ? dropping_nanoseconds * profiles_.x.table.objects : 0);
    progress_.paced(exec_, block.size, nanoseconds, [&](std::int64_t first, std::int64_t last) {
      run(kernel, {first, last});
    });
  }

 private:
  void run(const FindEvidence& kernel, IndexRange range) const {
    if constexpr (on_host<Exec>) {
      share_on_host("ccc::evidence::find", exec_, plan_.threads, range.first, range.last, host_evidence_run,
                    [&](std::int64_t thread, std::int64_t first, std::int64_t last) {
                      for (std::int64_t i = first; i < last; ++i)
                        if (kernel.takes(i))
                          kernel.in.evidence[i] =
                              kernel(i, {.weights = scratch_.data() + thread * plan_.scratch.doubles()},
                                     memo_.data() + thread * plan_.memo_slots, plan_.memo_slots);
                    });
    } else {
      const auto find_with = [&](const char* label, std::int64_t workers, std::int32_t lanes, double* scratch) {
        launch(label, exec_, workers * lanes,
               FindEvidenceOnDevice{.find = kernel,
                                    .range = range,
                                    .workers = workers,
                                    .lanes = lanes,
                                    .scratch = scratch,
                                    .memo = memo_.data(),
                                    .slots = plan_.memo_slots});
      };
      find_with("ccc::evidence::find", range.size(), 1, nullptr);
      // Dropping the missing objects is work for one thread.
      find_with("ccc::evidence::find_in_scratch", std::min(plan_.threads, range.size()),
                profiles_.has_gaps ? 1 : Lockstep::most, scratch_.data());
    }
  }

  Exec exec_;
  ClosedFormPlan plan_;
  Progress& progress_;

  AdjustedTable adjusted_x_;
  AdjustedTable adjusted_y_;
  NullWidth width_;
  Route route_;
  Buffer<double, Memory> scratch_;
  Buffer<Memo, Memory> memo_;
  Buffer<Profile, Memory> stored_;
  Buffer<Moments, Memory> moments_;
  Buffer<std::int32_t, Memory> untied_starts_;
  PairProfiles profiles_;
};

}  // namespace ccc::detail
