// The method of tables in panels: counts, products of fits, and the finish.
#pragma once

#include <ccc/counting/adjusted/pair_by_pair.hpp>
#include <ccc/counting/adjusted/panel.hpp>
#include <ccc/counting/adjusted/walk.hpp>
#include <ccc/counting/product/multiply.hpp>

namespace ccc::detail {

/// With an instruction set it walks the nonzeros, and otherwise it multiplies bit masks.
template <class Exec>
class TablePanels {
  static constexpr std::int64_t tile = product_square;
  static constexpr std::int64_t entry_bytes = sizeof(std::int32_t) + 2 * sizeof(float) + sizeof(Agreement);

 public:
  static constexpr Scratch scratch = Scratch::automatic;

  TablePanels(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes, Counting counting)
      : exec_(exec), x_(traits.tables->x), y_(traits.tables->y), items_(traits.items), counting_(counting) {
    if (traits.is_listed || !x_.suits_panels || !y_.suits_panels || !has_path(exec, counting)) return;
    const auto room = [](const TableSide& side) {
      const AdjustedRun all = run_of(side, side.places, no_index);
      return std::min(tuning<Exec>.panel_columns, whole_squares(1 + std::max(all.cuts.size(), all.partitions.size())));
    };
    rows_ = room(x_);
    columns_ = room(y_);
    while (workspace_bytes() > most_bytes && rows_ > 0 && columns_ > 0) {
      std::int64_t& longer = rows_ > columns_ || (walks() && rows_ > tile && 2 * rows_ * entry_bytes > y_.table.objects)
                                 ? rows_
                                 : columns_;
      longer = longer / 2 / tile * tile;
    }
  }

  [[nodiscard]] bool applies() const { return rows_ > 0 && columns_ > 0; }
  /// Only their order matters: panels beat single pairs, and wider units narrower ones.
  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(items_) / (counting_ == Counting::masks ? 1 : simd::lanes_of(counting_));
  }
  [[nodiscard]] std::int64_t workspace_bytes() const {
    return rows_ * columns_ * entry_bytes + 2 * (rows_ + columns_) * fit_words() * 8 +
           (walks() ? columns_ * y_.table.objects + tile : 0);
  }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    TablePanel panel{};
    panel.x = x_.table, panel.y = y_.table, panel.stride = columns_;
    panel.counts = reinterpret_cast<std::int32_t*>(workspace);
    panel.fitted = reinterpret_cast<float*>(panel.counts + rows_ * columns_);
    panel.norms = panel.fitted + rows_ * columns_;
    panel.best = reinterpret_cast<Agreement*>(panel.norms + rows_ * columns_);
    auto* reals = reinterpret_cast<double*>(panel.best + rows_ * columns_);
    const auto past_reals = reinterpret_cast<std::uintptr_t>(reals + 2 * (rows_ + columns_) * fit_words());
    auto* spread = reinterpret_cast<CutBytes*>(reinterpret_cast<char*>(reals + 2 * (rows_ + columns_) * fit_words()) +
                                               (0 - past_reals) % tile);

    for (std::int64_t column = y_.places.first; column < y_.places.last; column = panel.columns.places.last) {
      panel.columns = run_of(y_, {column, y_.places.last}, columns_);
      const Fits of_y = pack(y_.table, panel.columns, reals);
      const std::vector<std::int32_t> order = prepare_walk(batch, panel.columns, spread);
      const std::int32_t last_y = y_.host_features[panel.columns.places.last - 1].feature;
      const std::int64_t end = first_where(x_.places.first, x_.places.last, [&](std::int64_t i) {
        return batch.slots.order.is_triangle && x_.host_features[i].feature >= last_y;
      });
      for (std::int64_t row = x_.places.first; row < end; row = panel.rows.places.last) {
        progress.poll_behind(exec_, column - y_.places.first, y_.places.size());
        panel.rows = run_of(x_, {row, end}, rows_);
        const Fits of_x = pack(x_.table, panel.rows, reals + 2 * columns_ * fit_words());
        count(batch, panel, spread);
        multiply_reals(exec_, counting_, {of_x.sums, of_y.sums, panel.fitted, panel.stride});
        multiply_reals(exec_, counting_, {of_x.norms, of_y.norms, panel.norms, panel.stride});
        agree(panel, order);
        launch_rows("ccc::coefficients::finish_adjusted", exec_, panel.rows.places.size(), panel.columns.places.size(),
                    FinishAdjustedPairs{.panel = panel, .slots = batch.slots, .out = batch.out});
      }
    }
  }

 private:
  struct Fits {
    Operand<double> sums;
    Operand<double> norms;
  };

  [[nodiscard]] bool walks() const { return counting_ != Counting::masks && counting_ != Counting::tensor; }
  [[nodiscard]] std::int64_t fit_words() const { return divide_up(x_.table.columns(), product_step) * product_step; }

  /// The first of some features, as far as their cuts and their partitions fit the room.
  static AdjustedRun run_of(const TableSide& side, IndexRange places, std::int64_t room) {
    const AdjustedFeature* all = side.host_features;
    const AdjustedFeature& front = all[places.first];
    places.last = first_where(places.first, places.last, [&](std::int64_t i) {
      return std::max(all[i + 1].first_cut - front.first_cut, all[i + 1].first_partition - front.first_partition) >
             room;
    });
    return {.places = places,
            .cuts = {front.first_cut, all[places.last].first_cut},
            .partitions = {front.first_partition, all[places.last].first_partition}};
  }

  Fits pack(const AdjustedTable& table, const AdjustedRun& run, double* reals) const {
    const std::int32_t length = table.columns();
    const Fits fits{Operand<double>::in_space<Exec>(reals, run.cuts.size(), length),
                    Operand<double>::in_space<Exec>(reals + whole_squares(run.cuts.size()) * fit_words(),
                                                    run.partitions.size(), length)};
    pack_reals(exec_, {table.sums(run.cuts.first), length, length, fits.sums});
    pack_reals(exec_, {table.fit(run.partitions.first, norm_fit), fit_count * length, length, fits.norms});
    return fits;
  }

  /// Returns the order of FindAgreements.
  std::vector<std::int32_t> prepare_walk([[maybe_unused]] const PairBatch& batch,
                                         [[maybe_unused]] const AdjustedRun& columns,
                                         [[maybe_unused]] CutBytes* spread) const {
    std::vector<std::int32_t> order;
    if constexpr (on_host<Exec>) {
      if (!walks()) return order;
      launch("ccc::coefficients::spread_cuts", exec_, divide_up(columns.cuts.size(), tile),
             SpreadCuts{.table = batch.y, .adjusted = y_.table, .cuts = columns.cuts, .rows = spread});
      for (std::int32_t clusters = 2; std::ssize(order) < columns.partitions.size(); ++clusters) {
        for (auto t = static_cast<std::int32_t>(columns.partitions.first); t < columns.partitions.last; ++t) {
          if (y_.table.partitions[t].clusters == clusters) order.push_back(t);
        }
      }
      while (order.size() % agreement_lanes != 0) order.push_back(order.back());
    }
    return order;
  }

  void count(const PairBatch& batch, const TablePanel& panel, [[maybe_unused]] const CutBytes* spread) const {
    if (panel.rows.cuts.size() == 0 || panel.columns.cuts.size() == 0) return;
    if constexpr (on_host<Exec>) {
      const WalkObjects walk{counting_,
                             batch.x,
                             panel.x,
                             panel.y,
                             panel.rows.places,
                             panel.columns.cuts,
                             batch.slots.order.is_triangle,
                             spread,
                             panel.counts,
                             panel.stride};
      if (walks())
        return launch("ccc::coefficients::walk", exec_, divide_up(panel.columns.cuts.size(), tile) * walk.runs(), walk);
    }
    const auto operand = [](const AdjustedTable& table, IndexRange cuts) {
      return masks::Operand{.bits = table.masks + cuts.first,
                            .stride = table.stride,
                            .masks = static_cast<std::int32_t>(whole_squares(cuts.size())),
                            .used = static_cast<std::int32_t>(cuts.size())};
    };
    const masks::Product product{operand(panel.x, panel.rows.cuts),
                                 operand(panel.y, panel.columns.cuts),
                                 panel.counts,
                                 panel.stride,
                                 panel.x.steps,
                                 false};
    if constexpr (tensor::is_compiled_for<Exec>) {
      if (counting_ == Counting::tensor) return tensor::MaskProduct::multiply(exec_, product);
    }
    masks::PortableProduct::multiply(exec_, product);
  }

  void agree(const TablePanel& panel, [[maybe_unused]] const std::vector<std::int32_t>& order) const {
    const char* label = "ccc::coefficients::agree";
    if constexpr (on_host<Exec>) {
      const FindAgreements kernel{panel};
      if (walks())
        return launch(label, exec_, panel.rows.places.size(), [&](std::int64_t row) {
          simd::with_vectors([&] { kernel.in_lanes<agreement_lanes>(row, order); });
        });
    }
    launch_rows(label, exec_, panel.rows.places.size(), panel.columns.partitions.size(), FindAgreements{panel});
  }

  Exec exec_;
  const TableSide& x_;
  const TableSide& y_;
  std::int64_t items_;
  Counting counting_;
  std::int64_t rows_ = 0;  ///< In cuts, and in partitions.
  std::int64_t columns_ = 0;
};

template <class Exec, Counting Units>
struct TablePath : TablePanels<Exec> {
  static constexpr Counting counting = Units;

  TablePath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : TablePanels<Exec>(exec, traits, most_bytes, Units) {}
};

}  // namespace ccc::detail
