// The one interface of the methods that test coefficients, and the sizes from which each plans its memory.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/runtime/budget.hpp>
#include <ccc/types/shapes.hpp>

namespace ccc::detail {

/// What decides the scratch for one pair.
struct PairSize {
  std::int64_t objects;
  std::int64_t cells;  ///< Of the widest feature.
  std::int64_t grid_cells;
  std::int64_t partitions;
  std::int64_t clusters;
  std::int64_t groups;  ///< 0 where there are none.
  bool has_gaps;
  bool has_sparse;
  std::int64_t columns = 0;         ///< Of the design, by the method of tables.
  std::int64_t table_cuts = 0;      ///< The most of a feature there.
  std::int64_t fitter_doubles = 0;  ///< To fit the design anew, where there are gaps.

  [[nodiscard]] SliceLayout dropping_slice() const { return least_slice(objects, cells, grid_cells, true, has_sparse); }
};

/// What the shapes of a job take, if it has any.
struct ShapeSize {
  Footprint held{};
  std::size_t pair_bytes = 0;
  std::int32_t products = 0;         ///< That a block keeps of each pair, beside those bytes.
  std::int64_t scoring_doubles = 0;  ///< For a thread that scores a feature,
  std::int64_t pair_doubles = 0;     ///< and for one that tests a pair.
  std::int64_t scored = 0;           ///< Features and classes.
};

struct ShapePlan {
  ShapeSize size{};
  std::int64_t threads = 1;
  Footprint for_scoring{};  ///< Beyond one thread's scratch.
};

struct JobSize {
  std::int64_t pairs;
  std::int64_t features;
  std::int64_t cells;  ///< Of all features, or more.
  PairSize each;
  std::size_t feature_bytes;
  bool is_listed;
  std::size_t comparing_bytes = 0;  ///< What a test of differences between groups holds, if there is one.
  bool is_adjusted = false;
  bool has_two_routes = false;
  Test test = Test::coefficient;
  ShapeSize shapes{};
};

/// As the evidence that is wanted of a pair, it says that the pair is ruled out.
inline constexpr double out_of_reach = std::numeric_limits<double>::infinity();

/// A method is made for one set of pairs, from a plan that it has drawn up for a JobSize out of some Shares.
///
/// It takes a block in two steps, so that a selection pays for the dear one only where it can matter. Nothing is
/// assumed about how its evidence follows the coefficient.
class Tester {
 public:
  Tester() = default;
  Tester(const Tester&) = delete;
  Tester& operator=(const Tester&) = delete;
  virtual ~Tester() = default;

  /// Looks at every pair of a block, cheaply. If there are `ceilings`, each gets the most evidence that its pair may
  /// reach.
  virtual void screen(const Block& block, float* ceilings) = 0;

  /// Tests that block, or a short list from it. It fills in the evidence, or for draws the p-values. Evidence under
  /// what is `wanted` of a pair may come as any value that is under it too.
  virtual void find(const Block& block, const double* wanted) = 0;
};

/// Two methods that each take some of the pairs.
class SplitTester final : public Tester {
 public:
  SplitTester(std::unique_ptr<Tester> first, std::unique_ptr<Tester> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  void screen(const Block& block, float* ceilings) override {
    first_->screen(block, ceilings), second_->screen(block, ceilings);
  }
  void find(const Block& block, const double* wanted) override {
    first_->find(block, wanted), second_->find(block, wanted);
  }

 private:
  std::unique_ptr<Tester> first_;
  std::unique_ptr<Tester> second_;
};

}  // namespace ccc::detail
