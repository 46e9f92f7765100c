// A selection's search of one part of the pairs. For an FDR level, parts go from checkpoint to checkpoint together.
#pragma once

#include <ccc/pipeline/describe.hpp>
#include <ccc/pipeline/passes.hpp>
#include <ccc/selection/held_tests.hpp>
#include <ccc/selection/parts.hpp>
#include <ccc/selection/selector.hpp>
#include <ccc/types/checkpoints.hpp>

namespace ccc::detail {

class AnySearch {
 public:
  AnySearch() = default;
  AnySearch(const AnySearch&) = delete;
  AnySearch& operator=(const AnySearch&) = delete;
  virtual ~AnySearch() = default;

  /// Goes on to the next checkpoint, and returns this part's counts there.
  virtual PValueCounts advance() = 0;
  /// Takes all parts' counts at that checkpoint, and returns whether drawing is over.
  virtual bool settle(const PValueCounts& all) = 0;
  /// In place of those two: takes all parts' counts at the cap.
  virtual void adopt(const PValueCounts& all) = 0;
  virtual SelectedPart finish() = 0;
};

/// The first pass holds the tests that may yet pass, and they alone get further draws. If they outgrow the budget, it
/// takes further passes in their place.
template <class Exec>
class Search final : public AnySearch {
  using Memory = typename Exec::memory_space;
  using Clock = std::chrono::steady_clock;

 public:
  CCC_RARE Search(Call<Exec>& call, const PairSet<Memory>& pairs, const Selection& selection)
      : call_(call),
        pairs_(pairs),
        selection_(selection),
        options_(selection.p_values.value_or(PermutationOptions{})),
        need_(selection_need<Exec>(selection, pairs.x->size(), pairs.size())),
        passes_(std::in_place, call, pairs, selection, need_.state),
        draws_(selection.fdr ? 0 : options_.most_draws()),
        is_settled_(!selection.fdr) {}

  CCC_RARE PValueCounts advance() override {
    if (is_settled_) return tested_;
    const Region region("ccc::count_p_values");
    const std::int64_t cap = options_.most_draws();
    if (!has_passed_) first_pass();
    if (!options_.is_sequential()) return tested_;
    const Progress::Step step(call_.progress, done_, done_);
    const auto start = Clock::now();
    const std::int64_t before = std::exchange(draws_, std::min(next_checkpoint(draws_), cap));
    if (held_) {
      advance_held(before);
    } else if (passed_draws_ < draws_) {
      passed_draws_ = std::min(cap, 8 * draws_);
      tested_ = count_pass(call_, *passes_, pairs_.size(), passed_draws_);
    }
    seconds_per_draw_ = seconds_since(start) / static_cast<double>(std::max<std::int64_t>(draws_ - before, 1));
    return held_ || draws_ == cap ? tested_ : counts_after(tested_, options_, draws_);
  }

  CCC_RARE bool settle(const PValueCounts& all) override {
    if (is_settled_) return true;
    require(has_passed_, "a search is settled by counts that include its own");
    if (options_.is_sequential() && draws_ < options_.max_permutations) {
      const std::int64_t open = open_after(all, options_, draws_);
      if (const auto& tell = call_.method.policy.on_draws) tell(draws_, open);
      if (open > 0 && !all_open_pass(all, options_, *selection_.fdr, draws_)) return foresee(all.tests(), open), false;
    }
    largest_p_value_ = largest_passing(all, selection_);
    return is_settled_ = true;
  }

  void adopt(const PValueCounts& all) override {
    if (is_settled_) return;
    draws_ = last_draw(all, options_, selection_.fdr);
    largest_p_value_ =
        largest_passing(draws_ < options_.most_draws() ? counts_after(all, options_, draws_) : all, selection_);
    is_settled_ = true;
  }

  CCC_RARE SelectedPart finish() override {
    require(is_settled_ && passes_, passes_ ? "an FDR level on one part needs the p-value counts of all parts"
                                            : "the search is finished already");
    const Region region("ccc::select");
    const Progress::Step rest(call_.progress, done_, 1.0);
    const double searched = held_ ? 0.3 : selection_.top || selection_.neighbors || selection_.p_values ? 0.98 : 0.7;
    std::vector<Candidate> candidates = find_candidates(searched);
    held_.reset();
    passes_.reset();
    const Progress::Step step(call_.progress, searched, std::lerp(searched, 1.0, 0.7));
    return {
        .pairs = describe(call_, pairs_, std::move(candidates)),
        .tested = std::move(tested_),
        .scope = {
            .first = pairs_.first, .last = pairs_.last, .selection = selection_, .largest_p_value = largest_p_value_}};
  }

 private:
  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  [[nodiscard]] bool has_room(std::int64_t tests) const {
    const Nulls<Exec>& nulls = passes_->tester->nulls;
    Footprint bytes = held_->bytes(tests);
    if (options_.is_sequential())
      bytes = bytes + passes_->plan.tests.size.null_bytes() * nulls.most_nulls(tests) +
              Footprint{0, pairs_.has_gaps() ? nulls.book_bytes() : 0};
    return tests < no_row && units_within<Exec>(passes_->plan.room.spare, bytes + bytes, 1) == 1;
  }

  CCC_RARE void first_pass() {
    const double level = *selection_.fdr;
    const bool is_sequential = options_.is_sequential();
    Tester<Exec>& tester = *passes_->tester;
    has_passed_ = true;
    passed_draws_ = draws_ = is_sequential ? last_idle_checkpoint(options_, level) : options_.permutations;
    held_.emplace(call_.exec, level, is_sequential ? tester.nulls.spelling_words() : 0);
    tester.keeps_patterns = is_sequential;
    done_ = has_room(static_cast<std::int64_t>(level * static_cast<double>(pairs_.size()))) ? 0.97 : 0.5;
    if (is_sequential) {
      const double later = usual_open_null_share * std::min(closing_p_value(options_, 1) / (level * usual_open_share),
                                                            static_cast<double>(options_.max_permutations));
      const double now = expected_draws(options_, draws_);
      done_ *= passes_->nanoseconds(now) / passes_->nanoseconds(now + later);
    }
    const Progress::Step step(call_.progress, 0.0, done_);
    PValueTally<Exec> tally(call_.exec, PValueRule::after(options_, draws_), pairs_.size());
    passes_->run(draws_, [&](const Block& block, const Tests& tests) {
      const std::int64_t count = held_ ? held_->count(block, tests) : 0;
      if (held_ && !has_room(held_->size() + count)) {
        tally_held(tally);
        held_.reset();
        tester.keeps_patterns = false;
      }
      if (held_) held_->add(block, tests, count);
      tally.add(block);
    });
    if (held_ && !is_sequential) tally_held(tally);
    tested_ = tally.finish();
    if (!held_ || !is_sequential) return;
    not_held_ = tested_;
    open_nulls_ = tester.nulls.list(held_->tests());
  }

  /// Calls use(held tests) for some at a time, with their p-values as they stand.
  template <class Use>
  void each_held(const Use& use) {
    const std::int64_t most = std::min(held_->size(), passes_->plan.tests.values);
    double* p_values = passes_->tester->nulls.spare_values(most);
    for (std::int64_t first = 0; first < held_->size(); first += most) {
      const std::int64_t count = std::min(most, held_->size() - first);
      launch_runs("ccc::p_values::divide", call_.exec, 0, count,
                  WritePValues{.states = held_->tests().states + first,
                               .rule = PValueRule::after(options_, draws_),
                               .p_values = p_values});
      use(Scored{.size = count,
                 .values = held_->values() + first,
                 .p_values = p_values,
                 .cursor = {.order = pairs_.listed ? PairOrder{} : pairs_.order},
                 .indices = held_->indices() + first});
    }
    call_.exec.fence();
  }

  void tally_held(PValueTally<Exec>& tally) {
    each_held([&](const Scored& held) { tally.add(one_row(held.p_values, held.size), 0, held.size); });
  }

  void advance_held(std::int64_t before) {
    if (draws_ > before)
      advance_tests(call_.exec, passes_->tester->nulls, open_nulls_, held_->tests(), {before, draws_},
                    options_.exceedances);
    PValueTally<Exec> tally(call_.exec, PValueRule::after(options_, draws_), held_->size());
    tally_held(tally);
    tested_ = tally.finish();
    tested_.merge(not_held_);
  }

  /// Drawing goes on at least until the pairs that are open now would pass.
  void foresee(std::int64_t tests, std::int64_t open) {
    const double end = std::min(
        closing_p_value(options_, 1) * static_cast<double>(tests) / (*selection_.fdr * static_cast<double>(open)),
        static_cast<double>(options_.max_permutations));
    const double spent = seconds_since(started_);
    done_ = std::max(done_, 0.97 * spent / (spent + seconds_per_draw_ * (1.2 * end - static_cast<double>(draws_))));
    const Progress::Step step(call_.progress, done_, done_);
    call_.progress.poll(0, 1);
  }

  std::vector<Candidate> find_candidates(double searched) {
    const bool is_counted = has_passed_ && (held_ || passed_draws_ == draws_);
    if (largest_p_value_ == 0 && is_counted) return {};
    if (held_) passes_->take_spare(2);
    const Plan& plan = passes_->plan;
    Selector<Exec> selector(call_.exec, pairs_, selection_, largest_p_value_, plan.room, plan.block_pairs,
                            need_.reserved_pairs);
    const Progress::Step step(call_.progress, 0.0, searched);
    if (held_) {
      each_held([&](const Scored& held) { selector.add(held, nullptr, call_.progress); });
    } else {
      std::optional<PValueTally<Exec>> tally;
      if (selection_.p_values) tally.emplace(call_.exec, PValueRule::after(options_, draws_), pairs_.size());
      passes_->run(draws_, [&](const Block& block, const Tests&) {
        if (tally) tally->add(block);
        selector.add(Passes<Exec>::scored(block), tally ? nullptr : &passes_->bounds, call_.progress);
      });
      if (tally) tested_ = tally->finish();
    }
    const Progress::Step after(call_.progress, 1.0, 1.0);
    return selector.finish(call_.progress);
  }

  Call<Exec>& call_;
  PairSet<Memory> pairs_;
  Selection selection_;
  PermutationOptions options_;
  SelectionNeed need_;
  std::optional<Passes<Exec>> passes_;
  std::optional<HeldTests<Exec>> held_;
  NullList open_nulls_;
  PValueCounts not_held_;
  PValueCounts tested_;
  std::int64_t draws_;
  std::int64_t passed_draws_ = 0;  ///< Of the last pass.
  double largest_p_value_ = 1;
  bool has_passed_ = false;
  bool is_settled_;
  double done_ = 0;  ///< Of the call's time.
  double seconds_per_draw_ = 0;
  Clock::time_point started_ = Clock::now();
};

template <class Exec>
std::unique_ptr<AnySearch> start_search(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs,
                                        const Selection& selection) {
  check_selection(selection);
  return std::make_unique<Search<Exec>>(call, pairs, selection);
}
CCC_COMPILED(start_search);

template <class Exec>
PValueCounts count_tests(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, const Selection& selection) {
  const Region region("ccc::count_p_values");
  check_selection(selection);
  Passes<Exec> passes(call, pairs, selection,
                      PValueTally<Exec>::footprint(PValueRule::of(*selection.p_values), pairs.size()));
  PValueCounts counts = count_pass(call, passes, pairs.size(), selection.p_values->most_draws());
  call.progress.finish();
  return counts;
}
CCC_COMPILED(count_tests);

}  // namespace ccc::detail
