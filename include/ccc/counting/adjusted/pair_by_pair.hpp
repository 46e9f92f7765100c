// The method of tables for any pair. It shares no work between pairs, and so takes those of a list too.
#pragma once

#include <ccc/counting/adjusted/agreement.hpp>
#include <ccc/counting/path.hpp>
#include <ccc/runtime/launch.hpp>

namespace ccc::detail {

/// Some features of one class of a table.
struct TableSide : TableClass {
  AdjustedTable table;
  const AdjustedFeature* host_features;

  /// The place of a list's feature, or `unwanted` if it is of another class.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t place_of(std::int32_t feature) const {
    const std::int32_t place = table.place_of[feature];
    return place >= places.first && place < places.last ? place : unwanted;
  }
};

struct TableBatch {
  TableSide x;
  TableSide y;

  [[nodiscard]] std::int64_t pairs() const { return x.places.size() * y.places.size(); }
};

inline std::int64_t table_pair_doubles(std::int64_t x_cuts, std::int64_t y_cuts) { return (x_cuts + 2) * y_cuts + 1; }

struct AdjustedPairs {
  TableBatch sides;
  FeatureTable x_features;
  FeatureTable y_features;
  Slots slots;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t item, double* left) const {
    const AdjustedTable& x = sides.x.table;
    const AdjustedTable& y = sides.y.table;
    const bool is_listed = slots.listed != nullptr;
    const std::int64_t x_place =
        is_listed ? sides.x.place_of(slots.listed[item].x) : sides.x.places.first + item / sides.y.places.size();
    const std::int64_t y_place =
        is_listed ? sides.y.place_of(slots.listed[item].y) : sides.y.places.first + item % sides.y.places.size();
    if (x_place == unwanted || y_place == unwanted) return;
    const AdjustedFeature a = x.features[x_place];
    const AdjustedFeature b = y.features[y_place];
    const std::int64_t slot = is_listed ? item : slots.of(a.feature, b.feature, slots.row_start(a.feature), 0);
    if (slot == unwanted) return;

    for (std::int32_t i = 0; i < a.cuts * b.cuts; ++i)
      left[i] = residual_count(x, a.first_cut + i / b.cuts, y, b.first_cut + i % b.cuts);
    const std::int32_t common = smaller(a.present, b.present) < x.objects ? leave_out_gaps(a, b, left) : x.objects;
    if (common < x.objects && common < x.design.rank + 3) return out.store(slot, not_a_number, {.objects = common});

    const auto residual = [&](std::int32_t x_cut) {
      return
          [&, x_cut](std::int32_t y_cut, double) { return left[(x_cut - a.first_cut) * b.cuts + y_cut - b.first_cut]; };
    };
    const auto norms = [&](std::int32_t s, std::int32_t t) {
      return shared_gaps_factor(x.objects, a.present, b.present, common) *
             dot_reals(x.fit(s, norm_fit), y.fit(t, norm_fit), x.columns());
    };
    const auto agreement = [&](std::int32_t t) { return find_agreement(x, a, y, t, common, residual, norms); };
    store_best(x, a, y, b, common, agreement, out, slot);
  }

 private:
  /// A mask has 0 in a gap, where its fit assumed the prediction. This puts that right, and returns the common objects.
  KOKKOS_FUNCTION std::int32_t leave_out_gaps(const AdjustedFeature& a, const AdjustedFeature& b, double* left) const {
    const AdjustedTable& x = sides.x.table;
    const AdjustedTable& y = sides.y.table;
    const Feature of_x = x_features[a.feature];
    const Feature of_y = y_features[b.feature];
    const double n = x.objects;
    const auto share = [](const AdjustedTable& table, const AdjustedFeature& own, std::int32_t cut) {
      return double{table.places[own.first_cut + cut].above} / own.present;
    };
    const auto bit = [](const AdjustedTable& table, const AdjustedFeature& own, std::int32_t cut,
                        std::uint32_t object) {
      return 1.0 * (table.word(own.first_cut + cut, table.bit_of[object] / 32) >> table.bit_of[object] % 32 & 1);
    };
    // The counts were centred as if on all objects.
    for (std::int32_t i = 0; i < a.cuts * b.cuts; ++i)
      left[i] += share(x, a, i / b.cuts) * share(y, b, i % b.cuts) * (n - a.present) * (n - b.present) / n;
    double* y_bits = left + a.cuts * b.cuts;
    double* y_filled = y_bits + b.cuts;
    std::int32_t common = x.objects;
    each_gap(of_x, of_y, x.objects, [&](std::uint32_t object, bool is_in_x, bool is_in_y) {
      --common;
      const std::int32_t row = x.design.row_of[object];
      for (std::int32_t t = 0; t < b.cuts; ++t) {
        y_bits[t] = bit(y, b, t, object) - share(y, b, t);
        y_filled[t] = is_in_y ? y.predict(b.first_cut + t, row, b.present) - share(y, b, t) : y_bits[t];
      }
      for (std::int32_t s = 0; s < a.cuts; ++s) {
        const double x_bit = bit(x, a, s, object) - share(x, a, s);
        const double x_filled = is_in_x ? x.predict(a.first_cut + s, row, a.present) - share(x, a, s) : x_bit;
        for (std::int32_t t = 0; t < b.cuts; ++t) left[s * b.cuts + t] += x_filled * y_filled[t] - x_bit * y_bits[t];
      }
    });
    return common;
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
        doubles_(table_pair_doubles(sides_.x.most_cuts, sides_.y.most_cuts)),
        threads_(std::min({std::int64_t{exec.concurrency()}, items_, most_bytes / 8 / doubles_})) {}

  [[nodiscard]] bool applies() const { return true; }
  [[nodiscard]] double nanoseconds() const { return static_cast<double>(items_) * pair_nanoseconds(); }
  [[nodiscard]] std::int64_t workspace_bytes() const { return 8 * threads_ * doubles_; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    progress.paced(exec_, items_, pair_nanoseconds(), [&](std::int64_t first, std::int64_t last) {
      launch_with_scratch("ccc::coefficients::adjusted", exec_,
                          {threads_, doubles_, reinterpret_cast<double*>(workspace)}, {first, last},
                          AdjustedPairs{sides_, batch.x, batch.y, batch.slots, batch.out});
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
