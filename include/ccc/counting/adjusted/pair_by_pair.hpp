// The method of tables for any pair. It shares no work between pairs, and so takes those of a list too.
#pragma once

#include <ccc/counting/adjusted/agreement.hpp>
#include <ccc/counting/path.hpp>
#include <ccc/runtime/launch.hpp>

namespace ccc::detail {

/// Consecutive features of an adjusted table.
struct TableSide {
  AdjustedTable table;
  const AdjustedFeature* host_features;
  IndexRange places;
  std::int32_t most_cuts;
  std::int32_t most_partitions;
};

struct TableBatch {
  TableSide x;
  TableSide y;
};

inline std::int64_t table_pair_doubles(std::int64_t x_cuts, std::int64_t x_partitions, std::int64_t y_cuts) {
  return x_cuts * y_cuts + agreement_rows(static_cast<std::int32_t>(x_cuts), static_cast<std::int32_t>(x_partitions));
}

struct AdjustedPairs {
  TableBatch sides;
  Slots slots;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* scratch) const {
    const AdjustedTable& x = sides.x.table;
    const AdjustedTable& y = sides.y.table;
    const bool is_listed = slots.listed != nullptr;
    const AdjustedFeature a =
        x.features[is_listed ? slots.listed[item].x : sides.x.places.first + item / sides.y.places.size()];
    const AdjustedFeature b =
        y.features[is_listed ? slots.listed[item].y : sides.y.places.first + item % sides.y.places.size()];
    const std::int64_t slot = is_listed ? item : slots.of(a.feature, b.feature, slots.row_start(a.feature), 0);
    if (slot == unwanted) return;

    double* left = scratch + agreement_rows(a.cuts, a.partitions);
    for (std::int32_t i = 0; i < a.cuts * b.cuts; ++i)
      left[i] = residual_count(x, a.first_cut + i / b.cuts, y, b.first_cut + i % b.cuts);
    const auto residuals = [&](std::int32_t cut, const std::int32_t* cuts, double* own) {
      *own = left[(cut - a.first_cut) * b.cuts + *cuts - b.first_cut];
    };
    const auto norms = [&](std::int32_t s, std::int32_t t) {
      return dot_reals(x.fit(s, norm_fit), y.fit(t, norm_fit), x.columns());
    };
    const auto agreement = [&](std::int32_t t) {
      Agreement best[1];
      Agreements<1>{x, a, y, &t, 1.0 * x.objects, reinterpret_cast<double(*)[1]>(scratch)}.find(residuals, norms, best);
      return best[0];
    };
    store_best(x, a, y, b, x.objects, agreement, out, slot);
  }
};

template <class Exec>
class TablePairsPath {
 public:
  static constexpr Counting counting = Counting::portable;
  static constexpr Scratch scratch = Scratch::automatic;  ///< It serves under either.

  TablePairsPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        sides_(*traits.tables),
        items_(traits.items),
        doubles_(table_pair_doubles(sides_.x.most_cuts, sides_.x.most_partitions, sides_.y.most_cuts)),
        threads_(std::min({std::int64_t{exec.concurrency()}, items_, most_bytes / 8 / doubles_})) {}

  [[nodiscard]] bool applies() const { return true; }
  [[nodiscard]] double nanoseconds() const { return static_cast<double>(items_) * pair_nanoseconds(); }
  [[nodiscard]] std::int64_t workspace_bytes() const { return 8 * threads_ * doubles_; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    progress.paced(exec_, items_, pair_nanoseconds(), [&](std::int64_t first, std::int64_t last) {
      launch_with_scratch("ccc::coefficients::adjusted", exec_,
                          {threads_, doubles_, reinterpret_cast<double*>(workspace)}, {first, last},
                          AdjustedPairs{.sides = sides_, .slots = batch.slots, .out = batch.out});
    });
  }

 private:
  [[nodiscard]] double pair_nanoseconds() const {
    return adjusted_pair_nanoseconds * (sides_.x.table.steps + sides_.x.table.columns());
  }

  Exec exec_;
  const TableBatch& sides_;
  std::int64_t items_;
  std::int64_t doubles_;
  std::int64_t threads_;
};

}  // namespace ccc::detail
