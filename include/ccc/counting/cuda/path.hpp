// The tensor-core path: panels of cluster masks, multiplied and squared in one kernel.
#pragma once

#include <ccc/counting/cuda/group_pairs.hpp>
#include <ccc/counting/path.hpp>
#include <ccc/math/fixed_grid.hpp>

namespace ccc::detail {

template <class Exec, tensor::Taker Taker>
class TensorPath {
 public:
  static constexpr Counting counting = Counting::tensor;
  static constexpr Scratch scratch = Scratch::automatic;

  TensorPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        panel_(tensor::largest_panel(
            traits.x.size, traits.y.size, traits.objects, traits.k, most_bytes,
            is_for_groups ? tensor::held_steps(divide_up(traits.objects, tensor::step_objects)) : 1)) {}

  [[nodiscard]] bool applies() const {
    if (!traits_.is_regular() || traits_.has_sparse() || traits_.is_listed || panel_.row_tiles == 0 ||
        panel_.column_tiles == 0)
      return false;
    const bool suits_groups = panel_.partitions.listed == tensor::default_list &&
                              panel_.steps <= tensor::most_group_steps && traits_.grid->cells() == fixed_cells &&
                              tensor::has_group_products(exec_);
    return suits_groups == is_for_groups;
  }

  /// A small panel leaves most of the device idle.
  [[nodiscard]] double nanoseconds() const {
    const double steps = panel_.steps;
    const double twins = panel_.partitions.twins;
    const double busy =
        twins * twins * (tensor_twin_nanoseconds + tensor_step_nanoseconds * steps * (1 + steps / tensor_cached_steps));
    const auto tiles = static_cast<double>(all_row_tiles() * all_column_tiles());
    return (is_for_groups ? tensor_group_gain : 1) * busy *
           std::max(1.0, tensor_tiles_to_fill / panel_.row_tiles / panel_.column_tiles) * tiles * tensor::tile_rows *
           tensor::tile_columns;
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return panel_.bytes(); }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    tensor::Panel panel = panel_;
    panel.x_bits = reinterpret_cast<tensor::Fragment*>(workspace);
    panel.y_bits = panel.x_bits + panel_.row_tiles * panel.x_tile_fragments();
    for (std::int64_t row_tile = 0; row_tile < all_row_tiles(); row_tile += panel_.row_tiles) {
      panel.first_row = static_cast<std::int32_t>(row_tile * tensor::tile_rows);
      panel.row_tiles = static_cast<std::int32_t>(std::min<std::int64_t>(panel_.row_tiles, all_row_tiles() - row_tile));
      tensor::pack(exec_, batch, panel, tensor::Side::rows, Taker);
      for (std::int64_t column_tile = 0; column_tile < all_column_tiles(); column_tile += panel_.column_tiles) {
        if (progress.is_watched() && row_tile + column_tile > 0) exec_.fence();
        progress.poll(row_tile, all_row_tiles());
        panel.first_column = static_cast<std::int32_t>(column_tile * tensor::tile_columns);
        panel.column_tiles =
            static_cast<std::int32_t>(std::min<std::int64_t>(panel_.column_tiles, all_column_tiles() - column_tile));
        tensor::pack(exec_, batch, panel, tensor::Side::columns, Taker);
        if constexpr (is_for_groups) {
          tensor::multiply_in_groups(exec_, batch, panel);
        } else {
          tensor::multiply(exec_, batch, panel);
        }
      }
    }
  }

 private:
  static constexpr bool is_for_groups = Taker == tensor::Taker::warp_groups;

  [[nodiscard]] std::int64_t all_row_tiles() const { return divide_up(traits_.x.size, tensor::tile_rows); }
  [[nodiscard]] std::int64_t all_column_tiles() const { return divide_up(traits_.y.size, tensor::tile_columns); }

  Exec exec_;
  PairTraits traits_;
  tensor::Panel panel_;
};

}  // namespace ccc::detail
