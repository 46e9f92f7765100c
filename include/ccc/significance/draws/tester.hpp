// The method of permutations: from a block's coefficients to their drawn p-values.
#pragma once

#include <ccc/significance/draws/fixed.hpp>
#include <ccc/significance/draws/sequential.hpp>

namespace ccc::detail {

/// Every draw reaches a coefficient of 0, so such a test is decided without a null. So is one that is ruled out.
struct StartTests {
  Tests tests;
  TestState at_zero;
  const double* wanted;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      if (is_nan(tests.values[i])) {
        tests.states[i] = no_test;
      } else {
        tests.states[i] = tests.values[i] > 0 && (wanted == nullptr || wanted[i] != out_of_reach) ? 0 : at_zero;
      }
    }
  }
};

/// Takes adjusted coefficients to where the tie-free null holds, one group at a time.
struct ScaleValues {
  PairCursor cursor;
  FeatureTable x;
  FeatureTable y;
  NullWidth width;
  double share;
  const double* from;
  double* to;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    cursor.each(first, last, [&](std::int64_t i, std::int32_t a, std::int32_t b) {
      to[i] = from[i] * width.scale(a, b, common_objects(x[a], y[b], x.objects), share);
    });
  }
};

template <class Exec>
class DrawnTester final : public Tester {
  using Memory = typename Exec::memory_space;

 public:
  /// With `expects_more`, nulls are kept for later blocks.
  DrawnTester(const Exec& exec, const PairSet<Memory>& pairs, const PermutationOptions& options,
              const DrawMethod<Exec>& method, const Policy& policy, const TestPlan& plan, bool expects_more,
              Progress& progress)
      : nulls(exec, pairs, method, policy, plan, options.seed, progress),
        exec_(exec),
        groups_(pairs.x->adjusted ? pairs.by_group() : std::vector<PairSet<Memory>>()),
        options_(options),
        plan_(plan),
        progress_(progress),
        fixed_(exec, nulls, plan, options.permutations, progress),
        first_book_bytes_(nulls.book_bytes()),
        expects_more_(expects_more) {}

  /// Gives a block's tests their spellings and their nulls. They last until the next block.
  NullList start(const Block& block, Tests& tests, const double* wanted = nullptr) {
    // Earlier pairs' patterns stay while they are few, since the cache knows its nulls by their numbers.
    if (nulls.book_bytes() > first_book_bytes_ + plan_.book_bytes) {
      nulls.forget();
      fixed_.forget();
    }
    auto* words = reinterpret_cast<std::int32_t*>(words_(exec_, 4 * block.size * (2 + nulls.spelling_words())));
    tests = {.size = block.size,
             .values = tested_values(block),
             .states = words,
             .spellings = words + 2 * block.size,
             .null_of = words + block.size};
    const bool can_close = options_.exceedances <= options_.max_permutations;
    const std::int64_t at_zero =
        options_.is_sequential() ? (can_close ? -options_.exceedances : 0) : options_.permutations;
    launch_runs("ccc::p_values::start", exec_, 0, block.size,
                StartTests{.tests = tests, .at_zero = static_cast<TestState>(at_zero), .wanted = wanted});
    const Progress::Step step(progress_, 0.0, 0.05);
    nulls.spell(block.cursor, tests);
    return nulls.list(tests);
  }

  /// Draws give no evidence to rank by, so they rule nothing out.
  void screen(const Block& block, float* ceilings) override {
    if (ceilings != nullptr) fill(exec_, ceilings, block.size, std::numeric_limits<float>::max());
  }

  void find(const Block& block, const double* wanted) override {
    const Region region("ccc::p_values::block");
    const std::int64_t draws = options_.most_draws();
    Tests tests;
    NullList list = start(block, tests, wanted);
    const Progress::Step step(progress_, 0.05, 1.0);
    if (!options_.is_sequential()) fixed_.count(list, tests, expects_more_);
    for (std::int64_t done = 0; options_.is_sequential() && done < draws && list.size() > 0;) {
      const std::int64_t next = std::min(draws, std::max(2 * done, first_round_draws));
      const Progress::Step round(progress_, done, next - done, draws);
      advance_tests(exec_, nulls, list, tests, {std::exchange(done, next), next}, options_.exceedances);
    }
    launch_runs("ccc::p_values::divide", exec_, 0, tests.size,
                WritePValues{.states = tests.states, .rule = DrawnPValue(options_), .out = block.results});
  }

  Nulls<Exec> nulls;

 private:
  /// The coefficients that the draws are compared with.
  const double* tested_values(const Block& block) {
    const double* values = block.results.doubles();
    double objects = 0;
    for (const PairSet<Memory>& group : groups_) objects += group.x->objects;
    for (const PairSet<Memory>& group : groups_) {
      auto* scaled = reinterpret_cast<double*>(scaled_(exec_, 8 * block.size));
      launch_runs("ccc::p_values::scale", exec_, 0, block.size,
                  ScaleValues{block.cursor, group.x->table(), group.y->table(), group.null_width(),
                              group.x->objects / objects, std::exchange(values, scaled), scaled});
    }
    return values;
  }

  Exec exec_;
  std::vector<PairSet<Memory>> groups_;  ///< If they are adjusted.
  PermutationOptions options_;
  TestPlan plan_;
  Progress& progress_;
  FixedDraws<Exec> fixed_;
  std::size_t first_book_bytes_;
  bool expects_more_;
  Workspace<Exec> words_;
  Workspace<Exec> scaled_;
};

}  // namespace ccc::detail
