// Passes over a set of pairs for a selection, in whichever order suits their nulls.
#pragma once

#include <ccc/pipeline/p_values.hpp>
#include <ccc/pipeline/pattern_order.hpp>
#include <ccc/selection/need.hpp>

namespace ccc::detail {

/// `indices` are those of all features' orders.
inline Request selection_request(const Selection& selection, const JobSize& size, std::int64_t indices,
                                 const Footprint& state) {
  return {.permutations = selection.p_values.value_or(PermutationOptions{}),
          .state = state + bounds_bytes(selection, size.features, indices, size.each.objects),
          .more_per_pair = bounds_of(selection).empty() ? 0 : sizeof(std::uint32_t)};
}

template <class Exec>
class Passes {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Passes(Call<Exec>& call, const PairSet<Memory>& pairs, const Selection& selection, const Footprint& state)
      : plan(call.plan(
            pairs, selection_request(selection, size_of(pairs),
                                     pairs.x->order.size() + (pairs.x == pairs.y ? 0 : pairs.y->order.size()), state))),
        bounds(call.exec, pairs, selection, take_spare(16)),
        call_(call),
        pieces_{{.pairs = pairs}} {
    if (!selection.p_values) return;
    tester = make_tester(call, pairs, plan);
    const auto& spellers = tester->nulls.spellers();
    const JobSize size = size_of(pairs);
    const Footprint bytes = pieces_bytes(size.features, size.each.groups);
    const bool has_room = units_within<Exec>(plan.room.spare, bytes, 8) == 8;
    if (pairs.size() > plan.block_pairs && !pairs.listed && spellers.front().book().size() > 1 && has_room) {
      take_spare(8);
      pieces_ = in_pattern_order(call.exec, pairs, spellers);
      reuse_ = Reuse::recent;
    } else if (pairs.size() > plan.block_pairs) {
      reuse_ = Reuse::all;
    }
    for (const Piece<Memory>& piece : pieces_)
      forecasts_.emplace_back(piece.pairs, spellers, piece.x_names, piece.y_names);
  }

  /// Takes one of so many parts of the plan's spare room.
  Footprint take_spare(std::size_t parts) {
    const Footprint part{plan.room.spare.space / parts, plan.room.spare.host / parts};
    plan.room.spare = {plan.room.spare.space - part.space, plan.room.spare.host - part.host};
    return part;
  }

  /// Of a pass in which each null gets so many draws.
  [[nodiscard]] double nanoseconds(double draws) const {
    double total = 0;
    for (const Forecast& forecast : forecasts_) total += forecast.total(draws);
    return total;
  }

  /// With p-values, every pair's bounds apply here, and its p-value is that after so many draws.
  CCC_RARE void run(std::int64_t draws, const std::function<void(const Block&, const Tests&)>& consume) {
    Tests tests;
    const Consumer pass_on = [&](const Block& block) { consume(block, tests); };
    if (!tester) return run_blocks(call_, pieces_.front().pairs, plan, pass_on);
    const double expected = expected_draws(plan.request.permutations, draws);
    const auto test = [&](const Block& block) {
      {
        const Progress::Step step(call_.progress, 0.0, 0.0);
        bounds.apply(scored(block), {0, block.size}, {}, call_.progress);
      }
      tests = tester->test(block, draws, reuse_);
    };
    double done = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const double share = forecasts_[i].total(expected) / nanoseconds(expected);
      const Progress::Step step(call_.progress, done, done + share);
      run_blocks(call_, pieces_[i].pairs, plan, pass_on, {},
                 {.test = test, .times = [&](IndexRange block) { return forecasts_[i].times(block, expected); }});
      done += share;
    }
    tester->end_blocks();
  }

  static Scored scored(const Block& block) {
    return {.size = block.size,
            .values = block.results.doubles(),
            .p_values = block.results.p_values,
            .cursor = block.cursor};
  }

  Plan plan;
  Bounds<Exec> bounds;
  std::shared_ptr<Tester<Exec>> tester;

 private:
  Call<Exec>& call_;
  std::vector<Piece<Memory>> pieces_;
  std::vector<Forecast> forecasts_;
  Reuse reuse_ = Reuse::none;
};

template <class Exec>
PValueCounts count_pass(Call<Exec>& call, Passes<Exec>& passes, std::int64_t pairs, std::int64_t draws) {
  PValueTally<Exec> tally(call.exec, PValueRule::after(passes.plan.request.permutations, draws), pairs);
  passes.run(draws, [&](const Block& block, const Tests&) { tally.add(block); });
  return tally.finish();
}

}  // namespace ccc::detail
