// The SIMD path for numeric features with the same objects: a lane for each partner, and work that follows their cuts.
#pragma once

#include <ccc/counting/path.hpp>
#include <ccc/counting/simd/row.hpp>
#include <ccc/features/cells.hpp>
#include <ccc/runtime/launch_workers.hpp>

#include <cmath>

#define CCC_SIMD_BODY "ccc/counting/simd/rows.inl"
#include <ccc/counting/simd/each_instruction_set.inl>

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
        layout_(lanes, traits, most_bytes / exec.concurrency()),
        threads_(std::min({std::int64_t{exec.concurrency()}, most_bytes / layout_.bytes, traits.x.size * bundles()})) {}

  [[nodiscard]] bool applies() const {
    return simd::runs_here(counting) && traits_.is_regular() && !traits_.is_listed && threads_ > 0 &&
           traits_.y.cells <= (layout_.stretches == 1 ? simd_max_cells : max_byte_cells);
  }

  [[nodiscard]] double nanoseconds() const {
    const double table_bytes = (traits_.x.distinct_cuts + 2) * static_cast<double>(layout_.columns()) * 4 * lanes;
    const double packings =
        layout_.stretches == 1
            ? 1
            : std::ceil(traits_.x.size * table_bytes / static_cast<double>(layout_.bytes - layout_.sums));
    const double packing = traits_.objects * (traits_.y.has_sparse ? traits_.y.distinct_cuts / 8
                                                                   : lanes / 4.0 + traits_.y.distinct_cuts / 4) +
                           (traits_.y.has_sparse ? 2 * lanes * traits_.y.walked : 0);
    return (bundle_nanoseconds() * traits_.x.size + packing * packings) * static_cast<double>(bundles());
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return threads_ * layout_.bytes; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const std::vector<simd::Tile> tiles = simd::tiles_of(batch, traits_, layout_, lanes);
    const double row_nanoseconds =
        bundle_nanoseconds() * static_cast<double>(bundles()) / static_cast<double>(tiles.size());
    const std::int64_t rows = rows_per_item(
        std::ssize(tiles), progress.is_watched() ? nanoseconds_between_polls / row_nanoseconds : traits_.x.size);
    const std::int64_t bands = divide_up(traits_.x.size, rows);
    std::vector<const simd::Tile*> packed(threads_);
    const auto compute_item = [&](std::int64_t worker, std::int64_t item, std::int64_t /*last*/) {
      const std::int64_t first_row = item % bands * rows;
      const simd::Tile* held = packed[worker];
      [[maybe_unused]] const simd::TileTask task{
          .batch = batch,
          .layout = layout_,
          .tile = tiles[item / bands],
          .scratch = workspace + worker * layout_.bytes,
          .first_row = static_cast<std::int32_t>(first_row),
          .last_row = static_cast<std::int32_t>(std::min<std::int64_t>(first_row + rows, traits_.x.size)),
          .packed = held};
      CCC_SIMD_CALL(counting, compute_tile(task));
      packed[worker] = held;
    };
    const std::string label = "ccc::coefficients::" + std::string(name(counting));
    progress.paced(exec_, std::ssize(tiles) * bands, row_nanoseconds * static_cast<double>(rows),
                   [&](std::int64_t first, std::int64_t last) {
                     share_on_host(label.c_str(), exec_, threads_, first, last, 1, compute_item);
                   });
  }

 private:
  [[nodiscard]] std::int64_t bundles() const { return divide_up(traits_.y.size, lanes); }

  /// Of one row against a bundle.
  [[nodiscard]] double bundle_nanoseconds() const {
    return traits_.nanoseconds(avx512_costs, traits_.x.walked * (layout_.is_long ? simd_long_penalty : 1)) *
           std::pow(64.0 / lanes, simd_width_exponent) * lanes;
  }

  /// Codes in several stretches are written anew for each item, so there an item is as large as the threads allow.
  [[nodiscard]] std::int64_t rows_per_item(std::int64_t tiles, double between_polls) const {
    const std::int64_t for_each_thread = divide_up(traits_.x.size * tiles, threads_);
    const auto patient = static_cast<std::int64_t>(std::min(between_polls, 1e12));
    const std::int64_t usual =
        layout_.stretches == 1 ? std::min({divide_up(for_each_thread, 4), patient, std::int64_t{simd_rows_per_item}})
                               : std::min(for_each_thread, 4 * patient);
    return std::clamp<std::int64_t>(usual, 1, traits_.x.size);
  }

  Exec exec_;
  PairTraits traits_;
  simd::TileLayout layout_;
  std::int64_t threads_;
};

}  // namespace ccc::detail
