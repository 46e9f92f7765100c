// The mask path, whose work follows the features' distinct cuts. Its `Product` multiplies the masks.
#pragma once

#include <ccc/counting/masks/kernels.hpp>
#include <ccc/counting/path.hpp>
#include <ccc/runtime/buffer.hpp>

#include <cmath>

namespace ccc::detail {

template <class Exec, class Product>
class MaskPath {
  using Memory = typename Exec::memory_space;
  static constexpr std::int64_t bundle = masks::bundle_features;
  static constexpr std::int64_t tile = masks::tile_masks;

 public:
  static constexpr Counting counting = Product::counting;
  static constexpr Scratch scratch = Scratch::automatic;

  /// The counts get up to half of the workspace, and the masks of as many steps as fit get the rest.
  MaskPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes) : exec_(exec), traits_(traits) {
    if (!traits.is_regular()) return;
    const std::int64_t bytes = std::min(most_bytes, static_cast<std::int64_t>(tuning<Exec>.mask_bytes)) - index_bytes();
    const std::int64_t least = round_up(bundle * (traits.grid->cells() - 1));
    const auto all_masks = [&](const SideTraits& side) {
      return least + round_up(static_cast<std::int64_t>(1.25 * side.distinct_cuts * side.size));
    };
    const std::int64_t counts = std::max<std::int64_t>(bytes, 0) / 8;
    const auto square = static_cast<std::int64_t>(std::sqrt(static_cast<double>(counts)));
    x_masks_ = std::min(all_masks(traits.x), std::max(square, counts / all_masks(traits.y)) / tile * tile);
    if (x_masks_ < least) return;
    y_masks_ = std::min(all_masks(traits.y), counts / x_masks_ / tile * tile);
    if (y_masks_ < least) return;
    steps_ = std::min(all_steps(),
                      (bytes - 4 * x_masks_ * y_masks_) / ((x_masks_ + y_masks_) * std::int64_t{sizeof(masks::Step)}));
  }

  [[nodiscard]] bool applies() const {
    return steps_ > 0 && !traits_.is_listed && traits_.k.back() <= WidestScratch::max_k &&
           traits_.grid->cells() <= WidestScratch::cells;
  }

  [[nodiscard]] double nanoseconds() const {
    const auto padded = [](const SideTraits& side) {
      return static_cast<double>(divide_up(side.size, bundle) * bundle);
    };
    const auto packing = [&](const SideTraits& side) {
      return side.size * (side.has_sparse ? side.walked + traits_.objects / 32.0 : traits_.objects);
    };
    return padded(traits_.x) * padded(traits_.y) *
               traits_.nanoseconds(Product::template costs<Exec>(), traits_.x.distinct_cuts * traits_.objects) +
           (packing(traits_.x) + packing(traits_.y)) * (on_host<Exec> ? host_mask_packing : device_mask_packing) +
           (on_host<Exec> ? 0 : device_mask_batch_nanoseconds);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return panel_bytes() + index_bytes(); }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const masks::Bundles rows(batch.rows, *traits_.grid, batch.partitions);
    const masks::Bundles columns(batch.columns, *traits_.grid, batch.partitions);
    auto* bits = reinterpret_cast<masks::Step*>(workspace);
    char* index = workspace + panel_bytes();
    masks::Panel panel{.x = store(rows, batch.rows.size, index, bits),
                       .y = store(columns, batch.columns.size, index, bits + x_masks_ * steps_),
                       .counts = reinterpret_cast<std::int32_t*>(bits + (x_masks_ + y_masks_) * steps_)};
    for (std::int32_t row = 0; row < rows.size();) {
      const std::int32_t first_row = std::exchange(row, move_to(panel.x, rows, row, x_masks_));
      const Progress::Step step(progress, first_row, row - first_row, rows.size());
      bool are_rows_packed = false;
      for (std::int32_t column = batch.is_triangle ? first_row : 0; column < columns.size();) {
        if (progress.is_watched()) exec_.fence();
        progress.poll(column, columns.size());
        column = move_to(panel.y, columns, column, y_masks_);
        for (panel.first_step = 0; panel.first_step < all_steps(); panel.first_step += panel.steps) {
          panel.steps = static_cast<std::int32_t>(std::min(steps_, all_steps() - panel.first_step));
          if (!std::exchange(are_rows_packed, steps_ == all_steps())) pack(batch.x, batch.rows, panel.x, panel);
          pack(batch.y, batch.columns, panel.y, panel);
          Product::multiply(exec_, {.x = panel.x.operand,
                                    .y = panel.y.operand,
                                    .counts = panel.counts,
                                    .stride = panel.y.operand.masks,
                                    .steps = panel.steps,
                                    .adds = panel.first_step > 0});
        }
        launch("ccc::coefficients::finish_masks", exec_, std::int64_t{panel.x.features} * panel.y.features,
               masks::FinishPairs{.batch = batch, .panel = panel});
      }
    }
  }

 private:
  static std::int64_t round_up(std::int64_t masks) { return divide_up(masks, tile) * tile; }
  [[nodiscard]] std::int64_t all_steps() const { return divide_up(traits_.objects, masks::step_objects); }
  [[nodiscard]] std::int64_t panel_bytes() const {
    return (x_masks_ + y_masks_) * steps_ * std::int64_t{sizeof(masks::Step)} + 4 * x_masks_ * y_masks_;
  }

  /// For the bundles and their outlines.
  [[nodiscard]] std::int64_t index_bytes() const {
    const HostGrid& grid = *traits_.grid;
    return (traits_.x.size / bundle + traits_.y.size / bundle + 4) *
           (std::int64_t{sizeof(masks::Bundle)} +
            4 * outline_words(grid.cells(), std::ssize(grid.k()), grid.clusters()));
  }

  masks::Side store(const masks::Bundles& all, std::int32_t listed, char*& index, masks::Step* bits) const {
    const auto append = [&]<class T>(const std::vector<T>& items) {
      upload_to(exec_, "ccc::coefficients::bundles", index, items);
      return reinterpret_cast<const T*>(std::exchange(index, index + items.size() * sizeof(T)));
    };
    return {.bundles = append(all.bundles),
            .outlines = append(all.outlines),
            .listed = listed,
            .first_bundle = 0,
            .features = 0,
            .first_mask = 0,
            .operand = {.bits = bits}};
  }

  /// Gives the side as many bundles from `first` on as have room, and returns where they end.
  static std::int32_t move_to(masks::Side& side, const masks::Bundles& all, std::int32_t first, std::int64_t room) {
    const std::int32_t last = all.end_within(first, room);
    side.first_bundle = first;
    side.features = (last - first) * masks::bundle_features;
    side.first_mask = all.bundles[first].first_mask;
    masks::Operand& operand = side.operand;
    operand.used = all.bundles[last].first_mask - side.first_mask;
    operand.stride = operand.masks = static_cast<std::int32_t>(round_up(operand.used));
    operand.last_bundle = all.bundles[last - 1].first_mask - side.first_mask;
    operand.last_features = side.listed - (last - 1) * masks::bundle_features;
    return last;
  }

  void pack(const FeatureTable& table, const FeatureList& list, const masks::Side& side,
            const masks::Panel& panel) const {
    launch("ccc::pack::masks", exec_, std::int64_t{side.features} * panel.steps,
           masks::PackMasks{.table = table, .list = list, .side = side, .first_step = panel.first_step});
  }

  Exec exec_;
  PairTraits traits_;
  std::int64_t x_masks_ = 0;
  std::int64_t y_masks_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace ccc::detail
