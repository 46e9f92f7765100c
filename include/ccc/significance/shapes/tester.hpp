// The shapes as a method of testing, alone or joined with the coefficient.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/significance/shapes/kernels.hpp>

namespace ccc::detail {

/// Of sets whose features store up to so many scores.
inline ShapeSize shape_size(const Footprint& scores, std::int32_t stored, const PairSize& each, std::int64_t rows,
                            std::int64_t columns, std::int64_t units) {
  const bool rescores = each.has_gaps && rows == 0;
  const std::int64_t fitter = each.has_gaps && rows > 0 ? rows + columns * (columns + 3) / 2 + 1 : 0;
  return {.held = scores + Footprint{sizeof(Quantiles), sizeof(Quantiles)} +
                  Footprint{12, 12} * (units > 0 ? each.objects : 0) +
                  Footprint{sizeof(MeanScored), 0} * (rescores ? each.objects + 1 : 0),
          .pair_bytes = sizeof(Finding) + sizeof(double),
          .products = stored == 1 ? 1 : most_products,
          .scoring_doubles =
              scoring_doubles(each.objects, rows, columns, std::max(fitter, each.fitter_doubles), units, stored),
          .pair_doubles = (rescores ? FindShapes::rescoring_doubles(each.objects) : 0) +
                          UnitTest::scratch_doubles(units, rows, columns),
          .scored = 1};
}

template <class Memory>
CCC_RARE ShapeSize shape_size(const PairSet<Memory>& pairs, const PairSize& each) {
  if (pairs.test == Test::coefficient) return {};
  const Design design = pairs.x->adjusted ? pairs.x->adjusted->design : Design{};
  const std::int64_t columns = std::max(design.columns(), 1);
  const ScoredSize x = scored_size(*pairs.x);
  const ScoredSize y = pairs.x == pairs.y ? x : scored_size(*pairs.y);
  const auto stored = [](const ScoredSize& own) { return own.smooth > 0 ? most_stored : own.bowls > 0 ? 2 : 1; };
  ShapeSize size = shape_size(x.bytes(columns) + y.bytes(columns) * (pairs.x == pairs.y ? 0 : 1),
                              std::max(stored(x), stored(y)), each, design.row_count, columns, pairs.unit_count());
  size.scored = std::max(x.lines, y.lines);
  return size;
}

/// From 0.
CCC_RARE inline std::shared_ptr<const std::vector<std::int32_t>> numbered_units(const std::vector<std::int32_t>& units,
                                                                                std::int32_t objects) {
  require(std::ssize(units) == objects, "there are ", units.size(), " units, but ", objects, " objects");
  std::int32_t count = 0;
  const std::vector<double> numbers = by_rank({units.begin(), units.end()}, [&](double, double) { return count++; });
  require(count >= 4, "a test among units needs at least 4 of them, not ", count);
  return std::make_shared<const std::vector<std::int32_t>>(numbers.begin(), numbers.end());
}

/// How much of a unit's mean the design can fit.
struct FitUnits {
  Design design;
  const std::int32_t* units;
  double* shares;

  KOKKOS_FUNCTION void operator()(std::int64_t unit, double* sums) const {
    clear(sums, design.columns());
    double members = 0;
    for (std::int32_t object = 0; object < design.rows[design.row_count].first; ++object) {
      if (units[object] == unit) design.add(design.row_of[object], 1, sums), ++members;
    }
    design.whitener.apply(sums);
    shares[unit] = Whitener::dot(sums, sums, design.columns()) / members;
  }
};

/// The scores of a job's sets. Its passes share them.
template <class Memory>
struct ScoredPairs {
  Holdings<Memory> held;
  std::optional<ScoredSet<Memory>> x;
  std::optional<ScoredSet<Memory>> y;
  ShapeSides sides{};

  template <class Exec>
  CCC_RARE ScoredPairs(const Exec& exec, const PairSet<Memory>& pairs, const Footprint& spare, Progress& progress) {
    const Progress::Step step(progress, 0.0, 0.0);
    const auto& adjusted = pairs.x->adjusted;
    sides.quantiles = held.add(exec, "ccc::shapes::quantiles", score_quantiles());
    sides.units.count = pairs.unit_count(), sides.min_objects = pairs.min_objects(),
    sides.is_joint = pairs.test == Test::joint;
    if (adjusted)
      sides.design = adjusted->design,
      sides.width = {adjusted->score_leaks, pairs.y->adjusted->score_leaks, adjusted->slack};
    if (pairs.units) sides.units.of_object = held.add(exec, "ccc::shapes::units", *pairs.units);
    if (pairs.units && adjusted) {
      const Buffer<double, Memory> shares("ccc::shapes::units", sides.units.count);
      paced_with_scratch("ccc::shapes::units", exec, shares.size(), sides.design.columns(), spare, progress,
                         pairs.x->objects, FitUnits{sides.design, sides.units.of_object, shares.data()});
      const std::vector<double> all = download(exec, shares);
      sides.units.fitted = std::accumulate(all.begin(), all.end(), 0.0);
    }
    if (const std::int32_t objects = pairs.x->objects; pairs.has_gaps() && !adjusted && pairs.size() > objects) {
      auto* untied = held.template add<MeanScored>("ccc::shapes::untied", objects + 1);
      paced_with_scratch("ccc::shapes::untied", exec, objects + 1, objects, spare, progress,
                         adjusting_nanoseconds * objects, WriteUntied{sides.quantiles, untied});
      sides.untied = untied;
    }
    sides.y = sides.x = x.emplace(exec, *pairs.x, sides.quantiles, sides.units, spare, progress).table;
    if (pairs.x != pairs.y) sides.y = y.emplace(exec, *pairs.y, sides.quantiles, sides.units, spare, progress).table;
  }
};

template <class Exec>
class ShapeTester final : public Tester {
  using Memory = typename Exec::memory_space;

 public:
  /// `coefficient` is null for the shapes alone.
  ShapeTester(const Exec& exec, const PairSet<Memory>& pairs, const ScoredPairs<Memory>& scored,
              std::unique_ptr<Tester> coefficient, const ShapePlan& plan, Counting counting, Progress& progress)
      : exec_(exec),
        coefficient_(std::move(coefficient)),
        plan_(plan),
        counting_(counting),
        progress_(progress),
        has_gaps_(pairs.has_gaps()),
        sides_(scored.sides),
        layers_{scored.x->used_layers(), (scored.y ? scored.y : scored.x)->used_layers(), pairs.y->size(),
                pairs.x->objects, std::max(sides_.design.columns(), 1)},
        scratch_("ccc::shapes::scratch", plan.threads * plan.size.pair_doubles) {}

  ~ShapeTester() override { exec_.fence(); }

  void screen(const Block& block, float* ceilings) override {
    if (coefficient_) coefficient_->screen(block, ceilings);
    if (!coefficient_) launch_runs("ccc::shapes::undefined", exec_, 0, block.size, MarkUndefined{sides_, block});
    sides_.screened = nullptr;
    if (ceilings == nullptr && block.results.evidence == nullptr) return;  // only a few pairs will be asked for
    screened_.reserve("ccc::shapes::screened", block.size * plan_.size.products);
    sides_.plane = plan_.size.products > 1 ? block.size : 0;
    sides_.screened = screened_.data();
    const bool has_panels = multiply_scores(exec_, counting_, layers_, block, progress_, [&](const ScorePanel& panel) {
      launch_rows("ccc::shapes::screen", exec_, panel.x.features.size(), panel.y.features.size(),
                  ScreenShapes{sides_, panel, ceilings, has_gaps_});
    });
    if (!has_panels) sides_.screened = nullptr;
    if (!has_panels && ceilings != nullptr) fill(exec_, ceilings, block.size, ceiling_of_log(log_of_zero));
  }

  /// The coefficient's test is the dear one, so the shapes go first, and say what it would have to beat.
  void find(const Block& block, const double* wanted) override {
    if (coefficient_) {
      findings_.reserve("ccc::shapes::findings", block.size);
      needed_.reserve("ccc::shapes::needed", block.size);
      run({sides_, block, wanted, findings_.data(), needed_.data(), false}, 0, 0.5);
      const Progress::Step step(progress_, 0.5, 0.9);
      coefficient_->find(block, needed_.data());
    }
    run({sides_, block, wanted, findings_.data(), nullptr, true}, coefficient_ ? 0.9 : 0, 1);
  }

 private:
  void run(const FindShapes& kernel, double from, double to) {
    const Progress::Step step(progress_, from, to);

    progress_.paced(
        exec_, kernel.block.size,
        evidence_nanoseconds +
            (sides_.screened == nullptr || plan_.size.pair_doubles > 0 ? dropping_nanoseconds * sides_.objects() : 0),
        [&](std::int64_t first, std::int64_t last) {
          launch_with_scratch("ccc::shapes::find", exec_, {plan_.threads, plan_.size.pair_doubles, scratch_.data()},
                              {first, last}, kernel);
        });
  }

  Exec exec_;
  std::unique_ptr<Tester> coefficient_;
  ShapePlan plan_;
  Counting counting_;
  Progress& progress_;
  bool has_gaps_;
  ShapeSides sides_;
  ScoreSides layers_;
  Buffer<double, Memory> scratch_;
  Buffer<float, Memory> screened_;
  Buffer<Finding, Memory> findings_;
  Buffer<double, Memory> needed_;
};

}  // namespace ccc::detail
