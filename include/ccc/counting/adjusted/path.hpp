// The method of tables for a block of pairs: in panels where the workspace has room, and otherwise pair by pair.
#pragma once

#include <ccc/counting/adjusted/pair_by_pair.hpp>
#include <ccc/counting/adjusted/panel.hpp>
#include <ccc/counting/adjusted/walk.hpp>
#include <ccc/counting/availability.hpp>
#include <ccc/counting/cuda/mask_product.hpp>
#include <ccc/counting/workbench.hpp>
#include <ccc/runtime/compiled.hpp>

namespace ccc::detail {

template <class Exec>
class AdjustedPanels {
  using Memory = typename Exec::memory_space;
  static constexpr std::int64_t tile = masks::tile_masks;
  static constexpr std::int64_t entry_bytes = sizeof(std::int32_t) + 2 * sizeof(float);

 public:
  AdjustedPanels(Workbench<Exec>& bench, const PairSet<Memory>& pairs)
      : bench_(bench),
        pairs_(pairs),
        x_(pairs.x->adjustment()),
        y_(pairs.y->adjustment()),
        walks_(on_host<Exec> && bench.policy.counting != Counting::masks) {
    const auto side = [&](const FeatureSet<Memory>& set, std::int64_t bytes_each) {
      const AdjustedFeature& end = set.adjusted->host_features.back();
      const std::int64_t all = 1 + std::max(end.first_cut, end.first_partition);
      return std::min(
          {tuning<Exec>.adjusted_panel, divide_up(all, tile) * tile, bench.most_bytes / 2 / bytes_each / tile * tile});
    };
    most_columns_ = side(*pairs.y, std::max<std::int64_t>(walks_ ? y_.objects : 0, tile * entry_bytes));
    most_rows_ = most_columns_ == 0 ? 0 : side(*pairs.x, most_columns_ * entry_bytes);
  }

  [[nodiscard]] bool applies() const {
    return most_rows_ > 0 && !pairs_.listed && bench_.policy.counting != Counting::portable;
  }

  void run(IndexRange range, const Output& out) {
    const std::int64_t entries = most_rows_ * most_columns_;
    char* workspace = bench_.workspace(bench_.exec, entries * entry_bytes + (walks_ ? most_columns_ * y_.objects : 0));
    counts_ = reinterpret_cast<std::int32_t*>(workspace);
    left_ = reinterpret_cast<float*>(counts_ + entries);
    norms_ = left_ + entries;
    spread_ = reinterpret_cast<CutBytes*>(norms_ + entries);
    const std::int64_t first_row = pairs_.at(range.first).x;
    const std::int64_t last_row = pairs_.at(range.last - 1).x + 1;
    for (std::int64_t column = pairs_.order.first_column(first_row); column < pairs_.y->size();) {
      const AdjustedRun columns = run_of(*pairs_.y, {column, pairs_.y->size()}, most_columns_);
      if constexpr (on_host<Exec>) {
        if (walks_)
          launch("ccc::coefficients::spread_cuts", bench_.exec, divide_up(columns.cuts.size(), tile),
                 SpreadCuts{.table = pairs_.y->table(), .adjusted = y_, .cuts = columns.cuts, .rows = spread_});
      }
      const std::int64_t end = pairs_.order.is_triangle ? std::min(last_row, columns.features.last) : last_row;
      for (std::int64_t row = first_row; row < end;) {
        bench_.progress.poll_behind(bench_.exec, column, pairs_.y->size());
        const AdjustedRun rows = run_of(*pairs_.x, {row, end}, most_rows_);
        count(rows, columns);
        finish(rows, columns, {.order = pairs_.order, .first = range.first, .last = range.last}, out);
        row = rows.features.last;
      }
      column = columns.features.last;
    }
  }

 private:
  /// The first of some features, as far as their cuts and their partitions fit the room.
  static AdjustedRun run_of(const FeatureSet<Memory>& set, IndexRange features, std::int64_t room) {
    const std::vector<AdjustedFeature>& all = set.adjusted->host_features;
    const AdjustedFeature& front = all[features.first];
    features.last = first_where(features.first, features.last, [&](std::int64_t i) {
      return std::max(all[i + 1].first_cut - front.first_cut, all[i + 1].first_partition - front.first_partition) >
             room;
    });
    return {.features = features,
            .cuts = {front.first_cut, all[features.last].first_cut},
            .partitions = {front.first_partition, all[features.last].first_partition}};
  }

  static std::int64_t whole_tiles(IndexRange range) { return divide_up(range.size(), tile) * tile; }

  void count(const AdjustedRun& rows, const AdjustedRun& columns) const {
    if (rows.cuts.size() == 0 || columns.cuts.size() == 0) return;
    if constexpr (on_host<Exec>) {
      if (walks_) {
        const WalkObjects walk{.table = pairs_.x->table(),
                               .x = x_,
                               .y = y_,
                               .features = rows.features,
                               .y_cuts = columns.cuts,
                               .is_triangle = pairs_.order.is_triangle,
                               .rows = spread_,
                               .counts = counts_,
                               .stride = whole_tiles(columns.cuts)};
        return launch("ccc::coefficients::walk", bench_.exec, divide_up(columns.cuts.size(), tile) * walk.runs(), walk);
      }
    }
    const auto operand = [](const AdjustedTable& table, IndexRange cuts) {
      return masks::Operand{.bits = table.masks + cuts.first,
                            .stride = table.stride,
                            .masks = static_cast<std::int32_t>(whole_tiles(cuts)),
                            .used = static_cast<std::int32_t>(cuts.size())};
    };
    const masks::Product product{.x = operand(x_, rows.cuts),
                                 .y = operand(y_, columns.cuts),
                                 .counts = counts_,
                                 .steps = x_.steps,
                                 .adds = false};
    if constexpr (tensor::is_compiled_for<Exec>) {
      const Counting asked = bench_.policy.counting;
      if (asked == Counting::tensor ||
          (asked == Counting::automatic && is_taken_unasked(bench_.exec, Counting::tensor)))
        return tensor::MaskProduct::multiply(bench_.exec, product);
    }
    masks::PortableProduct::multiply(bench_.exec, product);
  }

  void finish(const AdjustedRun& rows, const AdjustedRun& columns, const Slots& slots, const Output& out) const {
    const auto multiply = [&](const char* label, Vectors x, Vectors y, const std::int32_t* counts, float* to) {
      launch_rows(label, bench_.exec, divide_up(x.count, MultiplyVectors::width),
                  divide_up(y.count, MultiplyVectors::width),
                  MultiplyVectors{.x = x,
                                  .y = y,
                                  .length = x_.columns(),
                                  .counts = counts,
                                  .out = to,
                                  .stride = whole_tiles({0, y.count})});
    };
    multiply("ccc::coefficients::predict_counts", {x_.sums(rows.cuts.first), x_.columns(), rows.cuts.size()},
             {y_.sums(columns.cuts.first), y_.columns(), columns.cuts.size()}, counts_, left_);
    multiply("ccc::coefficients::predict_norms",
             {x_.fit(rows.partitions.first, norm_fit), fit_count * x_.columns(), rows.partitions.size()},
             {y_.fit(columns.partitions.first, norm_fit), fit_count * y_.columns(), columns.partitions.size()}, nullptr,
             norms_);
    launch_rows("ccc::coefficients::finish_adjusted", bench_.exec, rows.features.size(), columns.features.size(),
                FinishAdjustedPairs{.x = x_,
                                    .y = y_,
                                    .rows = rows,
                                    .columns = columns,
                                    .left = left_,
                                    .norms = norms_,
                                    .cut_stride = whole_tiles(columns.cuts),
                                    .partition_stride = whole_tiles(columns.partitions),
                                    .slots = slots,
                                    .out = out});
  }

  Workbench<Exec>& bench_;
  const PairSet<Memory>& pairs_;
  AdjustedTable x_;
  AdjustedTable y_;
  bool walks_;
  std::int64_t most_columns_ = 0;  ///< In cuts, and in partitions.
  std::int64_t most_rows_ = 0;
  std::int32_t* counts_ = nullptr;
  float* left_ = nullptr;
  float* norms_ = nullptr;
  CutBytes* spread_ = nullptr;
};

template <class Exec>
void count_adjusted(Workbench<Exec>& bench, const PairSet<typename Exec::memory_space>& pairs, IndexRange range,
                    const ListedPair* listed, const Output& out) {
  if (AdjustedPanels<Exec> panels(bench, pairs); panels.applies()) return panels.run(range, out);
  const AdjustedPairs kernel{.x = pairs.x->adjustment(),
                             .y = pairs.y->adjustment(),
                             .cursor = {.order = pairs.order, .listed = listed, .offset = range.first},
                             .out = out};
  bench.progress.paced(bench.exec, range.size(), adjusted_pair_nanoseconds * (kernel.x.steps + kernel.x.columns()),
                       [&](std::int64_t first, std::int64_t last) {
                         launch_runs("ccc::coefficients::adjusted", bench.exec, first, last, kernel);
                       });
}
CCC_COMPILED(count_adjusted);

}  // namespace ccc::detail
