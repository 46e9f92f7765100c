// The SIMD path: a lane for each of a tile of partners.
#pragma once

#include <ccc/counting/path.hpp>
#include <ccc/counting/simd/instruction_sets.hpp>
#include <ccc/runtime/launch_workers.hpp>

#include <cmath>

namespace ccc::detail {

template <class Exec, Counting InstructionSet>
class SimdPath {
  static constexpr int lanes = simd::lanes_of(InstructionSet);

 public:
  static constexpr Counting counting = InstructionSet;
  static constexpr Scratch scratch = Scratch::automatic;

  SimdPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        layout_(lanes, traits.objects, traits.y_cells, std::ssize(traits.k), most_bytes / exec.concurrency()),
        threads_(std::min({std::int64_t{exec.concurrency()}, most_bytes / layout_.bytes, traits.rows * tiles()})) {}

  [[nodiscard]] bool applies() const {
    return simd::runs_here(counting) && traits_.is_regular && !traits_.is_listed && threads_ > 0 &&
           traits_.y_cells <= (layout_.spans == 1 ? simd_max_cells : max_byte_cells);
  }

  [[nodiscard]] double nanoseconds() const {
    const std::int64_t packings = layout_.spans == 1 ? 1 : divide_up(traits_.rows, layout_.band);
    return row_nanoseconds() * (traits_.rows + simd_packing_in_rows * static_cast<double>(packings)) *
           static_cast<double>(tiles());
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return threads_ * layout_.bytes; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const std::int64_t rows = rows_per_item(progress.is_watched());
    const std::int64_t bands = divide_up(traits_.rows, rows);
    std::vector<std::int32_t> packed(threads_, -1);
    const auto compute_item = [&](std::int64_t worker, std::int64_t item, std::int64_t /*last*/) {
      const std::int64_t first_row = item % bands * rows;
      std::int32_t packed_column = packed[worker];
      simd::compute_tile(counting,
                         {.batch = batch,
                          .layout = layout_,
                          .scratch = workspace + worker * layout_.bytes,
                          .first_column = static_cast<std::int32_t>(item / bands * lanes),
                          .first_row = static_cast<std::int32_t>(first_row),
                          .last_row = static_cast<std::int32_t>(std::min<std::int64_t>(first_row + rows, traits_.rows)),
                          .packed_column = packed_column});
      packed[worker] = packed_column;
    };
    const std::string label = "ccc::coefficients::" + std::string(name(counting));
    progress.paced(exec_, tiles() * bands, row_nanoseconds() * static_cast<double>(rows),
                   [&](std::int64_t first, std::int64_t last) {
                     share_on_host(label.c_str(), exec_, threads_, first, last, 1, compute_item);
                   });
  }

 private:
  [[nodiscard]] std::int64_t tiles() const { return divide_up(traits_.columns, lanes); }

  /// Of one row against a tile.
  [[nodiscard]] double row_nanoseconds() const {
    PairCosts costs = avx512_costs;
    costs.object *= traits_.y_cells * (layout_.is_long ? simd_long_penalty : 1);
    return traits_.nanoseconds(costs) * std::pow(64.0 / lanes, simd_width_exponent) * lanes;
  }

  /// Codes in several spans are written anew for each band, so there an item is a whole one if the threads allow.
  [[nodiscard]] std::int64_t rows_per_item(bool is_watched) const {
    const auto between_polls = static_cast<std::int64_t>(nanoseconds_between_polls / row_nanoseconds());
    const std::int64_t for_each_thread = divide_up(traits_.rows * tiles(), threads_);
    const std::int64_t usual =
        layout_.spans == 1 ? std::min(divide_up(for_each_thread, 4), between_polls)
                           : std::min({for_each_thread, layout_.band, is_watched ? 4 * between_polls : layout_.band});
    return std::clamp<std::int64_t>(usual, 1, std::min(simd_rows_per_item, traits_.rows));
  }

  Exec exec_;
  PairTraits traits_;
  simd::TileLayout layout_;
  std::int64_t threads_;
};

}  // namespace ccc::detail
